from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0010_failure_scopes"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="first_call_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="refusal",
            field=models.TextField(blank=True, db_default="", default="", editable=False),
        ),
        migrations.AddField(
            model_name="source",
            name="refused_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
