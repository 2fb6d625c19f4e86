import uuid

from django.conf import settings as site
from django.db import models

from channels_app.messages import Channel
from tenants.crypto import EncryptedField
from tenants.models.shared import Shareable
from tenants.models.tenants import new_version

CHANNELS = [(channel.value, channel.value) for channel in Channel]


class ChannelConfig(Shareable):
    channel = models.CharField(max_length=10, choices=CHANNELS)
    provider = models.CharField(max_length=50)
    settings = EncryptedField(default=dict)
    source = models.CharField(max_length=200, blank=True, help_text="Only events of this source.")
    app = models.CharField(max_length=100, blank=True, help_text="Only messages for this app.")
    rank = models.SmallIntegerField(default=0, help_text="The lowest is tried first.")
    active = models.BooleanField(default=True)
    paused = models.BooleanField(default=False)
    max_in_flight = models.PositiveIntegerField()
    rate_limit = models.JSONField(null=True, blank=True)
    retry = models.JSONField(default=dict, blank=True)
    status_events = models.JSONField(
        default=list, blank=True, help_text="Which status events this webhook is sent."
    )
    # Grows with each change of settings, so that kept connections and tokens are dropped.
    revision = models.BigIntegerField(default=new_version, editable=False)
    callback_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    # What the provider last said was wrong with the credentials, account or sender.
    problem = models.TextField(blank=True, editable=False)
    problem_at = models.DateTimeField(null=True, editable=False)
    alerted_at = models.DateTimeField(null=True, editable=False)

    @property
    def callback_url(self) -> str:
        return f"{site.TIDINGS_PUBLIC_URL}/callbacks/{self.callback_id}"
