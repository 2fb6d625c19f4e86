from django.db import models
from django.db.models import Q

from notifications.models.events import Event
from notifications.models.fields import UNCHECKED, new_id
from notifications.models.recipients import Recipient
from tenants.models import Tenant


class Feed(models.Model):
    """Numbers the changes to a tenant's inboxes.

    Each change holds this row until it commits, so the numbers are in the order of commits, and a
    reader that has seen one has seen all below it. Ids and times give no such promise.
    """

    tenant = models.OneToOneField(
        Tenant, models.CASCADE, primary_key=True, related_name="+", db_constraint=False
    )
    head = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.tenant_id} at {self.head}"


class Inbox(models.Model):
    """Goes with its recipient's row, so a recipient that is made again starts with none."""

    recipient = models.OneToOneField(
        Recipient, models.CASCADE, primary_key=True, related_name="+", db_constraint=False
    )
    unread_count = models.BigIntegerField()
    # In the feed: its last change of any kind, and the last that was not an arrival.
    changed = models.BigIntegerField()
    marked = models.BigIntegerField(db_default=0)

    class Meta:
        verbose_name_plural = "inboxes"

    def __str__(self) -> str:
        return f"{self.unread_count} unread"


class InboxState(models.TextChoices):
    UNREAD = "unread"
    READ = "read"
    ARCHIVED = "archived"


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
    # Null until an in_app delivery brings it to an inbox. That delivery holds its words.
    inbox = models.ForeignKey(Inbox, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    inbox_state = models.CharField(max_length=10, choices=InboxState, null=True)
    inbox_delivery_id = models.UUIDField(null=True)
    arrival = models.BigIntegerField(null=True, help_text="Its number in the tenant's feed.")
    arrived_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "rule", "audience"], name="notified_once")
        ]
        indexes = [
            models.Index(fields=["tenant", "id"], name="notification_of_tenant"),
            models.Index(
                fields=["inbox", "inbox_state", "arrival"],
                condition=Q(inbox__isnull=False),
                name="notification_in_inbox",
            ),
            models.Index(
                fields=["inbox", "category", "inbox_state", "arrival"],
                condition=Q(inbox__isnull=False, category__gt=""),
                name="notification_in_category",
            ),
            models.Index(
                fields=["tenant", "arrival"],
                condition=Q(arrival__isnull=False),
                name="notification_in_feed",
            ),
        ]

    def __str__(self) -> str:
        return str(self.id)
