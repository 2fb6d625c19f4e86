"""The model of a channel config: an account at a provider, and how to send through it."""

import uuid

from django.conf import settings as django_settings
from django.db import models

from channels_app.messages import Channel
from channels_app.models.calls import ReceivesCalls
from tenants.crypto import EncryptedField
from tenants.models.shared import Shareable
from tenants.models.tenants import new_version

CHANNEL_CHOICES = [(channel.value, channel.value) for channel in Channel]


class ChannelConfig(Shareable, ReceivesCalls):
    channel = models.CharField(max_length=10, choices=CHANNEL_CHOICES)
    provider = models.CharField(max_length=50)
    settings = EncryptedField(default=dict)
    source = models.CharField(max_length=200, blank=True, help_text="Only events of this source.")
    app = models.CharField(max_length=100, blank=True, help_text="Only messages for this app.")
    rank = models.SmallIntegerField(default=0, help_text="The lowest rank is used first.")
    active = models.BooleanField(default=True)
    paused = models.BooleanField(default=False)
    max_in_flight = models.PositiveIntegerField()
    rate_limit = models.JSONField(null=True, blank=True)
    retry = models.JSONField(default=dict, blank=True)
    status_events = models.JSONField(
        default=list, blank=True, help_text="The status events that this webhook receives."
    )
    # Increases when `settings` change, so that cached connections and tokens are dropped.
    revision = models.BigIntegerField(default=new_version, editable=False)
    callback_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    # The provider's last error about the credentials, account or sender.
    problem = models.TextField(blank=True, editable=False)
    problem_at = models.DateTimeField(null=True, editable=False)
    alerted_at = models.DateTimeField(null=True, editable=False)

    @property
    def callback_url(self) -> str:
        return f"{django_settings.TIDINGS_PUBLIC_URL}/callbacks/{self.callback_id}"
