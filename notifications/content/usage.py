"""A template or config that is in use cannot be deleted."""

from typing import Any

from notifications.models import Rule
from tenants.api.problems import Problem
from tenants.models.shared import Shareable

IN_USE = "in_use"


def rules_naming(thing: Shareable, field: str, **also: str) -> list[str]:
    """The active rules that have a step with its key in this field, and the values in `also`."""
    tenants: Any = [thing.tenant_id] if thing.tenant_id else thing.granted_to.all()
    rules: Any = Rule.objects.filter(active=True, tenant__in=tenants)
    wanted = {field: thing.key, **also}.items()
    return [
        f"rule {rule.key}" for rule in rules if any(wanted <= step.items() for step in rule.steps)
    ]


def refuse_if_used(noun: str, users: list[str]) -> None:
    if users:
        raise Problem(409, IN_USE, f"This {noun} is used by {', '.join(users[:10])}.")


def delete_unless_used(template: Shareable, users: list[str]) -> None:
    refuse_if_used("template", users)
    template.delete()
