"""Lanes, and the counters for the rate limits and daily caps that hold them."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.db import models

from channels_app.models import ChannelConfig
from channels_app.models.configs import CHANNEL_CHOICES
from notifications.models.fields import UNCHECKED, JsonTextField
from tenants.models import Tenant

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class HoldReason(models.TextChoices):
    TENANT_SUSPENDED = "tenant_suspended"
    PAUSED = "paused"
    DAILY_CAP = "daily_cap"
    RATE_LIMITED = "rate_limited"
    THROTTLED = "throttled"
    FAILING = "resting", "Resting"
    BAD_CONFIG = "bad_config"


BREAKER_REASONS = (HoldReason.THROTTLED, HoldReason.FAILING, HoldReason.BAD_CONFIG)


def lane_key(tenant_id: int, channel: str, config_id: int | None, route: str = "") -> str:
    """The key of the config's main lane, or of the lane of one of its routes."""
    return f"{tenant_id}:{channel}:{config_id or ''}{route and ':'}{route}"


class LaneKey(NamedTuple):
    tenant_id: int
    channel: str
    config_id: int | None
    route: str

    @classmethod
    def parse(cls, key: str) -> "LaneKey":
        tenant_id, channel, config, *route = key.split(":", 3)
        return cls(int(tenant_id), channel, int(config) if config else None, "".join(route))


class Lane(models.Model):
    """The state of one tenant's queue of deliveries through one channel config.

    No index covers a column that a claim changes, so that claims stay cheap.
    """

    key = models.CharField(primary_key=True, max_length=60)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", db_constraint=False)
    channel = models.CharField(max_length=10, choices=CHANNEL_CHOICES, db_index=True)
    # A lane outlives its config until its deliveries have moved.
    config = models.ForeignKey(
        ChannelConfig, models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    due_at = models.DateTimeField(null=True, help_text="No pending delivery is due before this.")
    in_flight = models.IntegerField(default=0)
    turn_at = models.DateTimeField(db_default=LONG_AGO, help_text="Its last round-robin turn.")
    failures = models.IntegerField(db_default=0, help_text="Consecutive failures.")
    failed_messages = models.IntegerField(db_default=0, help_text="Failed first attempts in a row.")
    # The latest messages that were refused in the same words, as JSON.
    refusals = models.TextField(blank=True, db_default="")
    # On a config's main lane: its routes whose breakers are open, separated by spaces.
    held_routes = models.TextField(blank=True, db_default="")
    # Why the circuit breaker is open. Empty while it is closed.
    breaker_reason = models.CharField(
        max_length=20,
        choices=[(reason.value, reason.label) for reason in BREAKER_REASONS],
        blank=True,
        db_default="",
        db_column="trouble",
    )
    detail = models.TextField(blank=True, db_default="")
    breaker_opened_at = models.DateTimeField(db_default=LONG_AGO, db_column="troubled_at")
    held_until = models.DateTimeField(db_default=LONG_AGO, help_text="When the hold ends.")
    probed_at = models.DateTimeField(db_default=LONG_AGO, help_text="Its last send while held.")
    # If a receipt opened the breaker: the seconds to wait for a probe's receipt, and since when.
    receipt_wait = models.FloatField(db_default=0)
    probe_accepted_at = models.DateTimeField(null=True)
    # Some holds let first attempts or urgent messages pass. No such delivery is due before this.
    recheck_at = models.DateTimeField(null=True)
    limited_until = models.DateTimeField(db_default=LONG_AGO, help_text="End of a rate-limit wait.")
    # Holds apply only while the tenant has this version, so fixing a config lifts them.
    # A wait that the provider asked for is the exception.
    version = models.BigIntegerField(db_default=0)
    may_fail_over = models.BooleanField(db_default=False, db_column="diverts")

    def __str__(self) -> str:
        try:
            name = f"{self.channel} through {self.config.key}" if self.config else self.channel
        except ChannelConfig.DoesNotExist:
            name = self.channel
        return f"{name}, route {self.route}" if self.route else name

    @property
    def route(self) -> str:
        return LaneKey.parse(self.key).route


class RateLimitWindow(models.Model):
    """`grants` has a config's recent sends, as [time, count] pairs. Claims lock this row."""

    config = models.OneToOneField(
        ChannelConfig, models.CASCADE, primary_key=True, related_name="+", **UNCHECKED
    )
    grants = JsonTextField(default=list)

    class Meta:
        db_table = "notifications_allowance"


class DailyCount(models.Model):
    """A tenant's sends today on a channel with a daily cap. At the cap, its lanes are held."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="daily_counts", **UNCHECKED)
    channel = models.CharField(max_length=10, choices=CHANNEL_CHOICES)
    used = models.IntegerField(default=0, help_text="Sends in flight are included.")
    until = models.DateTimeField(help_text="The end of the tenant's day.")
    # The caps are copied from this version of the tenant, and apply only while it is current.
    version = models.BigIntegerField(default=0)
    cap = models.IntegerField(default=0)
    ordinary_cap = models.IntegerField(default=0, help_text="The cap for non-urgent messages.")
    alerted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "channel"], name="one_count")]

    def __str__(self) -> str:
        return f"{self.channel}: {self.used} of {self.cap}"
