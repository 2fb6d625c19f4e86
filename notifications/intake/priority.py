"""Decides at intake how soon an event is routed, since a rule may set the event's priority."""

from collections.abc import Sequence

from notifications.content.context import EventContext
from notifications.content.liquid import LiquidError, TimeBudget, compile_condition
from notifications.rules.catalogue import Rule, rules_for
from notifications.sql.events import EventRow
from notifications.states import Priority, RoutingPriority
from tenants.profile import profile_of

# The processor time that a request may spend on conditions. Routing evaluates them again in full.
SECONDS_PER_REQUEST = 0.005
SECONDS_PER_EVENT = 0.0001


def apply_rules(rows: Sequence[EventRow], version: int) -> None:
    """Gives events that have no priority of their own the highest among their rules'."""
    budget = TimeBudget(SECONDS_PER_REQUEST + SECONDS_PER_EVENT * len(rows))
    for row in rows:
        rules = rules_for(row.tenant_id, version, row.type, row.source)
        if any(rule.priority is not None for rule in rules):
            event = EventContext(row, profile_of(row.tenant_id, version))
            found = [each for rule in rules if (each := _priority(rule, event, budget)) is not None]
            row.routing_priority = int(min(found, default=RoutingPriority.NORMAL))


def _priority(rule: Rule, event: EventContext, budget: TimeBudget) -> RoutingPriority | None:
    """Returns None for an urgent rule whose condition does not hold."""
    if rule.priority != Priority.URGENT or not rule.condition:
        return RoutingPriority.of(Priority.NORMAL if rule.priority is None else rule.priority)
    if budget.is_spent:
        return RoutingPriority.MAYBE_URGENT
    try:
        with budget:
            condition = compile_condition(rule.condition)
            if condition.mentions_recipient:
                return RoutingPriority.MAYBE_URGENT
            return RoutingPriority.URGENT if condition.is_met(event.variables()) else None
    except LiquidError:
        return RoutingPriority.MAYBE_URGENT if budget.is_spent else None
