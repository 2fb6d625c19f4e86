"""Deliveries, their attempts, and the receipts that providers send about them."""

from django.db import models
from django.db.models import Q

from channels_app.models import ChannelConfig
from channels_app.models.configs import CHANNEL_CHOICES
from notifications.models.events import Event
from notifications.models.fields import UNCHECKED, JsonTextField, new_id
from notifications.models.lanes import Lane
from notifications.models.notifications import Notification
from notifications.models.uploads import Upload
from notifications.states import Priority, Status
from tenants.models import Tenant


class Delivery(models.Model):
    """One message to one address on one channel. The pending rows are the send queue."""

    id = models.UUIDField(primary_key=True, default=new_id)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    event = models.ForeignKey(Event, models.CASCADE, related_name="deliveries", **UNCHECKED)
    # Lookups and deletes go through the event, so this column needs no index of its own.
    notification = models.ForeignKey(Notification, models.DO_NOTHING, related_name="+", **UNCHECKED)
    # A copy of its event's, so that an upload's deliveries are counted without a join.
    upload = models.ForeignKey(Upload, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    recipient = models.CharField(max_length=200, null=True)
    # Recipient fields that were given in the event. They override the stored recipient's.
    person = JsonTextField(default=dict)
    channel = models.CharField(max_length=10, choices=CHANNEL_CHOICES)
    address = models.CharField(max_length=1024, blank=True)
    step = JsonTextField()
    size = models.PositiveIntegerField(help_text="The size of its event, in bytes.")
    lane = models.ForeignKey(Lane, models.DO_NOTHING, related_name="+", **UNCHECKED)
    config = models.CharField(max_length=100, blank=True)
    pinned = models.BooleanField(db_default=False, help_text="It cannot move to another config.")
    priority = models.SmallIntegerField(choices=Priority)
    status = models.CharField(max_length=10, choices=Status)
    reason = models.CharField(max_length=50, blank=True)
    detail = models.TextField(blank=True)
    due_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True)
    # Set while it is an open digest. The claim that closes it locks the row, as joining does.
    digest_key = models.CharField(max_length=64, null=True)
    claim = models.BigIntegerField(null=True, help_text="The token of the claim that leased it.")
    holds_slot = models.BooleanField(db_default=False, help_text="Counted in max_in_flight.")
    lease_until = models.DateTimeField(null=True)
    cancelling = models.BooleanField(db_default=False, help_text="Cancelled while in flight.")
    attempt_count = models.IntegerField(db_default=0)
    spent = models.IntegerField(db_default=0, help_text="Attempts counted against max_attempts.")
    content = JsonTextField(null=True)
    provider_id = models.CharField(max_length=300, null=True)
    created_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [
            models.UniqueConstraint(
                fields=["digest_key"],
                condition=Q(status="pending", digest_key__isnull=False),
                name="one_open_digest",
            )
        ]
        indexes = [
            models.Index(fields=["tenant", "id"], name="delivery_of_tenant"),
            models.Index(fields=["event", "notification"], name="delivery_of_event"),
            models.Index(fields=["tenant", "status", "notification"], name="delivery_by_status"),
            models.Index(
                fields=["tenant", "recipient", "id"],
                condition=Q(recipient__isnull=False),
                name="delivery_of_recipient",
            ),
            # Priority leads, so that `priority IN (…)` still reads the index in order.
            models.Index(
                fields=["priority", "lane", "due_at"],
                condition=Q(status="pending"),
                name="delivery_due",
            ),
            models.Index(
                fields=["lease_until"], condition=Q(status="sending"), name="delivery_leased"
            ),
            models.Index(
                fields=["expires_at"],
                condition=Q(status="pending", expires_at__isnull=False),
                name="delivery_expiring",
            ),
            models.Index(
                fields=["tenant", "id"], condition=Q(status="failed"), name="delivery_failed"
            ),
            models.Index(
                fields=["provider_id"],
                condition=Q(provider_id__isnull=False),
                name="delivery_at_provider",
            ),
            models.Index(
                fields=["upload", "status", "id"],
                condition=Q(upload__isnull=False),
                name="delivery_of_upload",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.channel} to {self.address or self.recipient or 'nobody'}"


class Attempt(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    delivery = models.ForeignKey(
        Delivery, models.CASCADE, related_name="attempts", db_constraint=False
    )
    number = models.IntegerField()
    config = models.CharField(max_length=100, blank=True)
    provider = models.CharField(max_length=50, blank=True)
    shared = models.BooleanField(help_text="Only operators see a shared config's traffic.")
    outcome = models.CharField(max_length=20)
    detail = models.TextField(blank=True)
    request = models.TextField(blank=True)
    reply = models.TextField(blank=True)
    started_at = models.DateTimeField()
    seconds = models.FloatField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Attempt {self.number}: {self.outcome}"


class Receipt(models.Model):
    """A provider's later report on a delivery. It is stored first, and applied after the send."""

    config = models.ForeignKey(ChannelConfig, models.SET_NULL, null=True, related_name="+")
    delivery = models.ForeignKey(
        Delivery, models.CASCADE, null=True, related_name="receipts", db_constraint=False
    )
    # The provider identifies the delivery by its own id (`provider_id`) or by ours (`named_id`).
    provider_id = models.CharField(max_length=300, blank=True)
    named_id = models.UUIDField(null=True)
    fingerprint = models.CharField(max_length=64, unique=True)
    status = models.CharField(max_length=20)
    address = models.CharField(max_length=1024, blank=True)
    detail = models.TextField(blank=True)
    suppress = models.CharField(max_length=20, blank=True)
    # If it blames the config or the route: the send error's code and scope.
    error = models.CharField(max_length=20, blank=True, db_default="")
    scope = models.CharField(max_length=10, blank=True, db_default="")
    due_at = models.DateTimeField(null=True, help_text="When to look for its delivery again.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="receipt_due")
        ]

    def __str__(self) -> str:
        return self.status
