import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tenants.crypto
import tenants.models.tenants


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="An operator may do anything in every tenant.",
                        verbose_name="operator",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tenant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=63, unique=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("locale", models.CharField(default="en", max_length=35)),
                ("timezone", models.CharField(default="UTC", max_length=64)),
                (
                    "phone_region",
                    models.CharField(
                        blank=True,
                        help_text="The country of phone numbers written without one.",
                        max_length=2,
                    ),
                ),
                ("branding", models.JSONField(blank=True, default=dict)),
                (
                    "test_mode",
                    models.BooleanField(default=False, help_text="Capture messages; send nothing."),
                ),
                (
                    "test_allow",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Addresses that are really sent to in test mode.",
                    ),
                ),
                (
                    "allowed_origins",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Sites whose pages may show a recipient's inbox.",
                    ),
                ),
                (
                    "rate_limit",
                    models.JSONField(
                        blank=True,
                        help_text="API requests in a window. Only operators set it.",
                        null=True,
                    ),
                ),
                (
                    "daily_caps",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        help_text="The most messages a day on each channel.",
                    ),
                ),
                (
                    "retention_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Finished events and messages are deleted after this many days. Empty: never.",
                        null=True,
                    ),
                ),
                ("suspended", models.BooleanField(default=False)),
                (
                    "ingest_secret",
                    tenants.crypto.EncryptedField(
                        default=tenants.models.tenants.new_secret, editable=False
                    ),
                ),
                (
                    "previous_ingest_secret",
                    tenants.crypto.EncryptedField(default=str, editable=False),
                ),
                ("previous_ingest_secret_until", models.DateTimeField(editable=False, null=True)),
                (
                    "version",
                    models.BigIntegerField(
                        default=tenants.models.tenants.new_version, editable=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tries",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField(default=0)),
                ("until", models.DateTimeField(db_index=True)),
            ],
            options={
                "verbose_name_plural": "tries",
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("actor", models.CharField(max_length=300)),
                ("action", models.CharField(max_length=20)),
                ("kind", models.CharField(max_length=50)),
                ("subject", models.CharField(max_length=300)),
                ("fields", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "audit entries",
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "scope",
                    models.CharField(
                        choices=[("send", "Send"), ("read", "Read"), ("manage", "Manage")],
                        default="manage",
                        max_length=10,
                    ),
                ),
                ("prefix", models.CharField(editable=False, max_length=12)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revoked_at", models.DateTimeField(editable=False, null=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for an operator's key, which reaches every tenant.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_keys",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "verbose_name": "API key",
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("editor", "Editor"), ("viewer", "Viewer")],
                        default="viewer",
                        max_length=10,
                    ),
                ),
                ("invited_at", models.DateTimeField(editable=False, null=True)),
                (
                    "invitation_digest",
                    models.CharField(editable=False, max_length=64, null=True, unique=True),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        related_query_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("tenant", "user"), name="member_once")
                ],
            },
        ),
    ]
