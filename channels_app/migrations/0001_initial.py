import uuid

import django.db.models.deletion
from django.db import migrations, models

import tenants.crypto
import tenants.models.tenants


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ChannelConfig",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("email", "email"),
                            ("sms", "sms"),
                            ("push", "push"),
                            ("whatsapp", "whatsapp"),
                            ("webhook", "webhook"),
                            ("chat", "chat"),
                            ("in_app", "in_app"),
                        ],
                        max_length=10,
                    ),
                ),
                ("provider", models.CharField(max_length=50)),
                ("settings", tenants.crypto.EncryptedField(default=dict)),
                (
                    "source",
                    models.CharField(
                        blank=True, help_text="Only events of this source.", max_length=200
                    ),
                ),
                (
                    "app",
                    models.CharField(
                        blank=True, help_text="Only messages for this app.", max_length=100
                    ),
                ),
                (
                    "rank",
                    models.SmallIntegerField(default=0, help_text="The lowest is tried first."),
                ),
                ("active", models.BooleanField(default=True)),
                ("paused", models.BooleanField(default=False)),
                ("max_in_flight", models.PositiveIntegerField()),
                ("rate_limit", models.JSONField(blank=True, null=True)),
                ("retry", models.JSONField(blank=True, default=dict)),
                (
                    "status_events",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Which status events this webhook is sent.",
                    ),
                ),
                (
                    "revision",
                    models.BigIntegerField(
                        default=tenants.models.tenants.new_version, editable=False
                    ),
                ),
                ("callback_id", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("problem", models.TextField(blank=True, editable=False)),
                ("problem_at", models.DateTimeField(editable=False, null=True)),
                ("alerted_at", models.DateTimeField(editable=False, null=True)),
                (
                    "granted_to",
                    models.ManyToManyField(blank=True, related_name="+", to="tenants.tenant"),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="WhatsAppPoll",
            fields=[
                (
                    "config",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="whatsapp_poll",
                        serialize=False,
                        to="channels_app.channelconfig",
                    ),
                ),
                ("seen", models.CharField(blank=True, max_length=100)),
                ("due_at", models.DateTimeField(null=True)),
                ("listed_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name": "WhatsApp poll",
            },
        ),
        migrations.CreateModel(
            name="WhatsAppTemplate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("utility", "Utility"),
                            ("marketing", "Marketing"),
                            ("authentication", "Authentication"),
                        ],
                        default="utility",
                        max_length=20,
                    ),
                ),
                ("default_locale", models.CharField(default="en", max_length=35)),
                ("content", models.JSONField(default=dict)),
                (
                    "granted_to",
                    models.ManyToManyField(blank=True, related_name="+", to="tenants.tenant"),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "verbose_name": "WhatsApp template",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="WhatsAppApproval",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=35)),
                ("account", models.CharField(max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("new", "new"),
                            ("pending", "pending"),
                            ("approved", "approved"),
                            ("paused", "paused"),
                            ("rejected", "rejected"),
                            ("unavailable", "unavailable"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("name", models.CharField(blank=True, max_length=512)),
                ("provider_id", models.CharField(blank=True, max_length=100)),
                ("wording", models.JSONField(default=dict)),
                ("by_hand", models.BooleanField(default=False)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "config",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="channels_app.channelconfig",
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="approvals",
                        to="channels_app.whatsapptemplate",
                    ),
                ),
            ],
            options={
                "verbose_name": "WhatsApp approval",
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="channelconfig",
            constraint=models.UniqueConstraint(
                fields=("tenant", "key"), name="channelconfig_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="channelconfig",
            constraint=models.UniqueConstraint(
                condition=models.Q(("tenant", None)),
                fields=("key",),
                name="channelconfig_shared_key_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="whatsapptemplate",
            constraint=models.UniqueConstraint(
                fields=("tenant", "key"), name="whatsapptemplate_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="whatsapptemplate",
            constraint=models.UniqueConstraint(
                condition=models.Q(("tenant", None)),
                fields=("key",),
                name="whatsapptemplate_shared_key_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="whatsappapproval",
            constraint=models.UniqueConstraint(
                fields=("template", "config", "language"), name="approval_once"
            ),
        ),
    ]
