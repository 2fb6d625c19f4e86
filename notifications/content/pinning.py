"""Copies a rule's steps for its deliveries, each pinned to its template's current version."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from notifications.content.catalogue import template_pins
from notifications.rules.catalogue import Rule
from notifications.rules.steps import Step


@lru_cache(20_000)
def snapshot_steps(
    rule: Rule, tenant_id: int, version: int, sensitive: bool, required: bool
) -> Sequence[Step]:
    """The rule's steps as their deliveries keep them, with each template's current version."""
    if rule.copied:
        return rule.steps
    has_both_kinds = len({step.is_personal for step in rule.steps}) > 1
    return [
        replace(
            step,
            rule=rule.key,
            index=index,
            category=rule.category,
            required=required,
            mixed=bool(step.unless) and has_both_kinds,
            # A digest would keep a sensitive event, and show it beside others.
            digest=None if sensitive else step.digest,
            **_current_pin(step, tenant_id, version),
        )
        for index, step in enumerate(rule.steps)
    ]


def _current_pin(step: Step, tenant_id: int, version: int) -> dict[str, Any]:
    """Empty if the step has no template, or already has a version, as an upload's step does."""
    if step.version_id or not step.template:
        return {}
    return template_pins(tenant_id, version).get(step.template, {})
