from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0005_webhook_addresses"),
        ("tenants", "0002_plain_names"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("status", "failed")),
                fields=["tenant", "id"],
                name="event_failed",
            ),
        ),
    ]
