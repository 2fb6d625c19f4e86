"""The limits that all lanes of a config share: its rate limit and its `max_in_flight`."""

from collections import Counter
from datetime import datetime, timedelta
from math import ceil
from typing import TYPE_CHECKING

from channels_app.configs import Config
from notifications.delivery.lanes.rate_limit import SlidingWindow, refund_sends
from notifications.models import Lane, RateLimitWindow
from notifications.models.lanes import LONG_AGO, LaneKey
from notifications.sql import dialect, lanes
from notifications.states import Priority
from tenants import jsontext

if TYPE_CHECKING:
    from notifications.delivery.worker.claim import LaneBatch

# The probes of a config's held routes may hang, so together they get one slot in this many.
ROUTE_SLOTS_DIVISOR = 4


def apply(batches: list["LaneBatch"], now: datetime) -> dict[int, int]:
    """Lower the quotas to fit. Returns the free slots of each config that has such limits."""
    by_config: dict[int, list[LaneBatch]] = {}
    for batch in batches:
        config, has_routes = batch.config, batch.lane.held_routes or batch.lane.route
        if config and not batch.fail_over_to and (config.rate_limit or config.shared or has_routes):
            by_config.setdefault(config.id, []).append(batch)
    if not by_config:
        return {}
    rows = lanes.lock_windows(by_config)
    in_flight: Counter[int | None] = Counter()
    route_probes: Counter[int | None] = Counter()
    for key, count in lanes.in_flight_by_lane(by_config).items():
        lane = LaneKey.parse(key)
        in_flight[lane.config_id] += count
        route_probes[lane.config_id] += count if lane.route else 0
    free_slots = {}
    for row in rows:
        sharing = by_config[row.config_id]
        config = sharing[0].configs.by_id[row.config_id]
        free = free_slots[config.id] = config.max_in_flight - in_flight[config.id]
        _limit_route_probes(sharing, config, route_probes[config.id])
        window = None
        if config.rate_limit:
            window = SlidingWindow(
                config.rate_limit, jsontext.loads(row.grants), now.timestamp(), free
            )
        _share(sharing, free, window)
    return free_slots


def _limit_route_probes(batches: list["LaneBatch"], config: Config, in_flight: int) -> None:
    left = max(config.max_in_flight // ROUTE_SLOTS_DIVISOR, 1) - in_flight
    for batch in batches:
        if batch.lane.route:
            batch.quota = max(min(batch.quota, left), 0)
            left -= batch.quota


def _share(batches: list["LaneBatch"], free_slots: int, window: SlidingWindow | None) -> None:
    """Divide what is left equally. The urgent reserve goes to whichever lane needs it."""
    left = min(free_slots, window.remaining()) if window else free_slots
    only_urgent = bool(window and not window.remaining() and window.allows(Priority.URGENT))
    for batch in batches:
        batch.window = window
        batch.only_urgent |= only_urgent
    wanting = [] if only_urgent else [batch for batch in batches if batch.quota > 0]
    for index, batch in enumerate(wanting):
        batch.quota = max(min(batch.quota, ceil(left / (len(wanting) - index))), 0)
        left -= batch.quota
        batch.is_crowded_out = not batch.quota


def save_windows(batches: list["LaneBatch"], now: datetime) -> None:
    """Store the claimed sends, and hold the lanes of each config that has used up its limit."""
    rows = {}
    for batch in batches:
        if batch.window and batch.config:
            until = now + timedelta(seconds=batch.window.wait())
            batch.lane.limited_until = max(batch.lane.limited_until, until)
            rows[batch.config.id] = jsontext.dumps(batch.window.grants)
    dialect.update(RateLimitWindow, [lanes.WindowRow(*row) for row in rows.items()])


def refund_rate_limits(unsent: list["LaneBatch"]) -> None:
    """Uncount rows that were not sent. `unsent` has each row's batch, whose lane is locked."""
    counts = Counter(batch for batch in unsent if batch.window)
    if not counts:
        return
    rows = lanes.lock_windows({batch.config.id for batch in counts if batch.config})
    for row in rows:
        grants = jsontext.loads(row.grants)
        for batch, count in counts.items():
            if batch.config and batch.config.rate_limit and batch.config.id == row.config_id:
                refund_sends(grants, batch.config.rate_limit, batch.lane.turn_at.timestamp(), count)
        row.grants = jsontext.dumps(grants)
    dialect.update(RateLimitWindow, rows)
    Lane.objects.filter(pk__in=[batch.lane.key for batch in counts]).update(limited_until=LONG_AGO)
