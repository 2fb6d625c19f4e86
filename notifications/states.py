"""Priorities and statuses, and the one table of how a delivery's status may change."""

from django.db import models


class Priority(models.IntegerChoices):
    URGENT = 0, "urgent"
    NORMAL = 1, "normal"
    BULK = 2, "bulk"


class RoutingPriority(models.IntegerChoices):
    """The order in which a tenant's events are routed."""

    URGENT = 0, "urgent"
    # An urgent rule has a condition that intake could not decide, such as one about the recipient.
    MAYBE_URGENT = 1, "maybe urgent"
    NORMAL = 2, "normal"
    BULK = 4, "bulk"

    @classmethod
    def of(cls, priority: int) -> "RoutingPriority":
        return cls(2 * priority)


class Entrance(models.TextChoices):
    """How an event came in. Tidings itself makes `status` events, for status webhooks."""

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
    # A receipt can end a delivery that is waiting to retry after an unknown outcome.
    Status.PENDING: {Status.SENDING, *ENDED},
    Status.SENDING: {Status.PENDING, *ENDED},
    Status.SENT: {Status.DELIVERED, Status.BOUNCED, Status.FAILED},
    Status.DELIVERED: {Status.BOUNCED},
    Status.FAILED: {Status.DELIVERED, Status.BOUNCED},
    Status.CANCELLED: {Status.DELIVERED, Status.BOUNCED},
    Status.BOUNCED: set(),
    Status.SKIPPED: set(),
}
