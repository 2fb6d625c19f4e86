"""What routing records on an event: each rule's decision, and the status that they add up to."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from channels_app.transport.sender import log_exception
from notifications.sql.events import RoutingResult
from notifications.states import EventStatus
from tenants import jsontext

Decision = dict[str, Any]

NO_RECIPIENTS = "no_recipients"
TOPIC_DELETED = "topic_deleted"
# The reasons for which a rule does not match.
REJECTIONS = ("sensitive", "condition_false", "condition_error")
DETAILS = {
    "sensitive": "A sensitive event matches only rules that name its type exactly.",
    "condition_false": "The condition does not hold.",
    NO_RECIPIENTS: "There is nobody to notify.",
    TOPIC_DELETED: "A topic was deleted before all of its recipients were notified.",
}


class TooLarge(Exception):
    pass


def rule_decision(rule: str, reason: str, detail: str, matched: bool = False) -> Decision:
    """One entry of an event's stored `decisions`."""
    return {"rule": rule, "matched": matched, "reason": reason, "detail": detail}


def routing_result(event_id: UUID, decisions: Sequence[Decision], has_work: bool) -> RoutingResult:
    reasons = [decision["reason"] for decision in decisions if decision["matched"]]
    if not reasons:
        status, reason = EventStatus.UNMATCHED, "no_rule"
    elif TOPIC_DELETED in reasons:
        status, reason = EventStatus.ROUTED, TOPIC_DELETED
    else:
        status, reason = EventStatus.ROUTED, "" if has_work else reasons[0]
    # A direct send has no rule, so its decision is kept only if it explains something.
    kept = [decision for decision in decisions if decision["rule"] or decision["detail"]]
    return RoutingResult(event_id, status.value, reason, jsontext.dumps(kept))


def failed_result(
    event_id: UUID, error: Exception, earlier: Iterable[Decision] = ()
) -> RoutingResult:
    """`earlier` holds the decisions of an event that was routed in part, which a replay needs."""
    if isinstance(error, TooLarge):
        reason, detail = "too_large", str(error)
    else:
        log_exception("Routing an event", error, event_id=event_id)
        reason, detail = "routing_error", f"Routing failed unexpectedly ({type(error).__name__})."
    decisions = jsontext.dumps([rule_decision("", reason, detail), *earlier])
    return RoutingResult(event_id, EventStatus.FAILED.value, reason, decisions)
