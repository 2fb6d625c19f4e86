from django.db import models

from channels_app.models.configs import ChannelConfig
from channels_app.whatsapp.manager import Status
from tenants.models.shared import Shareable


class Category(models.TextChoices):
    UTILITY = "utility"
    MARKETING = "marketing"
    AUTHENTICATION = "authentication"


class WhatsAppTemplate(Shareable):
    category = models.CharField(max_length=20, choices=Category, default=Category.UTILITY)
    default_locale = models.CharField(max_length=35, default="en")
    # A wording for each language.
    content = models.JSONField(default=dict)

    class Meta(Shareable.Meta):
        verbose_name = "WhatsApp template"


class WhatsAppApproval(models.Model):
    """Where one language of a template stands at one config's provider."""

    template = models.ForeignKey(WhatsAppTemplate, models.CASCADE, related_name="approvals")
    config = models.ForeignKey(ChannelConfig, models.CASCADE, related_name="+")
    language = models.CharField(max_length=35)
    # The provider and account that the config named when this was made.
    account = models.CharField(max_length=200)
    status = models.CharField(max_length=20, choices=[(s.value, s.value) for s in Status])
    reason = models.TextField(blank=True)
    # The template as the provider knows it.
    name = models.CharField(max_length=512, blank=True)
    provider_id = models.CharField(max_length=100, blank=True)
    wording = models.JSONField(default=dict)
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
    """When a config's provider is next asked about its templates, and who is asking now."""

    config = models.OneToOneField(
        ChannelConfig, models.CASCADE, primary_key=True, related_name="whatsapp_poll"
    )
    # Stands for the configuration under which its approvals were last brought into line.
    seen = models.CharField(max_length=100, blank=True)
    due_at = models.DateTimeField(null=True)
    listed_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "WhatsApp poll"

    def __str__(self) -> str:
        return f"Poll of config {self.config_id}"
