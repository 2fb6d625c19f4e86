"""Pauses, in this process, the routing of a tenant whose Liquid is slow."""

import time

from django.conf import settings

from notifications.queue.drains import SLOW_TENANT_PAUSE_FACTOR
from notifications.routing.plan import Plan

_until: dict[int, float] = {}


def pause_if_slow(plan: Plan) -> bool:
    spent = plan.time_budget.spent
    is_slow = spent > 0 and spent > settings.TIDINGS_MAX_RENDER_SECONDS / 2
    if is_slow:
        _until[plan.event.row.tenant_id] = time.monotonic() + SLOW_TENANT_PAUSE_FACTOR * spent
    return is_slow


def paused() -> set[int]:
    """The ids of the paused tenants. Beat wakes the router for them again."""
    now = time.monotonic()
    return {tenant_id for tenant_id, until in _until.copy().items() if until > now}
