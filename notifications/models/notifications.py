from django.db import models

from notifications.models.events import Event
from notifications.models.fields import UNCHECKED, new_id
from tenants.models import Tenant


class Notification(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    event = models.ForeignKey(Event, models.CASCADE, related_name="notifications", **UNCHECKED)
    rule = models.CharField(max_length=100, blank=True)
    # Who it is for: a recipient, a one-off address, or (empty) the webhook and chat destinations.
    audience = models.CharField(max_length=300, blank=True)
    recipient = models.CharField(max_length=200, null=True)
    category = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField()
    read_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "rule", "audience"], name="notified_once")
        ]
        indexes = [models.Index(fields=["tenant", "id"], name="notification_of_tenant")]

    def __str__(self) -> str:
        return str(self.id)
