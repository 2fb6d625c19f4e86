import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0007_skipped_recipients"),
    ]

    operations = [
        migrations.CreateModel(
            name="EarlierAddress",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.CharField(max_length=254)),
                (
                    "recipient",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="notifications.recipient",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "earlier addresses",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("recipient", "address"), name="earlier_address_once"
                    )
                ],
            },
        ),
    ]
