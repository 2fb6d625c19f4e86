"""A tenant whose Liquid made routing slow gives way to the others, in this process."""

import time

from django.conf import settings

from notifications.routing.plan import Plan

GIVE_WAY = 4
_until: dict[int, float] = {}


def gives_way(plan: Plan) -> bool:
    """Rest the event's tenant if its Liquid has taken long."""
    spent = plan.allowance.spent
    is_slow = spent > 0 and spent > settings.TIDINGS_MAX_RENDER_SECONDS / 2
    if is_slow:
        _until[plan.occasion.row.tenant_id] = time.monotonic() + GIVE_WAY * spent
    return is_slow


def resting() -> set[int]:
    """Beat rings for them again."""
    now = time.monotonic()
    return {tenant_id for tenant_id, until in _until.copy().items() if until > now}
