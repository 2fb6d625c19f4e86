"""Reads what has become of the steps that come before a step with `unless`."""

from collections.abc import Sequence
from typing import TypeVar
from uuid import UUID

from notifications.models import Expansion, Notification
from notifications.rules.catalogue import Rule
from notifications.rules.steps import Step, parse_step
from notifications.sql import timing
from notifications.sql.timing import StepDelivery, StepState
from notifications.states import Status

S = TypeVar("S", bound=StepState)

STATUSES = {"delivered": (Status.DELIVERED,), "sent": (Status.SENT, Status.DELIVERED)}


def is_expanding(step: Step, event_id: UUID) -> bool:
    """Whether a webhook or chat step follows a step to people who have yet to be routed."""
    if step.is_personal or not step.mixed:
        return False
    stored = Expansion.objects.filter(event=event_id).values_list("rule", flat=True)
    rules = [Rule.from_dict(rule) for rule in stored if rule["key"] == step.rule]
    return any(s.is_personal and s.index < step.index for rule in rules for s in rule.steps)


def states(step: Step, event_id: UUID, notification_id: UUID) -> Sequence[StepState]:
    """A rule has one notification for each person, and one for its webhook and chat steps."""
    if not step.mixed:
        return deliveries(step, event_id, [notification_id])
    if not step.is_personal:
        return _before(step, timing.rule_step_states(event_id, step.rule))
    shared = Notification.objects.filter(event=event_id, rule=step.rule, audience="")
    return deliveries(step, event_id, [notification_id, *shared.values_list("pk", flat=True)])


def deliveries(step: Step, event_id: UUID, notification_ids: list[UUID]) -> list[StepDelivery]:
    return _before(step, timing.step_deliveries(event_id, notification_ids))


def unless_holds(step: Step, earlier: Sequence[StepState]) -> bool:
    if step.unless == "read":
        return any(row.read_at for row in earlier)
    return any(row.status in STATUSES[step.unless] for row in earlier)


def step_index(row: StepState) -> int:
    return parse_step(row.step).index if row.entry_step is None else row.entry_step


def _before(step: Step, rows: list[S]) -> list[S]:
    # The event that opened a digest is only in it as long as it has an entry.
    rows = [row for row in rows if row.entry_step is not None or not parse_step(row.step).digest]
    return sorted((row for row in rows if step_index(row) < step.index), key=step_index)
