"""A template that is in use cannot be deleted."""

from typing import Any

from notifications.models import Rule
from tenants.api.problems import Problem
from tenants.models.shared import Shareable


def rules_naming(template: Shareable, field: str) -> list[str]:
    """The active rules that have a step with the template's key in this field."""
    tenants: Any = [template.tenant_id] if template.tenant_id else template.granted_to.all()
    rules: Any = Rule.objects.filter(active=True, tenant__in=tenants)
    return [
        f"rule {rule.key}"
        for rule in rules
        if any(step.get(field) == template.key for step in rule.steps)
    ]


def delete_unless_used(template: Shareable, users: list[str]) -> None:
    if users:
        raise Problem(409, "in_use", f"This template is used by {', '.join(users[:10])}.")
    template.delete()
