from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("channels_app", "0003_whatsapp_contacts_and_categories"),
    ]

    operations = [
        migrations.AddField(
            model_name="channelconfig",
            name="first_call_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="channelconfig",
            name="refusal",
            field=models.TextField(blank=True, db_default="", default="", editable=False),
        ),
        migrations.AddField(
            model_name="channelconfig",
            name="refused_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
