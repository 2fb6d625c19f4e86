"""Background jobs that replay or cancel many deliveries."""

from django.db import models

from notifications.models.fields import JsonTextField
from tenants.models import Tenant


class BulkAction(models.TextChoices):
    REPLAY = "replay"
    CANCEL = "cancel"


class BulkStatus(models.TextChoices):
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"


class BulkJob(models.Model):
    """Handles deliveries in id order. `turn_at` is the job's last round-robin turn."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+")
    action = models.CharField(max_length=10, choices=BulkAction)
    filters = JsonTextField(default=dict)
    current_template = models.BooleanField(default=False)
    actor = models.CharField(max_length=300)
    status = models.CharField(max_length=10, choices=BulkStatus, default=BulkStatus.RUNNING)
    detail = models.TextField(blank=True)
    total = models.PositiveIntegerField(null=True, help_text="Counted when the job starts.")
    done = models.PositiveIntegerField(default=0)
    in_flight = models.PositiveIntegerField(default=0, help_text="Too late to cancel.")
    reached = models.UUIDField(null=True, help_text="The id of the last delivery handled.")
    created_at = models.DateTimeField()
    turn_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["turn_at"], condition=models.Q(status="running"), name="bulk_job_running"
            )
        ]

    def __str__(self) -> str:
        return f"Bulk {self.action} {self.pk}"
