"""Routes large audiences a chunk at a time, and adds scheduled entries to their digests.

It has its own queue, so that a topic of a million recipients does not delay a password reset.
"""

from datetime import datetime

from django.db import transaction

from notifications.content.context import EventContext
from notifications.models import Event, Expansion, SkippedRecipient, Topic
from notifications.models.notifications import SkipReason
from notifications.queue import wakeup
from notifications.queue.drains import Drain
from notifications.queue.enqueue import enqueue
from notifications.queue.shutdown import stopping
from notifications.routing import digests, slow_tenants
from notifications.routing.decisions import TOPIC_DELETED, routing_result
from notifications.routing.matching import resume_match
from notifications.routing.plan import Plan
from notifications.routing.router import directory_for, failure_of, store
from notifications.routing.unreached import rest_of
from notifications.sql import dialect, events, timing
from notifications.states import EventStatus
from tenants import jsontext
from tenants.profile import profile_of

MAX_DIGEST_ENTRIES = 1000
SKIP_REASONS: dict[str, str] = {
    EventStatus.CANCELLED: SkipReason.CANCELLED,
    EventStatus.FAILED: SkipReason.ROUTING_FAILED,
}


class Expander(Drain):
    def __init__(self) -> None:
        super().__init__(wakeup.EXPAND)
        self.last_tenant = 0

    def run_once(self) -> bool:
        return not stopping.is_set() and any([_join_due_entries(), self._expand_next()])

    def _expand_next(self) -> bool:
        """Route one chunk for the next tenant, from its most urgent and longest waiting event."""
        with dialect.queue_transaction() as now:
            free = Expansion.objects.select_for_update(skip_locked=True)
            free = free.exclude(tenant_id__in=slow_tenants.paused())
            free = free.order_by("tenant_id", "priority", "turn_at")
            expansion = free.filter(tenant_id__gt=self.last_tenant).first() or free.first()
            if expansion:
                self.last_tenant = expansion.tenant_id
                _advance(expansion, now)
        return expansion is not None


def _join_due_entries() -> bool:
    with dialect.queue_transaction() as now:
        due = digests.due_entries(now).order_by("joins_at", "id")
        entries = dialect.lock_rows(timing.DigestEntryRow, due, MAX_DIGEST_ENTRIES)
        enqueue((row.lane_id, row.due_at) for row in digests.join(entries))
    return len(entries) == MAX_DIGEST_ENTRIES


def _advance(expansion: Expansion, now: datetime) -> None:
    # The plan stores it again if a chunk remains after this one.
    expansion.delete()
    # Locked, so that a cancel either comes first or sees this chunk's deliveries.
    locked = Event.objects.filter(pk=expansion.event_id, erased=False).select_for_update()
    if (status := locked.values_list("status", flat=True).first()) != EventStatus.ROUTED:
        _skip_rest(expansion, status)
        return
    event = events.load([expansion.event_id], options=True)[expansion.event_id]
    version = events.tenant_versions([event.tenant_id])[event.tenant_id]
    plan = Plan(EventContext(event, profile_of(event.tenant_id, version)), version, now)
    results: list[events.RoutingResult] = []
    try:
        with transaction.atomic():
            plan.matches = [resume_match(expansion)]
            plan.build_rows(directory_for([plan]))
            store([plan], now)
            if expansion.topics and not plan.matches[0].audience.rest:
                results.append(_final_result(plan, expansion))
    except Exception as error:
        results.append(failure_of(event, error))
    slow_tenants.pause_if_slow(plan)
    dialect.update(Event, results)
    for result in results:
        _skip_rest(expansion, result.status)


def _skip_rest(expansion: Expansion, event_status: str | None) -> None:
    """Record who is left out, if the event has stopped."""
    if event_status in SKIP_REASONS:
        dialect.insert(SkippedRecipient, rest_of(expansion, SKIP_REASONS[event_status]))


def _final_result(plan: Plan, expansion: Expansion) -> events.RoutingResult:
    """The event's result, with the decision of a rule whose last chunk has been routed."""
    (match,), event = plan.matches, Event(pk=expansion.event_id)
    # A topic in use cannot be deleted, but an event may arrive while the deletion is under way.
    if Topic.objects.filter(pk__in=expansion.topics).count() < len(set(expansion.topics)):
        match.reason = TOPIC_DELETED
    decisions = {each["rule"]: each for each in jsontext.loads(plan.event.row.decisions)}
    if (final := match.decision(plan.event))["detail"] or match.rule.key not in decisions:
        decisions[match.rule.key] = final
    has_work = event.notifications.exists() or event.expansions.exists()
    return routing_result(event.pk, list(decisions.values()), has_work)
