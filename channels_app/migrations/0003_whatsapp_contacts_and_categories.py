import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0002_plain_help_texts"),
    ]

    operations = [
        migrations.AddField(
            model_name="whatsappapproval",
            name="category",
            field=models.CharField(
                blank=True,
                db_default="",
                help_text="The category that WhatsApp gave it.",
                max_length=50,
            ),
        ),
        migrations.CreateModel(
            name="WhatsAppContact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("phone", models.TextField(blank=True)),
                ("keyword", models.CharField(blank=True, max_length=20)),
                ("marketing_keyword", models.CharField(blank=True, max_length=20)),
                (
                    "config",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="channels_app.channelconfig",
                    ),
                ),
            ],
            options={
                "verbose_name": "WhatsApp contact",
                "constraints": [
                    models.UniqueConstraint(fields=("config", "user_id"), name="contact_once")
                ],
            },
        ),
    ]
