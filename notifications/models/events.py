"""Events, with their attachments, idempotency keys and pending erasures."""

from django.db import models

from notifications.models.fields import UNCHECKED, JsonTextField, new_id
from notifications.models.uploads import Upload
from notifications.states import Entrance, EventStatus, Priority, RoutingPriority
from tenants.models import Tenant


class Event(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    entrance = models.CharField(max_length=10, choices=Entrance)
    # Set if it is a row of an uploaded file.
    upload = models.ForeignKey(Upload, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    type = models.CharField(max_length=200)
    source = models.CharField(max_length=200, blank=True)
    # JSON, as the producer wrote it.
    data = models.TextField()
    # For routing: to, exclude, priority, ttl and required. A direct send adds step and category.
    options = JsonTextField(default=dict)
    # The number of attachments. A direct send adds its content, and an email's other fields.
    message = JsonTextField(default=dict)
    size = models.PositiveIntegerField(help_text="Bytes, with attachments.")
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    # From the event's own priority or, if it gave none, from its rules'.
    routing_priority = models.SmallIntegerField(db_default=RoutingPriority.NORMAL.value)
    send_at = models.DateTimeField(null=True)
    sensitive = models.BooleanField(default=False)
    erased = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=EventStatus, default=EventStatus.RECEIVED)
    reason = models.CharField(max_length=50, blank=True)
    # The routing decision for each rule whose type and source matched.
    decisions = JsonTextField(default=list)
    created_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="event_of_tenant"),
            models.Index(
                fields=["tenant", "routing_priority", "id"],
                condition=models.Q(status="received"),
                name="event_unrouted",
            ),
            models.Index(
                fields=["tenant", "id"], condition=models.Q(status="failed"), name="event_failed"
            ),
            models.Index(
                fields=["id"],
                condition=models.Q(sensitive=True, erased=False),
                name="event_to_erase",
            ),
            models.Index(
                fields=["upload", "status", "id"],
                condition=models.Q(upload__isnull=False),
                name="event_of_upload",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.type} {self.id}"


class Attachment(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="attachments")
    filename = models.CharField(max_length=255)
    content_type = models.CharField(max_length=255)
    content = models.BinaryField()
    content_id = models.CharField(max_length=255, blank=True, db_default="")

    def __str__(self) -> str:
        return self.filename


class Erasure(models.Model):
    """Marks an event that named an erased person. Its data is erased once its deliveries end."""

    event = models.OneToOneField(
        Event, models.CASCADE, primary_key=True, related_name="+", db_constraint=False
    )

    def __str__(self) -> str:
        return str(self.event_id)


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
