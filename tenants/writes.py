"""Every change of configuration passes here: it is validated, audited, and bumps the version."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import models, transaction
from rest_framework.exceptions import NotFound

from tenants.models import AuditEntry, Tenant
from tenants.models.tenants import new_version


@dataclass(frozen=True, slots=True)
class Author:
    """Who makes a change, and in which tenant; None for what the operator shares."""

    name: str
    tenant_id: int | None


@contextmanager
def changing(tenant_id: int | None) -> Iterator[None]:
    """Bump the version first: its row lock puts a tenant's writes in single file."""
    tenants = Tenant.objects.all() if tenant_id is None else Tenant.objects.filter(pk=tenant_id)
    with transaction.atomic():
        tenants.update(version=new_version())
        yield


def save(serializer: Any, author: Author) -> Any:
    """Takes a Configuration serializer that has its data, and answers it saved."""
    existing = serializer.instance
    # A new tenant is in nobody's cache.
    is_new_tenant = existing is None and serializer.Meta.model is Tenant
    with transaction.atomic() if is_new_tenant else changing(author.tenant_id):
        if existing is not None:
            reload(existing)
        serializer.is_valid(raise_exception=True)
        fields = sorted(serializer.validated_data)
        audit(author, "created" if existing is None else "changed", serializer.save(), fields)
    return serializer


def remove(serializer: Any, author: Author) -> None:
    instance: Any = serializer.instance
    with changing(author.tenant_id):
        reload(instance)
        audit(author, "removed", instance)
        serializer.remove(instance)


def switch(instance: models.Model, author: Author, action: str, **values: Any) -> None:
    """Set fields that no serializer takes, such as `suspended` or `paused`."""
    with changing(author.tenant_id):
        type(instance)._default_manager.filter(pk=instance.pk).update(**values)
        reload(instance)
        audit(author, action, instance, sorted(values))


def replace_ingest_secret(tenant: Tenant, author: Author, overlap: int | None) -> None:
    with changing(tenant.pk):
        reload(tenant)
        switch(tenant, author, "changed", **tenant.next_ingest_secret(overlap))


def audit(
    author: Author, action: str, subject: models.Model, fields: Any = (), name: str = ""
) -> None:
    AuditEntry.objects.create(
        tenant_id=subject.pk if isinstance(subject, Tenant) else author.tenant_id,
        actor=author.name,
        action=action,
        kind=str(subject._meta.verbose_name),
        subject=(name or str(subject))[:300],
        fields=list(fields),
    )


def reload(instance: models.Model) -> None:
    try:
        instance.refresh_from_db()
    except ObjectDoesNotExist:
        raise NotFound from None
