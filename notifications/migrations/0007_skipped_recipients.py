import django.db.models.deletion
from django.db import migrations, models

import notifications.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0006_failed_events"),
        ("tenants", "0003_backend_scope"),
    ]

    operations = [
        migrations.AddField(
            model_name="expansion",
            name="problems",
            field=notifications.models.fields.JsonTextField(db_default=models.Value("[]")),
        ),
        migrations.AddField(
            model_name="expansion",
            name="reason",
            field=models.CharField(blank=True, db_default="", max_length=50),
        ),
        migrations.CreateModel(
            name="SkippedRecipient",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rule", models.CharField(blank=True, max_length=100)),
                ("recipient", models.CharField(max_length=200, null=True)),
                ("email", models.CharField(max_length=254, null=True)),
                ("phone", models.CharField(max_length=16, null=True)),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("condition_false", "The rule's condition does not hold for them."),
                            (
                                "condition_error",
                                "The rule's condition could not be evaluated for them.",
                            ),
                            ("excluded", "The event's `exclude` names them."),
                            ("duplicate", "Another entry of the audience has the same address."),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skipped",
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
            options={
                "indexes": [
                    models.Index(fields=["event", "id"], name="skipped_of_event"),
                    models.Index(fields=["tenant", "id"], name="skipped_of_tenant"),
                    models.Index(
                        condition=models.Q(("recipient__isnull", False)),
                        fields=["tenant", "recipient", "id"],
                        name="skipped_by_recipient",
                    ),
                    models.Index(
                        condition=models.Q(("email__isnull", False)),
                        fields=["tenant", "email", "id"],
                        name="skipped_by_email",
                    ),
                    models.Index(
                        condition=models.Q(("phone__isnull", False)),
                        fields=["tenant", "phone", "id"],
                        name="skipped_by_phone",
                    ),
                ],
            },
        ),
    ]
