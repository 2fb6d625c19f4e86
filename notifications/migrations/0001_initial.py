import datetime

import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models

import notifications.models.fields
import tenants.crypto


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("channels_app", "0001_initial"),
        ("tenants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Allowance",
            fields=[
                (
                    "config",
                    models.OneToOneField(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="channels_app.channelconfig",
                    ),
                ),
                ("grants", notifications.models.fields.JsonTextField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=notifications.models.fields.new_id,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "entrance",
                    models.CharField(
                        choices=[
                            ("event", "Event"),
                            ("send", "Send"),
                            ("ingest", "Ingest"),
                            ("status", "Status"),
                        ],
                        max_length=10,
                    ),
                ),
                ("type", models.CharField(max_length=200)),
                ("source", models.CharField(blank=True, max_length=200)),
                ("data", models.TextField()),
                ("options", notifications.models.fields.JsonTextField(default=dict)),
                ("message", notifications.models.fields.JsonTextField(default=dict)),
                ("size", models.PositiveIntegerField(help_text="Bytes, with attachments.")),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(0, "urgent"), (1, "normal"), (2, "bulk")], default=1
                    ),
                ),
                ("send_at", models.DateTimeField(null=True)),
                ("sensitive", models.BooleanField(default=False)),
                ("erased", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("received", "Received"),
                            ("routed", "Routed"),
                            ("unmatched", "Unmatched"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Failed"),
                        ],
                        default="received",
                        max_length=10,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=50)),
                ("decisions", notifications.models.fields.JsonTextField(default=list)),
                ("created_at", models.DateTimeField()),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "tenant",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tenants.tenant",
                    ),
                ),
                ("head", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("role", models.CharField(max_length=10)),
                ("queues", notifications.models.fields.JsonTextField(default=list)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Recipient",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="Your own id for this person.", max_length=200, verbose_name="id"
                    ),
                ),
                ("email", models.CharField(blank=True, max_length=254)),
                ("phone", models.CharField(blank=True, max_length=16)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("locale", models.CharField(blank=True, max_length=35)),
                ("timezone", models.CharField(blank=True, max_length=64)),
                ("data", notifications.models.fields.JsonTextField(blank=True, default=dict)),
                (
                    "quiet_hours",
                    notifications.models.fields.JsonTextField(blank=True, default=dict),
                ),
                (
                    "preferences",
                    notifications.models.fields.JsonTextField(blank=True, default=dict),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("passed", notifications.models.fields.JsonTextField(default=list)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=notifications.models.fields.new_id,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("recipient", models.CharField(max_length=200, null=True)),
                ("person", notifications.models.fields.JsonTextField(default=dict)),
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
                ("address", models.CharField(blank=True, max_length=1024)),
                ("step", notifications.models.fields.JsonTextField()),
                ("size", models.PositiveIntegerField(help_text="Of its event, in bytes.")),
                ("config", models.CharField(blank=True, max_length=100)),
                (
                    "pinned",
                    models.BooleanField(
                        db_default=False, help_text="Only this config can carry it."
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(choices=[(0, "urgent"), (1, "normal"), (2, "bulk")]),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("delivered", "Delivered"),
                            ("bounced", "Bounced"),
                            ("failed", "Failed"),
                            ("skipped", "Skipped"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=50)),
                ("detail", models.TextField(blank=True)),
                ("due_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(null=True)),
                ("digest_key", models.CharField(max_length=64, null=True)),
                ("claim", models.BigIntegerField(null=True)),
                (
                    "holds_slot",
                    models.BooleanField(db_default=False, help_text="Counts to max_in_flight."),
                ),
                ("lease_until", models.DateTimeField(null=True)),
                (
                    "cancelling",
                    models.BooleanField(db_default=False, help_text="Cancelled while in flight."),
                ),
                ("attempt_count", models.IntegerField(db_default=0)),
                (
                    "spent",
                    models.IntegerField(
                        db_default=0, help_text="Attempts that count to max_attempts."
                    ),
                ),
                ("content", notifications.models.fields.JsonTextField(null=True)),
                ("provider_id", models.CharField(max_length=300, null=True)),
                ("created_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="notifications.event",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("config", models.CharField(blank=True, max_length=100)),
                ("provider", models.CharField(blank=True, max_length=50)),
                (
                    "shared",
                    models.BooleanField(help_text="Only operators see a shared config's exchange."),
                ),
                ("outcome", models.CharField(max_length=20)),
                ("detail", models.TextField(blank=True)),
                ("request", models.TextField(blank=True)),
                ("reply", models.TextField(blank=True)),
                ("started_at", models.DateTimeField()),
                ("seconds", models.FloatField()),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
                (
                    "delivery",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="notifications.delivery",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="notifications.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filename", models.CharField(max_length=255)),
                ("content_type", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="notifications.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Expansion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rule", notifications.models.fields.JsonTextField()),
                ("topics", notifications.models.fields.JsonTextField()),
                ("skip", notifications.models.fields.JsonTextField()),
                (
                    "after",
                    models.BigIntegerField(
                        default=0, help_text="The last recipient that was reached."
                    ),
                ),
                ("priority", models.SmallIntegerField(default=1)),
                ("turn_at", models.DateTimeField()),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="expansions",
                        to="notifications.event",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="IdempotencyKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=400)),
                ("fingerprint", models.CharField(max_length=64)),
                ("event_ids", notifications.models.fields.JsonTextField()),
                ("created_at", models.DateTimeField(db_index=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Inbox",
            fields=[
                (
                    "recipient",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="notifications.recipient",
                    ),
                ),
                ("unread_count", models.BigIntegerField()),
                ("changed", models.BigIntegerField()),
                ("marked", models.BigIntegerField(db_default=0)),
            ],
            options={
                "verbose_name_plural": "inboxes",
            },
        ),
        migrations.CreateModel(
            name="Device",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(max_length=1024)),
                (
                    "platform",
                    models.CharField(
                        blank=True,
                        choices=[("ios", "iOS"), ("android", "Android"), ("web", "Web")],
                        max_length=10,
                    ),
                ),
                ("app", models.CharField(blank=True, max_length=100)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="devices",
                        to="notifications.recipient",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lane",
            fields=[
                ("key", models.CharField(max_length=60, primary_key=True, serialize=False)),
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
                        db_index=True,
                        max_length=10,
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="No pending delivery is due before this.", null=True
                    ),
                ),
                ("in_flight", models.IntegerField(default=0)),
                (
                    "turn_at",
                    models.DateTimeField(
                        db_default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC)
                    ),
                ),
                ("failures", models.IntegerField(db_default=0, help_text="In a row.")),
                (
                    "trouble",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("throttled", "Throttled"),
                            ("resting", "Resting"),
                            ("bad_config", "Bad Config"),
                        ],
                        db_default="",
                        max_length=20,
                    ),
                ),
                ("detail", models.TextField(blank=True, db_default="")),
                (
                    "troubled_at",
                    models.DateTimeField(
                        db_default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC),
                        help_text="When the trouble began.",
                    ),
                ),
                (
                    "held_until",
                    models.DateTimeField(
                        db_default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC),
                        help_text="Because of the trouble.",
                    ),
                ),
                (
                    "limited_until",
                    models.DateTimeField(
                        db_default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC),
                        help_text="By our own limits.",
                    ),
                ),
                ("version", models.BigIntegerField(db_default=0)),
                ("diverts", models.BooleanField(db_default=False)),
                (
                    "config",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="channels_app.channelconfig",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="delivery",
            name="lane",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="notifications.lane",
            ),
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=notifications.models.fields.new_id,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("rule", models.CharField(blank=True, max_length=100)),
                ("audience", models.CharField(blank=True, max_length=300)),
                ("recipient", models.CharField(max_length=200, null=True)),
                ("category", models.CharField(blank=True, max_length=100)),
                ("created_at", models.DateTimeField()),
                ("read_at", models.DateTimeField(null=True)),
                (
                    "inbox_state",
                    models.CharField(
                        choices=[("unread", "Unread"), ("read", "Read"), ("archived", "Archived")],
                        max_length=10,
                        null=True,
                    ),
                ),
                ("inbox_delivery_id", models.UUIDField(null=True)),
                (
                    "arrival",
                    models.BigIntegerField(help_text="Its number in the tenant's feed.", null=True),
                ),
                ("arrived_at", models.DateTimeField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to="notifications.event",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DigestEntry",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=notifications.models.fields.new_id,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("step_index", models.SmallIntegerField()),
                ("joins_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(null=True)),
                ("draft", models.TextField(blank=True)),
                (
                    "delivery",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="digest_entries",
                        to="notifications.delivery",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="digest_entries",
                        to="notifications.event",
                    ),
                ),
                (
                    "notification",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="notifications.notification",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "digest entries",
            },
        ),
        migrations.AddField(
            model_name="delivery",
            name="notification",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="notifications.notification",
            ),
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=254)),
                (
                    "preferences",
                    notifications.models.fields.JsonTextField(blank=True, default=dict),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "preferences",
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("provider_id", models.CharField(blank=True, max_length=300)),
                ("named_id", models.UUIDField(null=True)),
                ("fingerprint", models.CharField(max_length=64, unique=True)),
                ("status", models.CharField(max_length=20)),
                ("address", models.CharField(blank=True, max_length=1024)),
                ("detail", models.TextField(blank=True)),
                ("suppress", models.CharField(blank=True, max_length=20)),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When to look for its delivery again.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "config",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="channels_app.channelconfig",
                    ),
                ),
                (
                    "delivery",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receipts",
                        to="notifications.delivery",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Rollup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hour", models.DateTimeField()),
                ("channel", models.CharField(max_length=10)),
                ("status", models.CharField(max_length=10)),
                ("reason", models.CharField(blank=True, max_length=50)),
                (
                    "within_ms",
                    models.IntegerField(help_text="A bound on the time to send; 0 if not sent."),
                ),
                ("count", models.BigIntegerField()),
                ("folded", models.BooleanField(default=False)),
                (
                    "amends",
                    models.BooleanField(
                        db_default=False, help_text="Of rows that had already ended."
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                (
                    "event_type",
                    models.CharField(
                        blank=True,
                        help_text="A type, or a pattern such as order.*. Empty: all.",
                        max_length=200,
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        blank=True, help_text="Empty matches every source.", max_length=200
                    ),
                ),
                (
                    "condition",
                    models.TextField(blank=True, help_text="Liquid, such as data.total > 100."),
                ),
                ("to", notifications.models.fields.JsonTextField(blank=True, default=list)),
                ("category", models.CharField(blank=True, max_length=100)),
                (
                    "required",
                    models.BooleanField(
                        default=False, help_text="Passes preferences, unsubscribes and complaints."
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        blank=True, choices=[(0, "urgent"), (1, "normal"), (2, "bulk")], null=True
                    ),
                ),
                ("ttl", models.PositiveIntegerField(blank=True, null=True)),
                ("steps", notifications.models.fields.JsonTextField(default=list)),
                ("active", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SearchBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("oldest", models.UUIDField()),
                ("newest", models.UUIDField()),
                ("terms", models.TextField()),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("block", models.BigIntegerField(help_text="0 until it is in a block.")),
                ("words", models.TextField()),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "search entries",
            },
        ),
        migrations.CreateModel(
            name="SearchNote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ids", models.TextField()),
                ("size", models.IntegerField()),
                (
                    "if_missing",
                    models.BooleanField(help_text="Leave alone those that are already indexed."),
                ),
                ("due_at", models.DateTimeField()),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("github", "GitHub"),
                            ("stripe", "Stripe"),
                            ("standard", "Standard Webhooks"),
                        ],
                        max_length=10,
                    ),
                ),
                ("secret", tenants.crypto.EncryptedField()),
                ("previous_secret", tenants.crypto.EncryptedField(default=str, editable=False)),
                ("previous_secret_until", models.DateTimeField(editable=False, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suppression",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                ("address", models.CharField(max_length=1024)),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("hard_bounce", "Hard Bounce"),
                            ("complaint", "Complaint"),
                            ("stop", "Stop"),
                            ("dead_token", "Dead Token"),
                            ("gone", "Gone"),
                            ("manual", "Manual"),
                        ],
                        default="manual",
                        max_length=20,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Template",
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
                    "layout",
                    models.CharField(
                        blank=True,
                        help_text="The key of a template whose HTML wraps this one's, at {{ content }}.",
                        max_length=100,
                        null=True,
                    ),
                ),
                ("default_locale", models.CharField(default="en", max_length=35)),
                ("content", notifications.models.fields.JsonTextField(default=dict)),
                ("version", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "version_id",
                    models.UUIDField(default=notifications.models.fields.new_id, editable=False),
                ),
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
            name="TemplateVersion",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=notifications.models.fields.new_id,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("layout", models.CharField(max_length=100, null=True)),
                ("default_locale", models.CharField(max_length=35)),
                ("content", notifications.models.fields.JsonTextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "template",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="versions",
                        to="notifications.template",
                    ),
                ),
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
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                ("at_most", models.IntegerField(default=0, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="subscriptions",
                        to="notifications.recipient",
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="subscriptions",
                        to="notifications.topic",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Total",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("channel", models.CharField(max_length=10)),
                ("status", models.CharField(max_length=10)),
                (
                    "within_ms",
                    models.IntegerField(
                        help_text="A bound on the time to send; 0 if it is no send."
                    ),
                ),
                ("count", models.BigIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("channel", "status", "within_ms"), name="one_total"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=notifications.models.fields.new_id,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("import", "Import recipients"), ("send", "Send a template")],
                        max_length=10,
                    ),
                ),
                ("filename", models.CharField(max_length=255)),
                ("options", notifications.models.fields.JsonTextField(default=dict)),
                ("pin", notifications.models.fields.JsonTextField(default=dict)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("checked", "Checked"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("cancelling", "Cancelling"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Failed"),
                        ],
                        default="checking",
                        max_length=10,
                    ),
                ),
                ("detail", models.TextField(blank=True, help_text="Why it failed.")),
                ("columns", notifications.models.fields.JsonTextField(default=list)),
                ("rows", models.PositiveIntegerField(default=0, help_text="Rows checked so far.")),
                (
                    "bad",
                    models.PositiveIntegerField(default=0, help_text="Rows that cannot be used."),
                ),
                (
                    "processed",
                    models.PositiveIntegerField(default=0, help_text="Rows imported or queued."),
                ),
                (
                    "created",
                    models.PositiveIntegerField(default=0, help_text="Recipients that were new."),
                ),
                (
                    "updated",
                    models.PositiveIntegerField(default=0, help_text="Recipients that existed."),
                ),
                (
                    "cancelled",
                    models.PositiveIntegerField(
                        default=0, help_text="Messages that a cancel stopped."
                    ),
                ),
                ("checked_to", models.PositiveIntegerField(default=0)),
                ("processed_to", models.PositiveIntegerField(default=0)),
                ("turn_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("openings", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("event_ids", notifications.models.fields.JsonTextField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="notifications.upload",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadPiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("content", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="notifications.upload",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=200, null=True)),
                ("value", notifications.models.fields.JsonTextField(null=True)),
                ("errors", notifications.models.fields.JsonTextField(null=True)),
                (
                    "upload",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="notifications.upload",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BulkJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[("replay", "Replay"), ("cancel", "Cancel")], max_length=10
                    ),
                ),
                ("filters", notifications.models.fields.JsonTextField(default=dict)),
                ("current_template", models.BooleanField(default=False)),
                ("actor", models.CharField(max_length=300)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("done", "Done"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                (
                    "total",
                    models.PositiveIntegerField(help_text="Counted at its first turn.", null=True),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                (
                    "in_flight",
                    models.PositiveIntegerField(default=0, help_text="Too late to cancel."),
                ),
                (
                    "reached",
                    models.UUIDField(help_text="The last delivery that it has handled.", null=True),
                ),
                ("created_at", models.DateTimeField()),
                ("turn_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("status", "running")),
                        fields=["turn_at"],
                        name="bulk_job_running",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="DailyCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                ("used", models.IntegerField(default=0, help_text="Sends in flight are included.")),
                ("until", models.DateTimeField(help_text="The end of the tenant's day.")),
                ("version", models.BigIntegerField(default=0)),
                ("cap", models.IntegerField(default=0)),
                (
                    "ordinary_cap",
                    models.IntegerField(default=0, help_text="Past this, only urgent ones go."),
                ),
                ("alerted_at", models.DateTimeField(null=True)),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="daily_counts",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("tenant", "channel"), name="one_count")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["tenant", "id"], name="event_of_tenant"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("status", "received")),
                fields=["tenant", "priority", "id"],
                name="event_unrouted",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("erased", False), ("sensitive", True)),
                fields=["id"],
                name="event_to_erase",
            ),
        ),
        migrations.AddIndex(
            model_name="expansion",
            index=models.Index(fields=["tenant", "priority", "turn_at"], name="expansion_in_turn"),
        ),
        migrations.AddConstraint(
            model_name="idempotencykey",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="idempotent_once"),
        ),
        migrations.AddField(
            model_name="notification",
            name="inbox",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="notifications.inbox",
            ),
        ),
        migrations.AddIndex(
            model_name="recipient",
            index=models.Index(fields=["tenant", "id"], name="recipient_of_tenant"),
        ),
        migrations.AddIndex(
            model_name="recipient",
            index=models.Index(
                django.db.models.functions.text.Lower("email"), name="recipient_by_email"
            ),
        ),
        migrations.AddIndex(
            model_name="recipient",
            index=models.Index(fields=["phone"], name="recipient_by_phone"),
        ),
        migrations.AddConstraint(
            model_name="recipient",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="recipient_once"),
        ),
        migrations.AddConstraint(
            model_name="device",
            constraint=models.UniqueConstraint(fields=("tenant", "token"), name="device_once"),
        ),
        migrations.AddIndex(
            model_name="digestentry",
            index=models.Index(fields=["event", "notification"], name="entry_of_event"),
        ),
        migrations.AddIndex(
            model_name="digestentry",
            index=models.Index(fields=["tenant", "notification"], name="entry_of_notification"),
        ),
        migrations.AddIndex(
            model_name="digestentry",
            index=models.Index(fields=["delivery", "id"], name="entry_of_delivery"),
        ),
        migrations.AddIndex(
            model_name="digestentry",
            index=models.Index(
                condition=models.Q(("delivery", None)), fields=["joins_at"], name="entry_unjoined"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["tenant", "id"], name="delivery_of_tenant"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["event", "notification"], name="delivery_of_event"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                fields=["tenant", "status", "notification"], name="delivery_by_status"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("recipient__isnull", False)),
                fields=["tenant", "recipient", "id"],
                name="delivery_of_recipient",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("status", "pending")),
                fields=["priority", "lane", "due_at"],
                name="delivery_due",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("status", "sending")),
                fields=["lease_until"],
                name="delivery_leased",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("expires_at__isnull", False), ("status", "pending")),
                fields=["expires_at"],
                name="delivery_expiring",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("status", "failed")),
                fields=["tenant", "id"],
                name="delivery_failed",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("provider_id__isnull", False)),
                fields=["provider_id"],
                name="delivery_at_provider",
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(
                condition=models.Q(("digest_key__isnull", False), ("status", "pending")),
                fields=("digest_key",),
                name="one_open_digest",
            ),
        ),
        migrations.AddConstraint(
            model_name="preferences",
            constraint=models.UniqueConstraint(fields=("tenant", "address"), name="chosen_once"),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="receipt_due"
            ),
        ),
        migrations.AddIndex(
            model_name="rollup",
            index=models.Index(fields=["tenant", "hour"], name="rollup_of_tenant"),
        ),
        migrations.AddIndex(
            model_name="rollup",
            index=models.Index(
                condition=models.Q(("folded", False)), fields=["id"], name="rollup_unfolded"
            ),
        ),
        migrations.AddConstraint(
            model_name="rollup",
            constraint=models.UniqueConstraint(
                condition=models.Q(("folded", True)),
                fields=("hour", "tenant", "channel", "status", "reason", "within_ms"),
                name="rolled_up_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="rule",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="rule_key_once"),
        ),
        migrations.AddIndex(
            model_name="searchblock",
            index=models.Index(fields=["tenant", "newest", "oldest"], name="search_block_in_time"),
        ),
        migrations.AddIndex(
            model_name="searchentry",
            index=models.Index(fields=["tenant", "block"], name="search_entry_of_block"),
        ),
        migrations.AddIndex(
            model_name="searchnote",
            index=models.Index(fields=["due_at"], name="search_note_due"),
        ),
        migrations.AddIndex(
            model_name="searchnote",
            index=models.Index(fields=["tenant", "id"], name="search_note_of_tenant"),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="source_key_once"),
        ),
        migrations.AddConstraint(
            model_name="suppression",
            constraint=models.UniqueConstraint(
                fields=("tenant", "channel", "address", "reason"), name="suppression_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="template",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="template_key_once"),
        ),
        migrations.AddConstraint(
            model_name="template",
            constraint=models.UniqueConstraint(
                condition=models.Q(("tenant", None)),
                fields=("key",),
                name="template_shared_key_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="topic",
            constraint=models.UniqueConstraint(fields=("tenant", "key"), name="topic_key_once"),
        ),
        migrations.AddConstraint(
            model_name="subscription",
            constraint=models.UniqueConstraint(
                fields=("topic", "recipient"), name="subscribed_once"
            ),
        ),
        migrations.AddIndex(
            model_name="upload",
            index=models.Index(
                condition=models.Q(("turn_at__isnull", False)),
                fields=["turn_at"],
                name="upload_busy",
            ),
        ),
        migrations.AddIndex(
            model_name="uploadrow",
            index=models.Index(
                condition=models.Q(("key__isnull", False)),
                fields=["key", "upload"],
                name="upload_row_key",
            ),
        ),
        migrations.AddIndex(
            model_name="uploadrow",
            index=models.Index(
                condition=models.Q(("errors__isnull", False)),
                fields=["upload", "number"],
                name="upload_row_bad",
            ),
        ),
        migrations.AddConstraint(
            model_name="uploadrow",
            constraint=models.UniqueConstraint(fields=("upload", "number"), name="upload_row_once"),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["tenant", "id"], name="notification_of_tenant"),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("inbox__isnull", False)),
                fields=["inbox", "inbox_state", "arrival"],
                name="notification_in_inbox",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("category__gt", ""), ("inbox__isnull", False)),
                fields=["inbox", "category", "inbox_state", "arrival"],
                name="notification_in_category",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("arrival__isnull", False)),
                fields=["tenant", "arrival"],
                name="notification_in_feed",
            ),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(
                fields=("event", "rule", "audience"), name="notified_once"
            ),
        ),
    ]
