from datetime import UTC, datetime

from django.db import models

from channels_app.models import ChannelConfig
from channels_app.models.configs import CHANNELS
from notifications.models.fields import UNCHECKED, JsonTextField
from tenants.models import Tenant

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Trouble(models.TextChoices):
    THROTTLED = "throttled"
    RESTING = "resting"
    BAD_CONFIG = "bad_config"


def lane_key(tenant_id: int, channel: str, config_id: int | None) -> str:
    return f"{tenant_id}:{channel}:{config_id or ''}"


class Lane(models.Model):
    """No index covers a column that a claim changes, so that its updates stay cheap."""

    key = models.CharField(primary_key=True, max_length=60)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", db_constraint=False)
    channel = models.CharField(max_length=10, choices=CHANNELS, db_index=True)
    # A lane outlives its config until its deliveries have moved.
    config = models.ForeignKey(
        ChannelConfig, models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    due_at = models.DateTimeField(null=True, help_text="No pending delivery is due before this.")
    in_flight = models.IntegerField(default=0)
    turn_at = models.DateTimeField(db_default=LONG_AGO)
    failures = models.IntegerField(db_default=0, help_text="In a row.")
    trouble = models.CharField(max_length=20, choices=Trouble, blank=True, db_default="")
    detail = models.TextField(blank=True, db_default="")
    troubled_at = models.DateTimeField(db_default=LONG_AGO, help_text="When the trouble began.")
    held_until = models.DateTimeField(db_default=LONG_AGO, help_text="Because of the trouble.")
    limited_until = models.DateTimeField(db_default=LONG_AGO, help_text="By our own limits.")
    # Holds count only under this version of the tenant: mending a config lifts them.
    version = models.BigIntegerField(db_default=0)
    # While it is held, the lane's deliveries may move to another config.
    diverts = models.BooleanField(db_default=False)

    def __str__(self) -> str:
        return self.key


class Allowance(models.Model):
    """A config's recent sends, as [time, count] pairs. Claims lock it to share the config."""

    config = models.OneToOneField(
        ChannelConfig, models.CASCADE, primary_key=True, related_name="+", **UNCHECKED
    )
    grants = JsonTextField(default=list)
