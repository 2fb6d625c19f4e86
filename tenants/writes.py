"""The functions that change configuration. They validate, audit and bump the tenant's version."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import models, transaction
from rest_framework.exceptions import NotFound

from tenants import secret_rotation
from tenants.models import AuditEntry, Tenant
from tenants.models.tenants import new_secret, new_version


@dataclass(frozen=True, slots=True)
class Author:
    """Who makes a change, and in which tenant. `tenant_id` is None for shared configuration."""

    name: str
    tenant_id: int | None


@contextmanager
def config_transaction(tenant_id: int | None) -> Iterator[None]:
    """A transaction that first bumps the version. That row lock serializes a tenant's writes."""
    tenants = Tenant.objects.all() if tenant_id is None else Tenant.objects.filter(pk=tenant_id)
    with transaction.atomic():
        tenants.update(version=new_version())
        yield


def save(serializer: Any, author: Author) -> Any:
    """Validate and save a ConfigurationSerializer that has its data, and return it."""
    existing = serializer.instance
    # No cache holds a new tenant, so there is no version to bump.
    is_new_tenant = existing is None and serializer.Meta.model is Tenant
    with transaction.atomic() if is_new_tenant else config_transaction(author.tenant_id):
        if existing is not None:
            reload(existing)
        serializer.is_valid(raise_exception=True)
        fields = sorted(serializer.validated_data)
        audit(author, "created" if existing is None else "changed", serializer.save(), fields)
    return serializer


def remove(serializer: Any, author: Author) -> None:
    instance: Any = serializer.instance
    with config_transaction(author.tenant_id):
        reload(instance)
        audit(author, "removed", instance)
        serializer.remove(instance)


def set_fields(instance: models.Model, author: Author, action: str, **values: Any) -> None:
    """Set fields that no serializer accepts, such as `suspended` or `paused`."""
    with config_transaction(author.tenant_id):
        type(instance)._default_manager.filter(pk=instance.pk).update(**values)
        reload(instance)
        audit(author, action, instance, sorted(values))


def replace_ingest_secret(tenant: Tenant, author: Author, overlap: int | None) -> None:
    with config_transaction(tenant.pk):
        reload(tenant)
        previous, until = secret_rotation.retire(tenant.ingest_secret, overlap)
        retired = {"previous_ingest_secret": previous, "previous_ingest_secret_until": until}
        set_fields(tenant, author, "changed", ingest_secret=new_secret(), **retired)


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
