from django.db import migrations, models


def mark_entries_of_cancelled_events(apps, schema_editor):
    entries = apps.get_model("notifications", "DigestEntry").objects
    entries.using(schema_editor.connection.alias).filter(event__status="cancelled").update(
        cancelled=True
    )


class Migration(migrations.Migration):
    dependencies = [("notifications", "0002_search_index")]

    operations = [
        migrations.AddField(
            model_name="digestentry",
            name="cancelled",
            field=models.BooleanField(db_default=False),
        ),
        migrations.RunPython(mark_entries_of_cancelled_events, migrations.RunPython.noop),
    ]
