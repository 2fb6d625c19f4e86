"""Events, with what each rule decided, and the notifications made of them."""

from datetime import timedelta
from typing import Any

import msgspec
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from notifications.admin import sending, timelines
from notifications.admin.deliveries import deliveries_panel, person_of, withheld
from notifications.admin.stories import detail_of
from notifications.delivery import control, orders
from notifications.models import Event, Notification
from notifications.states import OPEN, EventStatus
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import Panel, badge, facts, table, url_of
from tenants.admin.operations import Operation

MOST_SHOWN = 100_000
# For this long, the page of an event that is under way reloads by itself.
WATCHED = timedelta(seconds=20)


def _data(event: Any) -> Panel:
    if note := withheld(event):
        return Panel("Data", note)
    is_long = len(event.data) > MOST_SHOWN
    text = event.data[:MOST_SHOWN] if is_long else msgspec.json.format(event.data)
    note = f"Only the first {MOST_SHOWN:,} characters; the API gives all." if is_long else ""
    return Panel("Data", note, facts=facts(event.options), texts=[("", text)])


@admin.register(Event)
class EventAdmin(timelines.WithTimeline):
    stories = staticmethod(timelines.of_event)
    heavy = ("data", "options", "message", "decisions")
    list_display = ("type", "owner", "source", "entrance", "state", "reason", "created")
    list_filter = ("status", "entrance")
    linked_by = ("type", "source")
    unindexed = ("status", "entrance", "type", "source")
    exact_search = True
    search_fields = ("id",)
    search_help_text = "An event's id"
    exported = ("id", "type", "source", "entrance", "status", "reason", "created_at")
    details = (
        "state", "reason", "type", "source", "id", "entrance", "priority", "sensitive", "send_at",
        "created",
    )  # fmt: skip
    operations = (
        Operation(
            "cancel",
            "Cancel",
            Right.SEND,
            lambda event: event.status in (EventStatus.RECEIVED, EventStatus.ROUTED),
            warning="All of it that is not yet in flight is stopped, and so are all retries.",
        ),
    )

    @admin.display(description="Status")
    def state(self, event: Event) -> str:
        return badge(event.status)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        decisions = [
            (
                made["rule"],
                badge("matched" if made["matched"] else "skipped"),
                made["reason"],
                detail_of(obj, made),
            )
            for made in obj.decisions
        ]
        return [
            table("Rules", ("Rule", "Decision", "Reason", "Detail"), decisions),
            deliveries_panel(control.of_event(obj.pk), event=obj.pk),
            _data(obj),
        ]

    def is_moving(self, obj: Any) -> bool:
        if timezone.now() - obj.created_at > WATCHED:
            return False
        return obj.status == EventStatus.RECEIVED or obj.deliveries.filter(status__in=OPEN).exists()

    def list_buttons(self, request: HttpRequest) -> list[dict[str, Any]]:
        test = {"label": "Send a test event", "url": url_of(Event, page="test")}
        return ([test] if self.allows(request, Right.SEND) else []) + super().list_buttons(request)

    def get_urls(self) -> list[Any]:
        return [self.route("test/", self.test_view, "test"), *super().get_urls()]

    def test_view(self, request: HttpRequest) -> HttpResponse:
        if not self.allows(request, Right.SEND):
            raise PermissionDenied
        tenants = {tenant.slug: tenant for tenant in rights.tenants_with(request, Right.SEND)}
        only = {"tenant": next(iter(tenants))} if len(tenants) == 1 else {}
        linked = {
            name: request.GET[name] for name in ("tenant", "type", "source") if name in request.GET
        }
        form = sending.event_form(list(tenants)).show(only | linked)
        if request.method == "POST":
            typed = form.given(request.POST)
            if event_id := form.attempt(lambda: sending.send_event(tenants, typed)):
                return redirect(url_of(Event, event_id))
        title = "Send a test event"
        warning = "It is a real event: the rules that match it send real messages."
        parts = {"form": form, "submit": "Send", "warning": warning, "back": url_of(Event)}
        return self.page(request, title, heading=title, **parts)

    def cancel(self, request: HttpRequest, event: Event, data: Any) -> str:
        done = orders.cancel_event(event, self.author(request, event.tenant))
        return f"Deliveries cancelled: {done.cancelled:,}. Too late: {done.too_late:,}."


@admin.register(Notification)
class NotificationAdmin(timelines.WithTimeline):
    stories = staticmethod(timelines.of_notification)
    list_display = ("to", "owner", "rule", "category", "created")
    exact_search = True
    search_fields = ("id", "event")
    search_help_text = "A notification's or event's id"
    details = ("event", "rule", "category", "id", "created")

    def to(self, notification: Notification) -> str:
        return notification.recipient or notification.audience or "(destinations)"

    def summary(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        return {"to": person_of(obj) or self.to(obj)} | super().summary(request, obj)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return [deliveries_panel(obj.event.deliveries.filter(notification=obj), event=obj.event_id)]
