"""Priorities and statuses, and the one table of how a delivery's status may change."""

from django.db import models


class Priority(models.IntegerChoices):
    URGENT = 0, "urgent"
    NORMAL = 1, "normal"
    BULK = 2, "bulk"


class Entrance(models.TextChoices):
    EVENT = "event"
    SEND = "send"
    INGEST = "ingest"
    STATUS = "status"


class EventStatus(models.TextChoices):
    RECEIVED = "received"
    ROUTED = "routed"
    UNMATCHED = "unmatched"
    CANCELLED = "cancelled"
    FAILED = "failed"


class Status(models.TextChoices):
    PENDING = "pending"
    SENDING = "sending"
    SENT = "sent"
    DELIVERED = "delivered"
    BOUNCED = "bounced"
    FAILED = "failed"
    SKIPPED = "skipped"
    CANCELLED = "cancelled"


OPEN = (Status.PENDING, Status.SENDING)
ENDED = tuple(status for status in Status if status not in OPEN)

# Every ended status may also become pending, but only by a replay.
TRANSITIONS: dict[str, set[str]] = {
    # A receipt can settle a delivery that is waiting to retry an unknown outcome.
    Status.PENDING: {Status.SENDING, *ENDED},
    Status.SENDING: {Status.PENDING, *ENDED},
    Status.SENT: {Status.DELIVERED, Status.BOUNCED, Status.FAILED},
    Status.DELIVERED: {Status.BOUNCED},
    Status.FAILED: {Status.DELIVERED, Status.BOUNCED},
    Status.CANCELLED: {Status.DELIVERED, Status.BOUNCED},
    Status.BOUNCED: set(),
    Status.SKIPPED: set(),
}
