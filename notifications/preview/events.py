"""Shows what an event would send, using routing's own plan. Nothing is stored or sent."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import msgspec
from rest_framework.exceptions import NotFound

from notifications import models
from notifications.content.context import EventContext
from notifications.intake.accept import build_event_row, check_ids
from notifications.models.notifications import SkipReason
from notifications.preview.chunks import Summary, summarize
from notifications.routing.audience import LookupCache
from notifications.routing.decisions import TooLarge, failed_result, rule_decision
from notifications.routing.matching import candidate_rules
from notifications.routing.plan import Plan
from notifications.rules.catalogue import Rule, rules_of
from notifications.sql import events
from notifications.sql.deliveries import SkippedRow
from notifications.states import Entrance
from tenants import jsontext
from tenants.profile import profile_of


def preview(
    tenant_id: int, event: Mapping[str, Any] | UUID, draft: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """`event` is EventSerializer's validated data, or the id of a stored event to route anew.

    `draft` is RuleSerializer's validated data, which is tried instead of the tenant's rules.
    """
    version, now = events.tenant_versions([tenant_id])[tenant_id], datetime.now(UTC)
    context = EventContext(_event_row(tenant_id, event, now), profile_of(tenant_id, version))
    if draft is None:
        rules, selected = rules_of(tenant_id, version), candidate_rules(context, version)
    else:
        rules = [Rule.from_dict(draft)]
        selected = [rule for rule in rules if rule.selects(context.row.type, context.row.source)]
    plan = Plan(context, version, now, is_whole=True)
    plan.match(selected, LookupCache())
    try:
        summary = summarize(plan)
        result = summary.result(plan)
    except TooLarge as error:
        summary, result = Summary(), failed_result(context.row.id, error)
    decisions = jsontext.loads(result.decisions)
    if "step" not in context.options:
        decisions += [
            not_selected_decision(rule, context.row.type) for rule in rules if rule not in selected
        ]
        decisions += _inactive_rules(tenant_id) if draft is None else []
    return {
        "status": result.status,
        "reason": result.reason,
        "rules": [each["rule"] for each in decisions if each["matched"] and each["rule"]],
        "decisions": decisions,
        "delivery_count": summary.delivery_count,
        "deliveries": summary.deliveries,
        "skipped_count": summary.skipped_count,
        "skipped_recipients": [_describe(row) for row in summary.skipped],
        "unchecked_count": summary.unchecked_count(),
    }


def _event_row(tenant_id: int, event: Mapping[str, Any] | UUID, now: datetime) -> events.EventRow:
    if not isinstance(event, UUID):
        check_ids(tenant_id, [event])
        return build_event_row(tenant_id, Entrance.EVENT, event, now)
    row = events.load([event], options=True).get(event)
    if row is None or row.tenant_id != tenant_id:
        raise NotFound
    return msgspec.structs.replace(row, created_at=now, send_at=None)


def _describe(row: SkippedRow) -> dict[str, Any]:
    names = ("rule", "recipient", "email", "phone", "topic", "reason")
    return {name: getattr(row, name) for name in names} | {"detail": SkipReason(row.reason).label}


def not_selected_decision(rule: Rule, event_type: str) -> dict[str, Any]:
    """The decision of a rule that is for another type or source."""
    if rule.selects(event_type, rule.source):
        return rule_decision(rule.key, "other_source", f"The rule is for the source {rule.source}.")
    return rule_decision(rule.key, "other_type", f"The rule is for the type {rule.event_type}.")


def _inactive_rules(tenant_id: int) -> list[dict[str, Any]]:
    rules = models.Rule.objects.filter(tenant_id=tenant_id, active=False).order_by("pk")
    keys = rules.values_list("key", flat=True)
    return [rule_decision(key, "inactive", "The rule is not active.") for key in keys]
