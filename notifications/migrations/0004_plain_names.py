import datetime

from django.db import migrations, models


class Migration(migrations.Migration):
    """No table changes, so processes of the previous release keep working until they restart."""

    dependencies = [("notifications", "0003_cancelled_digest_entries")]

    operations = [
        migrations.AlterModelTable("Allowance", "notifications_allowance"),
        migrations.RenameModel("Allowance", "RateLimitWindow"),
        migrations.AlterModelTable("Tally", "notifications_tally"),
        migrations.RenameModel("Tally", "StepThrottle"),
        migrations.AlterField(
            model_name="attempt",
            name="shared",
            field=models.BooleanField(help_text="Only operators see a shared config's traffic."),
        ),
        migrations.AlterField(
            model_name="bulkjob",
            name="reached",
            field=models.UUIDField(help_text="The id of the last delivery handled.", null=True),
        ),
        migrations.AlterField(
            model_name="bulkjob",
            name="total",
            field=models.PositiveIntegerField(help_text="Counted when the job starts.", null=True),
        ),
        migrations.AlterField(
            model_name="dailycount",
            name="ordinary_cap",
            field=models.IntegerField(default=0, help_text="The cap for non-urgent messages."),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="claim",
            field=models.BigIntegerField(
                help_text="The token of the claim that leased it.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="holds_slot",
            field=models.BooleanField(db_default=False, help_text="Counted in max_in_flight."),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="pinned",
            field=models.BooleanField(
                db_default=False, help_text="It cannot move to another config."
            ),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="size",
            field=models.PositiveIntegerField(help_text="The size of its event, in bytes."),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="spent",
            field=models.IntegerField(
                db_default=0, help_text="Attempts counted against max_attempts."
            ),
        ),
        migrations.AlterField(
            model_name="expansion",
            name="after",
            field=models.BigIntegerField(
                default=0, help_text="The id of the last recipient handled."
            ),
        ),
        migrations.AlterField(
            model_name="expansion",
            name="turn_at",
            field=models.DateTimeField(help_text="Its last round-robin turn."),
        ),
        migrations.AlterField(
            model_name="lane",
            name="failures",
            field=models.IntegerField(db_default=0, help_text="Consecutive failures."),
        ),
        migrations.AlterField(
            model_name="lane",
            name="held_until",
            field=models.DateTimeField(
                db_default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC),
                help_text="When the hold ends.",
            ),
        ),
        migrations.AlterField(
            model_name="lane",
            name="limited_until",
            field=models.DateTimeField(
                db_default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC),
                help_text="End of a rate-limit wait.",
            ),
        ),
        migrations.AlterField(
            model_name="lane",
            name="turn_at",
            field=models.DateTimeField(
                db_default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC),
                help_text="Its last round-robin turn.",
            ),
        ),
        migrations.AlterField(
            model_name="rollup",
            name="amends",
            field=models.BooleanField(db_default=False, help_text="Corrects an earlier count."),
        ),
        migrations.AlterField(
            model_name="rule",
            name="required",
            field=models.BooleanField(
                default=False, help_text="Send despite preferences, unsubscribes and complaints."
            ),
        ),
        migrations.AlterField(
            model_name="searchnote",
            name="if_missing",
            field=models.BooleanField(help_text="Skip those that are already indexed."),
        ),
        migrations.AlterField(
            model_name="total",
            name="within_ms",
            field=models.IntegerField(help_text="A bound on the time to send; 0 if not a send."),
        ),
        migrations.AlterField(
            "lane",
            "trouble",
            models.CharField(
                blank=True,
                choices=[
                    ("throttled", "Throttled"),
                    ("resting", "Resting"),
                    ("bad_config", "Bad Config"),
                ],
                db_column="trouble",
                db_default="",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            "lane",
            "troubled_at",
            models.DateTimeField(
                db_column="troubled_at",
                db_default=datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC),
            ),
        ),
        migrations.AlterField(
            "lane", "diverts", models.BooleanField(db_column="diverts", db_default=False)
        ),
        migrations.RenameField("lane", "trouble", "breaker_reason"),
        migrations.RenameField("lane", "troubled_at", "breaker_opened_at"),
        migrations.RenameField("lane", "diverts", "may_fail_over"),
    ]
