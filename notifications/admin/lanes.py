from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from notifications.delivery.explain import hold_of
from notifications.models import Delivery, Lane
from notifications.states import Status
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import badge, link, shown, url_of


@admin.register(Lane)
class LaneAdmin(ScopedAdmin):
    related = ("config", "tenant__daily_counts")
    list_display = ("channel", "owner", "through", "state", "why", "in_flight", "next_due")
    list_filter = ("channel", "trouble")
    details = ("channel", "through", "state", "why", "in_flight", "failures", "next_due")

    def through(self, lane: Lane) -> str:
        # A lane outlives its config.
        return str(getattr(lane, "config", None) or "(no config)")

    def state(self, lane: Lane) -> str:
        if hold := hold_of(lane):
            return badge(hold[0], "wait")
        return badge("active" if lane.due_at or lane.in_flight else "idle")

    @admin.display(description="Why it is held")
    def why(self, lane: Lane) -> str:
        hold = hold_of(lane)
        return hold[1] if hold else ""

    def next_due(self, lane: Lane) -> str:
        return shown(lane.due_at)

    def summary(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        waiting = url_of(
            Delivery, tenant=obj.tenant.slug, lane=obj.pk, status__exact=Status.PENDING
        )
        return super().summary(request, obj) | {
            "held_until": obj.held_until if obj.trouble else None,
            "waiting": link(waiting, "Its pending deliveries"),
        }
