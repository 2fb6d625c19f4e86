from django.db import models
from django.db.models import Q

from notifications.models.deliveries import Delivery
from notifications.models.events import Event
from notifications.models.fields import UNCHECKED, JsonTextField, new_id
from notifications.models.notifications import Notification
from notifications.states import Priority
from tenants.models import Tenant


class DigestEntry(models.Model):
    """A notification's place in a digest. Until it is due, it holds the delivery it would open."""

    id = models.UUIDField(primary_key=True, default=new_id)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    event = models.ForeignKey(Event, models.CASCADE, related_name="digest_entries", **UNCHECKED)
    notification = models.ForeignKey(Notification, models.DO_NOTHING, related_name="+", **UNCHECKED)
    step_index = models.SmallIntegerField()
    delivery = models.ForeignKey(
        Delivery, models.CASCADE, null=True, related_name="digest_entries", **UNCHECKED
    )
    joins_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True)
    draft = models.TextField(blank=True)
    # It stays on record, because an attempt before the cancel may have carried it.
    cancelled = models.BooleanField(db_default=False)

    class Meta:
        verbose_name_plural = "digest entries"
        indexes = [
            models.Index(fields=["event", "notification"], name="entry_of_event"),
            models.Index(fields=["tenant", "notification"], name="entry_of_notification"),
            models.Index(fields=["delivery", "id"], name="entry_of_delivery"),
            models.Index(fields=["joins_at"], condition=Q(delivery=None), name="entry_unjoined"),
        ]


class Tally(models.Model):
    """What a step's throttle has let through to one person, as [time, notification] pairs."""

    key = models.CharField(primary_key=True, max_length=64)
    passed = JsonTextField(default=list)
    expires_at = models.DateTimeField(db_index=True)


class Expansion(models.Model):
    """How far a rule has got through an event's large topics."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    event = models.ForeignKey(Event, models.CASCADE, related_name="expansions", db_constraint=False)
    # The rule as it was when the event was routed.
    rule = JsonTextField()
    topics = JsonTextField()
    # Recipients that the rule has already reached by name.
    skip = JsonTextField()
    after = models.BigIntegerField(default=0, help_text="The last recipient that was reached.")
    priority = models.SmallIntegerField(default=Priority.NORMAL)
    turn_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["tenant", "priority", "turn_at"], name="expansion_in_turn")]
