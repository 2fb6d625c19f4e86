"""Recipients, with their preferences, topics, devices and suppressed addresses."""

import secrets

from django.db import models
from django.db.models.functions import Lower, Now

from channels_app.models.configs import CHANNEL_CHOICES
from notifications.models.fields import UNCHECKED, JsonTextField
from tenants.models import Tenant


def new_link_nonce() -> str:
    return secrets.token_urlsafe(6)


class Recipient(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField("id", max_length=200, help_text="Your own id for this person.")
    email = models.CharField(max_length=254, blank=True)
    phone = models.CharField(max_length=16, blank=True)
    name = models.CharField(max_length=200, blank=True)
    locale = models.CharField(max_length=35, blank=True)
    timezone = models.CharField(max_length=64, blank=True)
    data = JsonTextField(default=dict, blank=True)
    quiet_hours = JsonTextField(default=dict, blank=True)
    preferences = JsonTextField(default=dict, blank=True)
    # Part of their preference links, so that a later recipient with the same id has other links.
    # It is empty for those who are older than the column, because their links have none.
    link_nonce = models.CharField(
        max_length=8, default=new_link_nonce, db_default="", editable=False
    )
    # Whether an inline entry filled in the blank address. Any sender can do that, so no
    # preference link leads from such an address to the recipient's choices, or the other way.
    email_from_event = models.BooleanField(default=False, db_default=False, editable=False)
    phone_from_event = models.BooleanField(default=False, db_default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="recipient_once")]
        indexes = [
            models.Index(fields=["tenant", "id"], name="recipient_of_tenant"),
            models.Index(Lower("email"), name="recipient_by_email"),
            models.Index(fields=["phone"], name="recipient_by_phone"),
        ]

    def __str__(self) -> str:
        return self.key


class Preferences(models.Model):
    """The preferences of an address or, if `address` is empty, the tenant's defaults."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", db_index=False)
    address = models.CharField(max_length=254, blank=True)
    preferences = JsonTextField(default=dict, blank=True)

    class Meta:
        verbose_name_plural = "preferences"
        constraints = [models.UniqueConstraint(fields=["tenant", "address"], name="chosen_once")]

    def __str__(self) -> str:
        return self.address or "defaults"


class Topic(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=100)
    # An upper bound on the number of subscribers. Deleting a recipient does not lower it.
    at_most = models.IntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="topic_key_once")]

    def __str__(self) -> str:
        return self.key


class Subscription(models.Model):
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="subscriptions", **UNCHECKED)
    recipient = models.ForeignKey(
        Recipient, models.CASCADE, related_name="subscriptions", db_constraint=False
    )
    created_at = models.DateTimeField(db_default=Now(), editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["topic", "recipient"], name="subscribed_once")
        ]


class Device(models.Model):
    class Platform(models.TextChoices):
        IOS = "ios", "iOS"
        ANDROID = "android"
        WEB = "web"

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", db_index=False)
    recipient = models.ForeignKey(Recipient, models.CASCADE, related_name="devices")
    token = models.CharField(max_length=1024)
    platform = models.CharField(max_length=10, choices=Platform, blank=True)
    app = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "token"], name="device_once")]

    def __str__(self) -> str:
        return f"{self.platform} {self.token[:12]}…".lstrip()


class Suppression(models.Model):
    class Reason(models.TextChoices):
        HARD_BOUNCE = "hard_bounce"
        COMPLAINT = "complaint"
        STOP = "stop"
        MARKETING_STOP = "marketing_stop"
        DEAD_TOKEN = "dead_token"
        GONE = "gone"
        MANUAL = "manual"

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", db_index=False)
    channel = models.CharField(max_length=10, choices=CHANNEL_CHOICES)
    address = models.CharField(max_length=1024)
    reason = models.CharField(max_length=20, choices=Reason, default=Reason.MANUAL)
    detail = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            # One row per reason, so that lifting a STOP leaves a hard bounce in place.
            models.UniqueConstraint(
                fields=["tenant", "channel", "address", "reason"], name="suppression_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.address} ({self.reason})"
