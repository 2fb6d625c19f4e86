"""Routes stored events in batches, serving tenants round robin.

A batch is one transaction. Its events stay locked until their deliveries are stored, so neither a
crash nor a second router can lose or repeat one.
"""

import time
from collections.abc import Iterable
from datetime import datetime
from functools import partial
from itertools import chain, groupby, zip_longest
from uuid import UUID

from django.db import DataError, IntegrityError, InterfaceError, OperationalError, transaction

from notifications.content.context import EventContext
from notifications.delivery.actions.changes import RESUMED_RULES
from notifications.delivery.endings import StatusChange, report_changes
from notifications.models import Delivery, Event, Expansion, Notification, SkippedRecipient
from notifications.models.notifications import SkipReason
from notifications.queue import wakeup
from notifications.queue.drains import Drain
from notifications.queue.enqueue import enqueue
from notifications.queue.shutdown import stopping
from notifications.recipients.people import RecipientDirectory, inline_rows
from notifications.recipients.skips import skip_unrouted
from notifications.routing import digests, slow_tenants
from notifications.routing.audience import LookupCache
from notifications.routing.decisions import failed_result
from notifications.routing.matching import candidate_rules
from notifications.routing.plan import MAX_CHUNK_BYTES, Plan
from notifications.search import indexing
from notifications.sql import dialect, events, people
from tenants import jsontext
from tenants.profile import profile_of

# A batch ends at whichever of these it reaches first, or once it has planned MAX_CHUNK_BYTES.
MAX_EVENTS = 500
MAX_TENANTS = 100
MAX_BYTES = 32 * 1024 * 1024
MAX_PEOPLE = 2000
MAX_SECONDS = 0.25

Failures = list[events.RoutingResult]


class Router(Drain):
    def __init__(self) -> None:
        super().__init__(wakeup.ROUTE)
        self.last_tenant = 0

    def run_once(self) -> bool:
        if stopping.is_set():
            return False
        ids: list[UUID] = []
        try:
            with dialect.queue_transaction() as now:
                batch, has_more = self._lock_batch()
                ids = [event.id for event in batch]
                routed = route(ids, now)
        except (DataError, IntegrityError):
            # The database refused one event's rows, so find out which.
            for event_id in ids:
                route_one(event_id)
            return True
        if routed < len(ids):
            # The next batch starts with the first tenant that this one did not reach.
            self.last_tenant = batch[routed].tenant_id - 1
        if len(ids) == MAX_EVENTS:
            wakeup.wake_another_process(self.queue)
        return has_more or routed < len(ids)

    def _lock_batch(self) -> tuple[list[events.UnroutedEvent], bool]:
        """Lock an equal share of each tenant's events. Also returns whether more may remain."""
        tenants = events.tenants_with_unrouted(self.last_tenant, MAX_TENANTS)
        if self.last_tenant and (left := MAX_TENANTS - len(tenants)):
            tenants += [t for t in events.tenants_with_unrouted(0, left) if t <= self.last_tenant]
        self.last_tenant = tenants[-1] if len(tenants) == MAX_TENANTS else 0
        paused = slow_tenants.paused()
        tenants = [tenant_id for tenant_id in tenants if tenant_id not in paused]
        quota = MAX_EVENTS // max(len(tenants), 1)
        locked = events.lock_unrouted(dict.fromkeys(tenants, quota))
        shares = [list(share) for _, share in groupby(locked, lambda event: event.tenant_id)]
        batch: list[events.UnroutedEvent] = []
        size = 0
        # Interleave the tenants, so that a batch which ends early has served them equally.
        for event in filter(None, chain.from_iterable(zip_longest(*shares))):
            if not batch or size + event.size <= MAX_BYTES:
                batch.append(event)
                size += event.size
        has_more = self.last_tenant or len(batch) < len(locked) or quota in map(len, shares)
        return batch, bool(locked and has_more)


def route_one(event_id: UUID) -> None:
    """Route an event now, unless that is already done."""
    try:
        with dialect.queue_transaction() as now:
            if events.lock_if_unrouted(event_id):
                route([event_id], now)
    except (DataError, IntegrityError) as error:
        with dialect.write_transaction():
            if events.lock_if_unrouted(event_id):
                dialect.update(Event, [failed_result(event_id, error)])
                skip_unrouted([event_id], SkipReason.ROUTING_FAILED)


def route(ids: list[UUID], now: datetime) -> int:
    """Route as many of these locked events as fit in a batch, and return how many."""
    if not ids:
        return 0
    rows = events.load(ids, options=True)
    failures: Failures = []
    plans = _match_all([rows[event_id] for event_id in ids], now, failures)
    unstored = (
        (plan.event.row.tenant_id, entry)
        for plan in plans
        for match in plan.matches
        for entry in match.audience.unstored
    )
    people.create_or_fill(inline_rows(unstored, now))
    plans = _build_all(plans, directory_for(plans), failures)
    dialect.update(Event, [*(plan.result() for plan in plans), *failures])
    skip_unrouted([each.id for each in failures], SkipReason.ROUTING_FAILED)
    store(plans, now)
    return len(plans) + len(failures)


def store(plans: list[Plan], now: datetime) -> None:
    """Insert the planned rows, and wake the workers that they are for."""
    for plan in plans:
        if RESUMED_RULES in plan.event.options:
            _drop_already_notified(plan)
    deliveries = [row for plan in plans for row in plan.deliveries]
    notifications = [row for plan in plans for row in plan.notifications]
    dialect.insert(Notification, notifications)
    indexing.queue_routed(notifications)
    dialect.insert(Delivery, deliveries)
    dialect.insert(SkippedRecipient, [row for plan in plans for row in plan.skipped])
    ended = [(row, plan.version) for plan in plans for row in plan.deliveries if row.ended_at]
    report_changes([StatusChange(row, row, version) for row, version in ended])
    deliveries += digests.store([entry for plan in plans for entry in plan.digest_entries], now)
    if expansions := [expansion for plan in plans for expansion in plan.expansions]:
        Expansion.objects.bulk_create(expansions)
        transaction.on_commit(partial(wakeup.wake_workers, wakeup.EXPAND))
    enqueue((row.lane_id, None if row.ended_at else row.due_at) for row in deliveries)


def _drop_already_notified(plan: Plan) -> None:
    """Leave out the notifications that a replayed event made before its routing failed."""
    planned = {(row.rule, row.audience): row.id for row in plan.notifications}
    stored = Notification.objects.filter(
        event=plan.event.row.id,
        rule__in={rule for rule, _ in planned},
        audience__in={audience for _, audience in planned},
    )
    repeats = {planned.get(key) for key in stored.values_list("rule", "audience")}
    plan.notifications = [row for row in plan.notifications if row.id not in repeats]
    plan.deliveries = [row for row in plan.deliveries if row.notification_id not in repeats]
    plan.digest_entries = [e for e in plan.digest_entries if e.draft.notification_id not in repeats]


def directory_for(plans: Iterable[Plan]) -> RecipientDirectory:
    return RecipientDirectory(
        (plan.event.row.tenant_id, key)
        for plan in plans
        for match in plan.matches
        for key in match.audience.recipient_ids()
    )


def _match_all(rows: list[events.EventRow], now: datetime, failures: Failures) -> list[Plan]:
    # Read after the events, so that every change made before they were accepted applies to them.
    versions = events.tenant_versions({row.tenant_id for row in rows})
    lookups = LookupCache()
    plans, people_count, deadline = [], 0, time.monotonic() + MAX_SECONDS
    for row in rows:
        version = versions[row.tenant_id]
        plan = Plan(EventContext(row, profile_of(row.tenant_id, version)), version, now)
        try:
            plan.match(candidate_rules(plan.event, version), lookups)
            plans.append(plan)
        except Exception as error:
            failures.append(failure_of(row, error))
        people_count += sum(len(match.audience.people) for match in plan.matches)
        if people_count >= MAX_PEOPLE or time.monotonic() > deadline:
            break
    return plans


def _build_all(plans: list[Plan], directory: RecipientDirectory, failures: Failures) -> list[Plan]:
    built, size, seconds = [], 0, 0.0
    for plan in plans:
        try:
            plan.build_rows(directory)
            built.append(plan)
        except Exception as error:
            failures.append(failure_of(plan.event.row, error))
        size, seconds = size + plan.size, seconds + plan.time_budget.spent
        if slow_tenants.pause_if_slow(plan) or size >= MAX_CHUNK_BYTES or seconds > MAX_SECONDS:
            break
    return built


def failure_of(event: events.EventRow, error: Exception) -> events.RoutingResult:
    """An error fails that one event, and not its batch. A database outage is raised again."""
    if isinstance(error, OperationalError | InterfaceError):
        raise error
    return failed_result(event.id, error, jsontext.loads(event.decisions))
