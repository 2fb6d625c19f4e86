import datetime

from django.db import migrations, models

import notifications.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0009_preference_links"),
    ]

    operations = [
        migrations.AlterField(
            model_name="suppression",
            name="reason",
            field=models.CharField(
                choices=[
                    ("hard_bounce", "Hard Bounce"),
                    ("complaint", "Complaint"),
                    ("stop", "Stop"),
                    ("marketing_stop", "Marketing Stop"),
                    ("dead_token", "Dead Token"),
                    ("gone", "Gone"),
                    ("manual", "Manual"),
                ],
                default="manual",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="lane",
            name="failed_messages",
            field=models.IntegerField(db_default=0, help_text="Failed first attempts in a row."),
        ),
        migrations.AddField(
            model_name="lane",
            name="held_routes",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AddField(
            model_name="lane",
            name="refusals",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AddField(
            model_name="lane",
            name="probed_at",
            field=models.DateTimeField(
                db_default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC),
                help_text="Its last send while held.",
            ),
        ),
        migrations.AddField(
            model_name="lane",
            name="recheck_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="expansion",
            name="people",
            field=notifications.models.fields.JsonTextField(db_default=models.Value("[]")),
        ),
        migrations.AddField(
            model_name="event",
            name="routing_priority",
            field=models.SmallIntegerField(db_default=2),
        ),
        migrations.RunSQL(
            "UPDATE notifications_event SET routing_priority = 2 * priority"
            " WHERE status IN ('received', 'failed') AND priority <> 1",
            migrations.RunSQL.noop,
        ),
        migrations.RemoveIndex(model_name="event", name="event_unrouted"),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("status", "received")),
                fields=["tenant", "routing_priority", "id"],
                name="event_unrouted",
            ),
        ),
        migrations.AddField(
            model_name="lane",
            name="receipt_wait",
            field=models.FloatField(db_default=0),
        ),
        migrations.AddField(
            model_name="lane",
            name="probe_accepted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="receipt",
            name="error",
            field=models.CharField(blank=True, db_default="", max_length=20),
        ),
        migrations.AddField(
            model_name="receipt",
            name="scope",
            field=models.CharField(blank=True, db_default="", max_length=10),
        ),
    ]
