"""API keys. Only a key's hash and first characters are stored."""

import hashlib
import secrets

from django.db import models

from tenants.models.tenants import Tenant

KEY_PREFIX = "tk_"


def digest_of(token: str) -> str:
    # A key is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


class Scope(models.TextChoices):
    SEND = "send"
    BACKEND = "backend"
    READ = "read"
    MANAGE = "manage"


class ApiKey(models.Model):
    tenant = models.ForeignKey(
        Tenant,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="api_keys",
        help_text="Empty for an operator's key, which works in every tenant.",
    )
    name = models.CharField(max_length=200, blank=True)
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.SEND)
    prefix = models.CharField(max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    # The key itself. It is not stored, so only the instance that generated it has it.
    token: str | None = None

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)".lstrip()

    def generate(self) -> None:
        self.token = KEY_PREFIX + secrets.token_hex(32)
        self.prefix = self.token[:11]
        self.digest = digest_of(self.token)
