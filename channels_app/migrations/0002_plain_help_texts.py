from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="channelconfig",
            name="rank",
            field=models.SmallIntegerField(default=0, help_text="The lowest rank is used first."),
        ),
        migrations.AlterField(
            model_name="channelconfig",
            name="status_events",
            field=models.JSONField(
                blank=True, default=list, help_text="The status events that this webhook receives."
            ),
        ),
    ]
