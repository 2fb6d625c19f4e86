"""What an event would lead to, by the plan of a real run. Nothing is stored or sent."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db import transaction
from rest_framework.exceptions import NotFound

from notifications import models
from notifications.content.context import Occasion
from notifications.intake.accept import event_row
from notifications.recipients.people import Directory, inline_rows
from notifications.routing.audience import Groups
from notifications.routing.forecast import forecast
from notifications.routing.matching import candidates
from notifications.routing.plan import Plan
from notifications.routing.router import directory_for
from notifications.routing.rules import Rule, rules_of
from notifications.sql import dialect, events, people
from notifications.states import Entrance
from tenants import jsontext
from tenants.profile import profile_of

MOST_SHOWN = 100


def preview(
    tenant_id: int, event: Mapping[str, Any] | UUID, draft: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """`event` is EventSerializer's validated data, or a stored event's id, taken as new.

    `draft` is RuleSerializer's validated data, which is tried instead of the tenant's rules.
    """
    version, now = events.versions([tenant_id])[tenant_id], datetime.now(UTC)
    occasion = Occasion(_row(tenant_id, event, now), profile_of(tenant_id, version))
    if draft is None:
        rules, chosen = rules_of(tenant_id, version), candidates(occasion, version)
    else:
        rules = [Rule(**{name: draft[name] for name in Rule.__slots__ if name in draft})]
        chosen = [rule for rule in rules if rule.selects(occasion.row.type, occasion.row.source)]
    plan = Plan(occasion, version, now)
    plan.match(chosen, Groups())
    directory = _directory(plan)
    plan.expand(directory)
    rows = [*plan.deliveries, *(joining.draft for joining in plan.joinings)]
    for found in plan.matches:
        if topics := found.audience.large_topics:
            count = (
                models.Subscription.objects.filter(topic__in=topics)
                .values("recipient")
                .distinct()
                .count()
            )
            found.audience.note(
                f"It also reaches its topics' {count:,} recipients, who are not listed."
            )
    verdict = plan.verdict()
    decisions = jsontext.loads(verdict.decisions)
    if "step" not in occasion.options:
        decisions += [passed_over(rule, occasion.row.type) for rule in rules if rule not in chosen]
        decisions += _inactive(tenant_id) if draft is None else []
    return {
        "status": verdict.status,
        "reason": verdict.reason,
        "rules": [made["rule"] for made in decisions if made["matched"] and made["rule"]],
        "decisions": decisions,
        "delivery_count": len(rows),
        "deliveries": forecast(plan, rows[:MOST_SHOWN], directory),
    }


def _row(tenant_id: int, event: Mapping[str, Any] | UUID, now: datetime) -> events.EventRow:
    if not isinstance(event, UUID):
        return event_row(tenant_id, Entrance.EVENT, event, now)
    row = events.load([event], options=True).get(event)
    if row is None or row.tenant_id != tenant_id:
        raise NotFound
    return msgspec.structs.replace(row, created_at=now, send_at=None)


def _directory(plan: Plan) -> Directory:
    """The recipients as they would be once intake and routing had stored the inline ones."""
    entries = [*plan.occasion.options.get("to", ())]
    entries += [entry for found in plan.matches for entry in found.audience.unstored]
    inline = inline_rows(((plan.occasion.row.tenant_id, entry) for entry in entries), plan.now)
    if not inline:
        return directory_for([plan])
    with dialect.writing():
        people.create_or_fill(inline)
        directory = directory_for([plan])
        transaction.set_rollback(True)
    return directory


def _refusal(key: str, reason: str, detail: str) -> dict[str, Any]:
    return {"rule": key, "matched": False, "reason": reason, "detail": detail}


def passed_over(rule: Rule, event_type: str) -> dict[str, Any]:
    if rule.selects(event_type, rule.source):
        return _refusal(rule.key, "other_source", f"The rule is for the source {rule.source}.")
    return _refusal(rule.key, "other_type", f"The rule is for the type {rule.event_type}.")


def _inactive(tenant_id: int) -> list[dict[str, Any]]:
    rules = models.Rule.objects.filter(tenant_id=tenant_id, active=False).order_by("pk")
    keys = rules.values_list("key", flat=True)
    return [_refusal(key, "inactive", "The rule is not active.") for key in keys]
