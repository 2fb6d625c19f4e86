"""Outside services that send signed webhooks to a tenant."""

from django.db import models

from channels_app.models.calls import ReceivesCalls
from tenants import secret_rotation
from tenants.crypto import EncryptedField
from tenants.models import Tenant


class SourceKind(models.TextChoices):
    GITHUB = "github", "GitHub"
    STRIPE = "stripe", "Stripe"
    STANDARD = "standard", "Standard Webhooks"


class Source(ReceivesCalls):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+")
    key = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=SourceKind)
    secret = EncryptedField()
    previous_secret = EncryptedField(default=str, editable=False)
    previous_secret_until = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="source_key_once")]

    def __str__(self) -> str:
        return self.key

    def secrets(self) -> list[str]:
        """Returns the secrets that are accepted now."""
        return secret_rotation.accepted_secrets(
            self.secret, self.previous_secret, self.previous_secret_until
        )
