"""Delivery statistics, and the heartbeats of running processes."""

from django.db import models
from django.db.models import Q

from notifications.models.fields import UNCHECKED, JsonTextField
from tenants.models import Tenant


class Rollup(models.Model):
    """Counts the deliveries that were created in one hour and ended with one status and reason.

    Always sum `count`: each change is appended as its own row, and merged ("folded") later.
    """

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    hour = models.DateTimeField()
    channel = models.CharField(max_length=10)
    status = models.CharField(max_length=10)
    reason = models.CharField(max_length=50, blank=True)
    within_ms = models.IntegerField(help_text="A bound on the time to send; 0 if not sent.")
    count = models.BigIntegerField()
    folded = models.BooleanField(default=False)
    amends = models.BooleanField(db_default=False, help_text="Corrects an earlier count.")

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


class Total(models.Model):
    """How often a delivery has reached a status. Unlike a rollup, it never goes down."""

    channel = models.CharField(max_length=10)
    status = models.CharField(max_length=10)
    within_ms = models.IntegerField(help_text="A bound on the time to send; 0 if not a send.")
    count = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["channel", "status", "within_ms"], name="one_total")
        ]

    def __str__(self) -> str:
        return f"{self.count} {self.channel} {self.status}"


class Heartbeat(models.Model):
    """When a Celery worker or beat process was last seen running."""

    id = models.UUIDField(primary_key=True)
    role = models.CharField(max_length=10)
    queues = JsonTextField(default=list)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.role
