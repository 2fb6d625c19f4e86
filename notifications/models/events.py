from django.db import models

from notifications.models.fields import UNCHECKED, JsonTextField, new_id
from notifications.states import Entrance, EventStatus, Priority
from tenants.models import Tenant


class Event(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    entrance = models.CharField(max_length=10, choices=Entrance)
    type = models.CharField(max_length=200)
    source = models.CharField(max_length=200, blank=True)
    # JSON, as the producer wrote it.
    data = models.TextField()
    # For routing: to, exclude, priority, ttl; and of a send, its step, category and required.
    options = JsonTextField(default=dict)
    # For the deliveries of a send: content, reply_to, cc, bcc, and how many attachments.
    message = JsonTextField(default=dict)
    size = models.PositiveIntegerField(help_text="Bytes, with attachments.")
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    send_at = models.DateTimeField(null=True)
    sensitive = models.BooleanField(default=False)
    erased = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=EventStatus, default=EventStatus.RECEIVED)
    reason = models.CharField(max_length=50, blank=True)
    # What became of each rule whose type and source matched.
    decisions = JsonTextField(default=list)
    created_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="event_of_tenant"),
            models.Index(
                fields=["tenant", "priority", "id"],
                condition=models.Q(status="received"),
                name="event_unrouted",
            ),
            models.Index(
                fields=["id"],
                condition=models.Q(sensitive=True, erased=False),
                name="event_to_erase",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.type} {self.id}"


class Attachment(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="attachments")
    filename = models.CharField(max_length=255)
    content_type = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.filename


class IdempotencyKey(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    key = models.CharField(max_length=400)
    fingerprint = models.CharField(max_length=64)
    event_ids = JsonTextField()
    created_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="idempotent_once")]

    def __str__(self) -> str:
        return self.key
