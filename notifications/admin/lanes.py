"""Lanes: their state, and why one is held."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html

from notifications.delivery.lanes.holds import hold_of, is_held
from notifications.models import Delivery, Lane
from notifications.states import Status
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import badge, format_value, link, url_of

MAX_COUNTED = 10_000


def held_filters(lane: Lane) -> dict[str, Any]:
    """The delivery list's filters for what the lane's hold keeps waiting."""
    return {"tenant": lane.tenant.slug, "lane": lane.pk, "outcome": "held"}


def count_held(lane: Lane) -> int:
    return Delivery.objects.filter(is_held([lane]))[: MAX_COUNTED + 1].count()


def format_count(count: int) -> str:
    return f"{MAX_COUNTED:,}+" if count > MAX_COUNTED else f"{count:,}"


def with_route(config: Any, lane: Lane) -> str:
    name = format_value(config)
    return format_html("{}, route {}", name, lane.route) if lane.route else name


def held_link(lane: Lane) -> str:
    return link(url_of(Delivery, **held_filters(lane)), format_count(count_held(lane)))


@admin.register(Lane)
class LaneAdmin(ScopedAdmin):
    prefetched_fields = ("config", "tenant__daily_counts")
    list_display = ("channel", "owner", "through", "state", "why", "in_flight", "next_due")
    list_filter = ("channel", "breaker_reason")
    detail_fields = ("channel", "through", "state", "why", "in_flight", "failures", "next_due")

    def through(self, lane: Lane) -> str:
        # A lane remains after its config is deleted.
        return with_route(str(getattr(lane, "config", None) or "(no config)"), lane)

    def state(self, lane: Lane) -> str:
        if hold := hold_of(lane):
            return badge(hold.reason, "wait")
        return badge("active" if lane.due_at or lane.in_flight else "idle")

    @admin.display(description="Why it is held")
    def why(self, lane: Lane) -> str:
        hold = hold_of(lane)
        return hold.detail if hold else ""

    def next_due(self, lane: Lane) -> str:
        return format_value(lane.due_at)

    def summary(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        url = url_of(Delivery, tenant=obj.tenant.slug, lane=obj.pk, status__exact=Status.PENDING)
        return super().summary(request, obj) | {
            "held": held_link(obj) if hold_of(obj) else None,
            "held_until": obj.held_until if obj.breaker_reason else None,
            "waiting": link(url, "Its pending deliveries"),
        }
