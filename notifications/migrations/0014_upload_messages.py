import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0013_skipped_topics"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="upload",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="notifications.upload",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="upload",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="notifications.upload",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("upload__isnull", False)),
                fields=["upload", "status", "id"],
                name="delivery_of_upload",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("upload__isnull", False)),
                fields=["upload", "status", "id"],
                name="event_of_upload",
            ),
        ),
    ]
