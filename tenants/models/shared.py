from typing import Self

from django.db import models

from tenants.models.tenants import Tenant


class Shareable(models.Model):
    """A tenant's own thing or, with no tenant, one that the operator grants to tenants."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, null=True, blank=True, related_name="+")
    key = models.CharField(max_length=100)
    granted_to = models.ManyToManyField(Tenant, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["tenant", "key"], name="%(class)s_key_once"),
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(tenant=None), name="%(class)s_shared_key_once"
            ),
        ]

    def __str__(self) -> str:
        return self.key

    @classmethod
    def serving(cls, tenant_id: int | None) -> "models.QuerySet[Self]":
        """What the tenant owns or has been granted."""
        things = cls._default_manager
        if tenant_id is None:
            return things.filter(tenant=None)
        granted = things.filter(tenant=None, granted_to=tenant_id).values("pk")
        return things.filter(models.Q(tenant_id=tenant_id) | models.Q(pk__in=granted))
