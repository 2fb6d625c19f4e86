"""The base model of configuration that an operator can share with tenants."""

from typing import Self

from django.db import models

from tenants.models.tenants import Tenant


class Shareable(models.Model):
    """A row that a tenant owns or, if it has no tenant, that an operator grants to tenants."""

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
    def available_to(cls, tenant_id: int | None) -> "models.QuerySet[Self]":
        """The rows that the tenant owns or has been granted. With None, all shared rows."""
        rows = cls._default_manager
        if tenant_id is None:
            return rows.filter(tenant=None)
        granted = rows.filter(tenant=None, granted_to=tenant_id).values("pk")
        return rows.filter(models.Q(tenant_id=tenant_id) | models.Q(pk__in=granted))
