"""Routes events in batches, tenants in turn.

A batch is one transaction: its events stay locked until their deliveries are stored, so a crash
or a second router changes nothing.
"""

import time
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from itertools import chain, groupby, zip_longest
from uuid import UUID

from django.db import DataError, IntegrityError, InterfaceError, OperationalError, transaction

from channels_app.sender import log_fault
from notifications import doorbell
from notifications.centre import indexing
from notifications.console import rollups
from notifications.content.context import Occasion
from notifications.delivery.queueing import enqueue
from notifications.drains import Drain
from notifications.models import Delivery, Event, Expansion, Notification
from notifications.recipients.people import Directory, inline_rows
from notifications.routing import digests, rests
from notifications.routing.audience import Groups
from notifications.routing.matching import candidates
from notifications.routing.plan import Plan, TooLarge
from notifications.shutdown import stopping
from notifications.sql import dialect, events, people
from notifications.states import EventStatus
from tenants import jsontext
from tenants.profile import profile_of

# A batch ends at whichever of these it reaches first.
MOST_EVENTS = 500
MOST_TENANTS = 100
MOST_BYTES = 32 * 1024 * 1024
MOST_PEOPLE = 2000
MOST_SECONDS = 0.25


class Router(Drain):
    def __init__(self) -> None:
        super().__init__(doorbell.ROUTE)
        self.last_tenant = 0

    def turn(self) -> bool:
        if stopping.is_set():
            return False
        ids: list[UUID] = []
        try:
            with dialect.working() as now:
                taken, more = self._take()
                ids = [event.id for event in taken]
                routed = route(ids, now)
        except (DataError, IntegrityError):
            for event_id in ids:
                route_one(event_id)
            return True
        if routed < len(ids):
            # The next batch starts with whoever this one did not reach.
            self.last_tenant = taken[routed].tenant_id - 1
        if len(ids) == MOST_EVENTS:
            doorbell.recruit(self.queue)
        return more or routed < len(ids)

    def _take(self) -> tuple[list[events.Unrouted], bool]:
        """Lock a fair share of each waiting tenant's events; say whether others may remain."""
        tenants = events.tenants_with_unrouted(self.last_tenant, MOST_TENANTS)
        if self.last_tenant and (room := MOST_TENANTS - len(tenants)):
            tenants += [t for t in events.tenants_with_unrouted(0, room) if t <= self.last_tenant]
        self.last_tenant = tenants[-1] if len(tenants) == MOST_TENANTS else 0
        resting = rests.resting()
        tenants = [tenant_id for tenant_id in tenants if tenant_id not in resting]
        quota = MOST_EVENTS // max(len(tenants), 1)
        found = events.lock_unrouted(dict.fromkeys(tenants, quota))
        shares = [list(share) for _, share in groupby(found, lambda event: event.tenant_id)]
        taken: list[events.Unrouted] = []
        size = 0
        # Dealt round, so that a batch which ends early has served every tenant alike.
        for event in filter(None, chain.from_iterable(zip_longest(*shares))):
            if not taken or size + event.size <= MOST_BYTES:
                taken.append(event)
                size += event.size
        more = self.last_tenant or len(taken) < len(found) or quota in map(len, shares)
        return taken, bool(found and more)


def route_one(event_id: UUID) -> None:
    """Route an event now, unless that is already done."""
    try:
        with dialect.working() as now:
            if events.lock_if_unrouted(event_id):
                route([event_id], now)
    except (DataError, IntegrityError) as error:
        with dialect.writing():
            if events.lock_if_unrouted(event_id):
                dialect.update(Event, [failure(event_id, error)])


def route(ids: list[UUID], now: datetime) -> int:
    """Route as many of these locked events as fit in a batch; answer how many."""
    if not ids:
        return 0
    rows = events.load(ids, options=True)
    failures: dict[UUID, events.Routed] = {}
    plans = _matched([rows[event_id] for event_id in ids], now, failures)
    unstored = (
        (plan.occasion.row.tenant_id, entry)
        for plan in plans
        for found in plan.matches
        for entry in found.audience.unstored
    )
    people.create_or_fill(inline_rows(unstored, now))
    directory = directory_for(plans)
    plans = _expanded(plans, directory, failures)
    dialect.update(Event, [*(plan.verdict() for plan in plans), *failures.values()])
    store(plans, now)
    return len(plans) + len(failures)


def store(plans: list[Plan], now: datetime) -> None:
    deliveries = [row for plan in plans for row in plan.deliveries]
    notifications = [row for plan in plans for row in plan.notifications]
    dialect.insert(Notification, notifications)
    indexing.note_routed(notifications)
    dialect.insert(Delivery, deliveries)
    rollups.add(deliveries)
    deliveries += digests.store([joining for plan in plans for joining in plan.joinings], now)
    if expansions := [expansion for plan in plans for expansion in plan.expansions]:
        Expansion.objects.bulk_create(expansions)
        transaction.on_commit(partial(doorbell.ring, doorbell.EXPAND))
    enqueue((row.lane_id, None if row.ended_at else row.due_at) for row in deliveries)


def directory_for(plans: Iterable[Plan]) -> Directory:
    return Directory(
        (plan.occasion.row.tenant_id, said["id"])
        for plan in plans
        for found in plan.matches
        for said in found.audience.people.values()
        if "id" in said
    )


def _matched(
    rows: list[events.EventRow], now: datetime, failures: dict[UUID, events.Routed]
) -> list[Plan]:
    # Read after the events, so that it is no older than any change made before they were accepted.
    versions = events.versions({row.tenant_id for row in rows})
    groups = Groups()
    plans, named, deadline = [], 0, time.monotonic() + MOST_SECONDS

    def find_matches(plan: Plan) -> None:
        plan.match(candidates(plan.occasion, plan.version), groups)

    for row in rows:
        version = versions[row.tenant_id]
        plan = Plan(Occasion(row, profile_of(row.tenant_id, version)), version, now)
        if _tried(plan, failures, find_matches, plan):
            plans.append(plan)
        named += sum(len(found.audience.people) for found in plan.matches)
        if named >= MOST_PEOPLE or time.monotonic() > deadline:
            break
    return plans


def _expanded(
    plans: list[Plan], directory: Directory, failures: dict[UUID, events.Routed]
) -> list[Plan]:
    expanded, size, seconds = [], 0, 0.0
    for plan in plans:
        if _tried(plan, failures, plan.expand, directory):
            expanded.append(plan)
        size, seconds = size + plan.size, seconds + plan.allowance.spent
        if rests.gives_way(plan) or size > MOST_BYTES or seconds > MOST_SECONDS:
            break
    return expanded


def _tried(
    plan: Plan, failures: dict[UUID, events.Routed], work: Callable[..., None], argument: object
) -> bool:
    """One event's fault fails that event, and not its batch."""
    try:
        work(argument)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        failures[plan.occasion.row.id] = failure(plan.occasion.row.id, error)
        return False
    return True


def failure(event_id: UUID, error: Exception) -> events.Routed:
    if isinstance(error, TooLarge):
        return _failed(event_id, "too_large", str(error))
    log_fault("Routing an event", error, event_id=event_id)
    return _failed(
        event_id, "routing_error", f"Routing failed unexpectedly ({type(error).__name__})."
    )


def _failed(event_id: UUID, reason: str, detail: str) -> events.Routed:
    decision = {"rule": "", "matched": False, "reason": reason, "detail": detail}
    return events.Routed(event_id, EventStatus.FAILED.value, reason, jsontext.dumps([decision]))
