"""Notifications, the in-app inboxes that show them, and the people who were not notified."""

from django.db import models
from django.db.models import Q

from notifications.models.events import Event
from notifications.models.fields import UNCHECKED, new_id
from notifications.models.recipients import Recipient
from tenants.models import Tenant


class Feed(models.Model):
    """The sequence that numbers the changes to a tenant's inboxes. `head` is the latest number.

    Each change locks this row until it commits, so the numbers are in commit order: a reader that
    sees one number can see all lower ones. Ids and timestamps do not guarantee that.
    """

    tenant = models.OneToOneField(
        Tenant, models.CASCADE, primary_key=True, related_name="+", db_constraint=False
    )
    head = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.tenant_id} at {self.head}"


class Inbox(models.Model):
    """A recipient's unread count. It is deleted with them, so a recreated recipient has none."""

    recipient = models.OneToOneField(
        Recipient, models.CASCADE, primary_key=True, related_name="+", db_constraint=False
    )
    unread_count = models.BigIntegerField()
    # Feed numbers: of its last change of any kind, and of the last that was not an arrival.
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
    # Null until an in_app delivery brings it to an inbox. That delivery holds its content.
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


class SkipReason(models.TextChoices):
    CONDITION_FALSE = "condition_false", "The rule's condition does not hold for them."
    CONDITION_ERROR = "condition_error", "The rule's condition could not be evaluated for them."
    EXCLUDED = "excluded", "The event's `exclude` names them."
    DUPLICATE = "duplicate", "Another entry of the audience has the same address."
    NO_RULE = "no_rule", "No rule matched the event."
    OTHER_AUDIENCE = "other_audience", "The rule has its own `to`, which replaces the event's."
    NO_PERSONAL_STEP = "no_personal_step", "The rule sends only to webhooks and chats."
    CANCELLED = "cancelled", "The event was cancelled before routing reached them."
    ROUTING_FAILED = "routing_failed", "Routing failed before it reached them."


class SkippedRecipient(models.Model):
    """Someone whom an event or a rule named, and routing left out."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    event = models.ForeignKey(Event, models.CASCADE, related_name="skipped", **UNCHECKED)
    rule = models.CharField(max_length=100, blank=True)
    # A recipient's id, or else a one-off's email (in lower case) and phone.
    recipient = models.CharField(max_length=200, null=True)
    email = models.CharField(max_length=254, null=True)
    phone = models.CharField(max_length=16, null=True)
    # Or a topic's key, if routing did not read its subscribers. One row stands for them all.
    topic = models.CharField(max_length=100, null=True)
    reason = models.CharField(max_length=20, choices=SkipReason)

    class Meta:
        indexes = [
            models.Index(fields=["event", "id"], name="skipped_of_event"),
            models.Index(fields=["tenant", "id"], name="skipped_of_tenant"),
            *(
                models.Index(
                    fields=["tenant", name, "event"],
                    condition=Q(**{f"{name}__isnull": False}),
                    name=f"skipped_by_{name}",
                )
                for name in ("recipient", "email", "phone", "topic")
            ),
        ]

    def __str__(self) -> str:
        return self.recipient or self.email or self.phone or f"The topic {self.topic}"
