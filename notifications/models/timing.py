"""Routing state that outlives one transaction: digests, step throttles and topic expansions."""

from django.db import models
from django.db.models import Q, Value

from notifications.models.deliveries import Delivery
from notifications.models.events import Event
from notifications.models.fields import UNCHECKED, JsonTextField, new_id
from notifications.models.notifications import Notification
from notifications.states import Priority
from tenants.models import Tenant


class DigestEntry(models.Model):
    """Links a notification to a digest. Until it joins, `draft` is the delivery it would open."""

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
    # A cancelled entry is kept, because an earlier attempt may have included it.
    cancelled = models.BooleanField(db_default=False)

    class Meta:
        verbose_name_plural = "digest entries"
        indexes = [
            models.Index(fields=["event", "notification"], name="entry_of_event"),
            models.Index(fields=["tenant", "notification"], name="entry_of_notification"),
            models.Index(fields=["delivery", "id"], name="entry_of_delivery"),
            models.Index(fields=["joins_at"], condition=Q(delivery=None), name="entry_unjoined"),
        ]


class StepThrottle(models.Model):
    """The messages to one person that passed a step's throttle, as `throttle.Reservation`s."""

    key = models.CharField(primary_key=True, max_length=64)
    passed = JsonTextField(default=list)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "notifications_tally"


class Expansion(models.Model):
    """What remains of a rule's audience: the rest of its topics, or one chunk of chosen people."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    event = models.ForeignKey(Event, models.CASCADE, related_name="expansions", db_constraint=False)
    # The rule as it was when the event was routed, without the webhook and chat steps that ran.
    rule = JsonTextField()
    topics = JsonTextField()
    # The ids of the recipients that `to` lists by id or by address. The first chunk had them.
    skip = JsonTextField()
    after = models.BigIntegerField(default=0, help_text="The id of the last recipient handled.")
    # Instead of topics: people whom the rule notifies, as pairs of an entry of `to` and the
    # addresses that it shares with an earlier entry.
    people = JsonTextField(db_default=Value("[]"))
    # The rule's decision for the recipients so far.
    reason = models.CharField(max_length=50, blank=True, db_default="")
    problems = JsonTextField(db_default=Value("[]"))
    priority = models.SmallIntegerField(default=Priority.NORMAL)
    turn_at = models.DateTimeField(help_text="Its last round-robin turn.")

    class Meta:
        indexes = [models.Index(fields=["tenant", "priority", "turn_at"], name="expansion_in_turn")]
