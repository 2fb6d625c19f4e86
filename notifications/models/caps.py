from django.db import models

from channels_app.models.configs import CHANNELS
from notifications.models.fields import UNCHECKED
from tenants.models import Tenant


class DailyCount(models.Model):
    """What a tenant has sent today on a capped channel. Once it is full, it holds those lanes."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="daily_counts", **UNCHECKED)
    channel = models.CharField(max_length=10, choices=CHANNELS)
    used = models.IntegerField(default=0, help_text="Sends in flight are included.")
    until = models.DateTimeField(help_text="The end of the tenant's day.")
    # Copied from this version of the tenant, and holding nothing under another.
    version = models.BigIntegerField(default=0)
    cap = models.IntegerField(default=0)
    ordinary_cap = models.IntegerField(default=0, help_text="Past this, only urgent ones go.")
    alerted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "channel"], name="one_count")]

    def __str__(self) -> str:
        return f"{self.channel}: {self.used} of {self.cap}"
