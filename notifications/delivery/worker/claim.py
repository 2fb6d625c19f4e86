"""Claims deliveries: picks due lanes round robin, then leases the rows that can start now."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby

from django.conf import settings

from channels_app.configs import Config, TenantConfigs, configs_of
from notifications.delivery.lanes import config_limits, daily_caps, probes, routes
from notifications.delivery.lanes.holds import stored_hold
from notifications.delivery.lanes.rate_limit import SlidingWindow
from notifications.delivery.worker.capacity import WorkerCapacity
from notifications.models.lanes import LONG_AGO, HoldReason, lane_key
from notifications.sql import deliveries, dialect, lanes
from notifications.sql.daily_caps import DailyCountRow, save_counts
from notifications.sql.deliveries import ClaimedDelivery

MAX_LANES = 50
MAX_ROWS = 500
# How long a route waits when the config has no slot left for its probe.
ROUTE_RETRY_INTERVAL = timedelta(seconds=1)


@dataclass(slots=True, eq=False)
class LaneBatch:
    """The rows that one claim takes from one lane."""

    lane: lanes.DueLane
    configs: TenantConfigs
    # None on a channel that needs no config, or if the lane's config is gone.
    config: Config | None
    # How many sends it may start at once.
    quota: int = 0
    rows: list[ClaimedDelivery] = field(default_factory=list)
    # The circuit breaker is half open, and this batch's row tests the provider.
    is_probe: bool = False
    # The breaker is open, but lets new messages pass.
    only_first_attempts: bool = False
    # The lane is held, and has no due delivery that may pass the hold.
    is_blocked: bool = False
    # The lane is held, so these rows only move to the lane of this other config.
    fail_over_to: Config | None = None
    # The other configs of the same scope that are not paused and whose breakers are not open.
    available_siblings: list[Config] = field(default_factory=list)
    # The config's limits left no send for this lane, so it keeps its place in the round robin.
    is_crowded_out: bool = False
    # The window that these rows are counted in, if the config has a rate limit.
    window: SlidingWindow | None = None
    # The rate limit has only its reserve left.
    only_urgent: bool = False
    # Today's count that these rows are added to, if the channel has a daily cap.
    daily_count: DailyCountRow | None = None

    @property
    def row_order(self) -> str:
        if self.fail_over_to:
            is_return = self.fail_over_to is self.config
            return deliveries.BY_PRIORITY if is_return else deliveries.ONLY_UNPINNED
        if self.only_first_attempts:
            return deliveries.FIRST_ATTEMPTS
        if self.only_urgent or (self.daily_count and self.daily_count.only_urgent):
            return deliveries.ONLY_URGENT
        if self.is_probe:
            # A run of bad messages may be at either end of the queue, so probes alternate.
            return deliveries.OLDEST_PROBE if self.lane.failures % 2 else deliveries.NEWEST_PROBE
        return deliveries.BY_PRIORITY

    def take(self, priority: int) -> bool:
        """Count a send against the rate limit and the daily cap, if both have room for it."""
        if self.window and not self.window.allows(priority):
            return False
        if self.daily_count and not self.daily_count.take(priority):
            return False
        if self.window:
            self.window.take()
        return True


@dataclass(frozen=True, slots=True)
class Claim:
    lane_batches: list[LaneBatch]
    now: datetime
    # Seconds until a lane is next due; None if none will be.
    wait: float | None
    # Configs that could not serve all their lanes, in a claim that had no room for more lanes.
    crowded_configs: frozenset[int]


def claim_all_due(channel: str, capacity: WorkerCapacity) -> Iterator[Claim]:
    """Claim once, and then again without any crowded config.

    Lanes that wait for a shared config stay first in the round robin. They could fill every claim,
    and the lanes of other configs would never be served.
    """
    skip: frozenset[int] = frozenset()
    while True:
        yield (latest := claim(channel, capacity, skip))
        if not latest.crowded_configs:
            return
        skip |= latest.crowded_configs


def claim(channel: str, capacity: WorkerCapacity, skip: frozenset[int] = frozenset()) -> Claim:
    with dialect.queue_transaction() as now:
        batches = [_new_batch(lane) for lane in lanes.lock_due(channel, now, MAX_LANES, skip)]
        free_slots: dict[int, int] = {}
        if batches:
            max_rows = MAX_ROWS // len(batches)
            _set_quotas(batches, now, max_rows)
            free_slots = config_limits.apply(batches, now)
            counts = daily_caps.apply(channel, batches, now)
            _lease_rows(batches, now, capacity, max_rows)
            save_counts(counts)
            config_limits.save_windows(batches, now)
            for batch in batches:
                _update_lane(batch, now)
            lanes.save([batch.lane.state() for batch in batches])
            if blocked := [batch.lane.key for batch in batches if batch.is_blocked]:
                lanes.postpone_rechecks(blocked, now)
        with_rows = [batch for batch in batches if batch.rows]
        has_more_lanes = len(batches) == MAX_LANES
        if (has_more_lanes and with_rows) or any(batch.fail_over_to for batch in with_rows):
            due_at: datetime | None = now
        else:
            # A full config needs no polling: the worker that frees a slot claims again.
            full = {key for key, free in free_slots.items() if free <= _slots_taken(batches, key)}
            due_at = lanes.next_due_at(channel, now, skip | full)
    crowded = (b.config.id for b in batches if b.config and b.is_crowded_out)
    wait = (due_at - now).total_seconds() if due_at else None
    return Claim(with_rows, now, wait, frozenset(crowded if has_more_lanes else ()))


def _slots_taken(batches: list[LaneBatch], config_id: int) -> int:
    return sum(row.holds_slot for b in batches if b.lane.config_id == config_id for row in b.rows)


def _new_batch(lane: lanes.DueLane) -> LaneBatch:
    configs = configs_of(lane.tenant_id, lane.tenant_version)
    config = configs.by_id.get(lane.config_id or 0)
    if lane.version != lane.tenant_version:
        lane.version, lane.limited_until = lane.tenant_version, LONG_AGO
        # A wait that the provider asked for lasts as long as its config is in use.
        if lane.breaker_reason != HoldReason.THROTTLED or not config:
            lane.held_until = LONG_AGO
    return LaneBatch(lane, configs, config)


def _set_quotas(batches: list[LaneBatch], now: datetime, max_rows: int) -> None:
    """Decide for each lane whether it sends, probes, fails over or waits."""
    for batch, healthy in find_siblings(batches, now).items():
        _set_quota(batch, healthy, now, max_rows)


def find_siblings(batches: list[LaneBatch], now: datetime) -> dict[LaneBatch, list[Config]]:
    """Fill in each batch's `available_siblings`, and return those whose breakers are closed."""
    siblings = {batch: batch.configs.siblings(batch.config) for batch in batches if batch.config}
    keys = {
        (batch, other): lane_key(batch.lane.tenant_id, other.channel, other.id)
        for batch, others in siblings.items()
        for other in others
    }
    states = lanes.states(keys.values()) if keys else {}
    healthy: dict[LaneBatch, list[Config]] = {batch: [] for batch in batches}
    for batch in batches:
        lane, others = batch.lane, siblings.get(batch, ())
        for other in others:
            state = states.get(keys[batch, other])
            hold = stored_hold(state, lane.version, now) if state and state.breaker_reason else None
            has_route_held = state and routes.is_held(state, lane.route)
            if not (other.paused or has_route_held or (hold and hold.blocks_sending)):
                batch.available_siblings.append(other)
                healthy[batch] += [] if hold else [other]
        lane.may_fail_over = lane.may_fail_over and bool(others)
    return healthy


def _set_quota(batch: LaneBatch, healthy: list[Config], now: datetime, max_rows: int) -> None:
    lane, config = batch.lane, batch.config
    hold = stored_hold(lane, lane.version, now)
    free_slots = min(config.max_in_flight - lane.in_flight, max_rows) if config else max_rows
    if not hold or not hold.blocks_sending:
        if config and lane.route and not hold:
            # The route works again, so its deliveries return to the config's main lane.
            batch.fail_over_to, batch.quota = config, max_rows
        else:
            batch.is_probe = bool(config and hold)
            batch.quota = min(free_slots, 1) if batch.is_probe else free_slots
    elif lane.may_fail_over and batch.available_siblings:
        # A config whose breaker is half open gets only one row, as its probe.
        batch.fail_over_to = (healthy or batch.available_siblings)[0]
        batch.quota = max_rows if healthy else 1
    elif probes.allows_first_attempts(lane):
        batch.only_first_attempts = True
        batch.quota = min(free_slots, probes.first_attempt_quota(lane, now))
    elif hold.reason == HoldReason.RATE_LIMITED and config and config.rate_limit and not lane.route:
        batch.only_urgent, batch.quota = True, free_slots
    else:
        batch.is_blocked = True


def _lease_rows(
    batches: list[LaneBatch], now: datetime, capacity: WorkerCapacity, max_rows: int
) -> None:
    by_key = {batch.lane.key: batch for batch in batches if batch.quota > 0}
    wanted = {key: _rows_wanted(batch, capacity, max_rows) for key, batch in by_key.items()}
    token, leased = secrets.randbits(62), []
    orders = {key: batch.row_order for key, batch in by_key.items() if wanted[key] > 0}
    for order in set(orders.values()):
        limits = {key: wanted[key] for key in orders if orders[key] == order}
        due_rows = deliveries.lock_due(limits, now, order)
        for key in limits.keys() - {row.lane_id for row in due_rows}:
            by_key[key].is_blocked = by_key[key].only_first_attempts or by_key[key].only_urgent
        for key, rows in groupby(due_rows, lambda row: row.lane_id):
            batch = by_key[key]
            for row in rows:
                has_slot = len(batch.rows) < batch.quota
                # A last attempt is not prefetched, because a crash would fail it without a send.
                if not has_slot and _is_last_attempt(row, batch.config):
                    break
                if capacity.fits(row) and batch.take(row.priority):
                    row.claim, row.holds_slot = token, has_slot
                    capacity.take(row)
                    batch.rows.append(row)
            leased += batch.rows
    if leased:
        deliveries.lease(leased, token, now + timedelta(seconds=settings.TIDINGS_LEASE_SECONDS))


def _is_last_attempt(row: ClaimedDelivery, config: Config | None) -> bool:
    return bool(config and row.spent + 1 >= config.retry.max_attempts)


def _rows_wanted(batch: LaneBatch, capacity: WorkerCapacity, max_rows: int) -> int:
    config, rows_per_slot = batch.config, 1
    if config and not (config.rate_limit or batch.lane.breaker_reason):
        slots, rows_per_slot = capacity.slots_and_prefetch(batch.lane.key, config.max_in_flight)
        batch.quota = max(min(batch.quota, slots), 0)
    return min(batch.quota * rows_per_slot, max_rows, capacity.rows_for(batch.lane.tenant_id))


def _update_lane(batch: LaneBatch, now: datetime) -> None:
    """Count the claimed rows against the lane's slots, and move a served lane to the back."""
    lane = batch.lane
    lane.in_flight += min(len(batch.rows), batch.quota)
    if not (batch.is_crowded_out or (batch.only_urgent and not batch.rows)):
        lane.turn_at = now
    if batch.rows and (batch.is_probe or batch.only_first_attempts):
        lane.probed_at = now
    if batch.is_probe and batch.rows:
        # The probe's result replaces this hold.
        lane.held_until = now + timedelta(seconds=settings.TIDINGS_MAX_PROVIDER_SECONDS)
    elif batch.is_probe and lane.route and not batch.is_crowded_out:
        lane.held_until = now + ROUTE_RETRY_INTERVAL
