from django.db import migrations, models

import notifications.models.recipients


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0008_earlier_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="recipient",
            name="email_from_event",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="recipient",
            name="link_nonce",
            field=models.CharField(
                db_default="",
                default=notifications.models.recipients.new_link_nonce,
                editable=False,
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="recipient",
            name="phone_from_event",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
    ]
