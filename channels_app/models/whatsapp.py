"""The models of WhatsApp templates, their approvals and polls, and the people who reply."""

from django.db import models

from channels_app.models.configs import ChannelConfig
from channels_app.whatsapp.manager import ApprovalStatus
from tenants.models.shared import Shareable


class Category(models.TextChoices):
    UTILITY = "utility"
    MARKETING = "marketing"
    AUTHENTICATION = "authentication"


class WhatsAppTemplate(Shareable):
    category = models.CharField(max_length=20, choices=Category, default=Category.UTILITY)
    default_locale = models.CharField(max_length=35, default="en")
    # The content for each language.
    content = models.JSONField(default=dict)

    class Meta(Shareable.Meta):
        verbose_name = "WhatsApp template"


class WhatsAppApproval(models.Model):
    """The approval status of one language of a template, at one config's provider."""

    template = models.ForeignKey(WhatsAppTemplate, models.CASCADE, related_name="approvals")
    config = models.ForeignKey(ChannelConfig, models.CASCADE, related_name="+")
    language = models.CharField(max_length=35)
    # The provider and account that the config had when this row was created.
    account = models.CharField(max_length=200)
    status = models.CharField(max_length=20, choices=[(s.value, s.value) for s in ApprovalStatus])
    reason = models.TextField(blank=True)
    # The template as the provider stores it.
    name = models.CharField(max_length=512, blank=True)
    provider_id = models.CharField(max_length=100, blank=True)
    wording = models.JSONField(default=dict)
    category = models.CharField(
        max_length=50, blank=True, db_default="", help_text="The category that WhatsApp gave it."
    )
    # Someone recorded this approval manually, and it was not read from the provider.
    by_hand = models.BooleanField(default=False)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = "WhatsApp approval"
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["template", "config", "language"], name="approval_once")
        ]

    def __str__(self) -> str:
        return f"{self.language}: {self.status}"


class WhatsAppPoll(models.Model):
    """When to poll a config's provider for its templates next, and the lease of a running poll."""

    config = models.OneToOneField(
        ChannelConfig, models.CASCADE, primary_key=True, related_name="whatsapp_poll"
    )
    # Identifies the version of the configuration that the approvals were last reconciled with.
    seen = models.CharField(max_length=100, blank=True)
    due_at = models.DateTimeField(null=True)
    # When all of the provider's templates were last fetched.
    listed_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "WhatsApp poll"

    def __str__(self) -> str:
        return f"Poll of config {self.config_id}"


class WhatsAppContact(models.Model):
    """The phone number behind a user id, which is all that some replies have."""

    config = models.ForeignKey(ChannelConfig, models.CASCADE, related_name="+", db_index=False)
    user_id = models.TextField()
    phone = models.TextField(blank=True)
    # The person's latest keywords, until their number is known and these are applied to it.
    keyword = models.CharField(max_length=20, blank=True)
    marketing_keyword = models.CharField(max_length=20, blank=True)

    class Meta:
        verbose_name = "WhatsApp contact"
        constraints = [models.UniqueConstraint(fields=["config", "user_id"], name="contact_once")]

    def __str__(self) -> str:
        return self.user_id
