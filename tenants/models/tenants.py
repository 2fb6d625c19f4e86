"""The tenant: a team or customer, with its settings and its ingest secret."""

import secrets

from django.db import models

from tenants.crypto import EncryptedField


def new_secret() -> str:
    return secrets.token_hex(32)


def new_version() -> int:
    """Random, so that a restored backup or a rolled-back write never reuses a cached version."""
    return secrets.randbits(62)


class Tenant(models.Model):
    slug = models.SlugField(unique=True, max_length=63)
    name = models.CharField(max_length=200, blank=True)
    locale = models.CharField(max_length=35, default="en")
    timezone = models.CharField(max_length=64, default="UTC")
    phone_region = models.CharField(
        max_length=2, blank=True, help_text="The country of phone numbers written without one."
    )
    branding = models.JSONField(default=dict, blank=True)
    test_mode = models.BooleanField(default=False, help_text="Capture messages; send nothing.")
    test_allow = models.JSONField(
        default=list, blank=True, help_text="Addresses that are really sent to in test mode."
    )
    allowed_origins = models.JSONField(
        default=list, blank=True, help_text="Sites whose pages may show a recipient's inbox."
    )
    rate_limit = models.JSONField(
        null=True, blank=True, help_text="API requests in a window. Only operators set it."
    )
    daily_caps = models.JSONField(
        default=dict, blank=True, help_text="Maximum messages a day on each channel."
    )
    retention_days = models.PositiveIntegerField(
        null=True,
        blank=True,
        help_text="Finished events and messages are deleted after this many days. Empty: never.",
    )
    suspended = models.BooleanField(default=False)
    ingest_secret = EncryptedField(default=new_secret, editable=False)
    previous_ingest_secret = EncryptedField(default=str, editable=False)
    previous_ingest_secret_until = models.DateTimeField(null=True, editable=False)
    # Changes with every write to the tenant's configuration. It is part of cache keys.
    version = models.BigIntegerField(default=new_version, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.slug
