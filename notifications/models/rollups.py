from django.db import models
from django.db.models import Q

from notifications.models.fields import UNCHECKED, JsonTextField
from tenants.models import Tenant


class Rollup(models.Model):
    """How many of the deliveries that were created in an hour have ended in one way.

    Always sum `count`: a change is appended as a row of its own, and folded in later.
    """

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    hour = models.DateTimeField()
    channel = models.CharField(max_length=10)
    status = models.CharField(max_length=10)
    reason = models.CharField(max_length=50, blank=True)
    within_ms = models.IntegerField(help_text="A bound on the time to send; 0 if not sent.")
    count = models.BigIntegerField()
    folded = models.BooleanField(default=False)
    amends = models.BooleanField(db_default=False, help_text="Of rows that had already ended.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["hour", "tenant", "channel", "status", "reason", "within_ms"],
                condition=Q(folded=True),
                name="rolled_up_once",
            )
        ]
        indexes = [
            models.Index(fields=["tenant", "hour"], name="rollup_of_tenant"),
            models.Index(fields=["id"], condition=Q(folded=False), name="rollup_unfolded"),
        ]

    def __str__(self) -> str:
        return f"{self.count} {self.channel} {self.status}"


class Heartbeat(models.Model):
    """A running worker or beat."""

    id = models.UUIDField(primary_key=True)
    role = models.CharField(max_length=10)
    queues = JsonTextField(default=list)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.role
