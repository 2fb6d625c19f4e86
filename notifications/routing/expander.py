"""Routing that is done later: large topics chunk by chunk, and digests' scheduled entries.

It has a queue of its own, so a million recipients never stand before a password reset.
"""

from datetime import datetime

from django.db import InterfaceError, OperationalError, transaction

from notifications import doorbell
from notifications.content.context import Occasion
from notifications.delivery.queueing import enqueue
from notifications.drains import Drain
from notifications.models import Event, Expansion
from notifications.routing import digests, rests
from notifications.routing.matching import Match
from notifications.routing.plan import Plan
from notifications.routing.router import directory_for, failure, store
from notifications.routing.rules import Rule
from notifications.shutdown import stopping
from notifications.sql import dialect, events, people, timing
from notifications.states import EventStatus
from tenants import jsontext
from tenants.profile import profile_of

CHUNK = 1000


class Expander(Drain):
    def __init__(self) -> None:
        super().__init__(doorbell.EXPAND)
        self.last_tenant = 0

    def turn(self) -> bool:
        return not stopping.is_set() and any([_join_due(), self._expand_next()])

    def _expand_next(self) -> bool:
        """One chunk: tenants in turn; of a tenant's, the most urgent that has waited longest."""
        with dialect.working() as now:
            free = Expansion.objects.select_for_update(skip_locked=True)
            free = free.exclude(tenant_id__in=rests.resting()).order_by(
                "tenant_id", "priority", "turn_at"
            )
            expansion = free.filter(tenant_id__gt=self.last_tenant).first() or free.first()
            if expansion:
                self.last_tenant = expansion.tenant_id
                _advance(expansion, now)
        return expansion is not None


def _join_due() -> bool:
    with dialect.working() as now:
        entries = timing.lock_unjoined(now, CHUNK)
        enqueue((row.lane_id, row.due_at) for row in digests.join(entries))
    return len(entries) == CHUNK


def _advance(expansion: Expansion, now: datetime) -> None:
    # Locked, so that a cancel either comes first or sees this chunk's deliveries.
    live = Event.objects.filter(pk=expansion.event_id, status=EventStatus.ROUTED, erased=False)
    if live.select_for_update().values_list("pk").first() and _tried(expansion, now):
        expansion.turn_at = now
        expansion.save(update_fields=["after", "turn_at"])
    else:
        expansion.delete()


def _tried(expansion: Expansion, now: datetime) -> bool:
    try:
        with transaction.atomic():
            return _expand(expansion, now)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        dialect.update(Event, [failure(expansion.event_id, error)])
        return False


def _expand(expansion: Expansion, now: datetime) -> bool:
    """Answers whether recipients may remain."""
    tenant_id = expansion.tenant_id
    version = events.versions([tenant_id])[tenant_id]
    event = events.load([expansion.event_id], options=True)[expansion.event_id]
    subscribers = people.subscribers(expansion.topics, expansion.after, CHUNK)
    found, skip = Match(Rule(**expansion.rule)), set(expansion.skip)
    for subscriber in subscribers:
        expansion.after = subscriber.id
        if subscriber.key and subscriber.key not in skip:
            found.audience.add(subscriber.key)
    plan = Plan(Occasion(event, profile_of(tenant_id, version)), version, now, [found])
    plan.expand(directory_for([plan]))
    rests.gives_way(plan)
    if found.detail and found.reason in ("", "condition_error"):
        _note_failure(event, found)
    store([plan], now)
    return len(subscribers) == CHUNK


def _note_failure(event: events.EventRow, found: Match) -> None:
    """The rule's decision says why its condition could not be asked of some recipients."""
    decisions = [
        made | {"detail": found.detail} if made["rule"] == found.rule.key else made
        for made in jsontext.loads(event.decisions)
    ]
    dialect.update(
        Event, [events.Routed(event.id, event.status, event.reason, jsontext.dumps(decisions))]
    )
