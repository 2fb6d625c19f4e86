"""Events, with each rule's decision, and their notifications."""

from datetime import timedelta
from typing import Any

import msgspec
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from notifications.admin import deliveries, test_events, timelines
from notifications.admin.skipped_recipients import left_out_by_rule, skipped_panels
from notifications.admin.timeline_entries import decision_detail, decision_label
from notifications.delivery.actions import audited, changes
from notifications.models import Event, Notification
from notifications.states import OPEN, EventStatus
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import Panel, badge, facts, table, url_of
from tenants.admin.operations import Operation

MAX_DATA_LENGTH = 100_000
# The page of an event in progress reloads automatically, until the event is this old.
AUTO_RELOAD_PERIOD = timedelta(seconds=20)


def _data_panel(event: Any) -> Panel:
    if note := deliveries.why_withheld(event):
        return Panel("Data", note)
    is_long = len(event.data) > MAX_DATA_LENGTH
    text = event.data[:MAX_DATA_LENGTH] if is_long else msgspec.json.format(event.data)
    note = f"Only the first {MAX_DATA_LENGTH:,} characters; the API returns all." if is_long else ""
    return Panel("Data", note, facts=facts(event.options), texts=[("", text)])


@admin.register(Event)
class EventAdmin(timelines.TimelineAdmin):
    load_timelines = staticmethod(timelines.of_event)
    deferred_fields = deliveries.LARGE_EVENT_FIELDS
    list_display = ("type", "owner", "source", "entrance", "state", "reason", "created")
    list_filter = ("status", "entrance")
    link_filters = ("type", "source", "upload")
    unindexed_filters = ("status", "entrance", "type", "source")
    exact_search = True
    search_fields = ("id",)
    search_help_text = "An event's id"
    export_fields = ("id", "type", "source", "entrance", "status", "reason", "created_at")
    detail_fields = (
        "state", "reason", "type", "source", "id", "entrance", "priority", "sensitive", "send_at",
        "created",
    )  # fmt: skip
    operations = (
        Operation(
            "cancel",
            "Cancel",
            Right.SEND,
            lambda event: event.status in (EventStatus.RECEIVED, EventStatus.ROUTED),
            warning="Its pending deliveries are cancelled. Those in flight are not retried.",
        ),
        Operation(
            "replay",
            "Replay",
            when=lambda event: event.status == EventStatus.FAILED and not event.erased,
            warning="It is routed again, with the current rules and templates. "
            "Nobody is notified twice.",
        ),
    )

    @admin.display(description="Status")
    def state(self, event: Event) -> str:
        return badge(event.status)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        decisions, left_out = [], left_out_by_rule(obj)
        for decision in obj.decisions:
            some = left_out.get(decision["rule"], "")
            label = decision_label(decision, some)
            state = badge(label, "wait" if decision["matched"] and label != "matched" else "")
            detail = f"{decision_detail(obj, decision)} {some}".strip()
            decisions.append((decision["rule"], state, decision["reason"], detail))
        return [
            table("Rules", ("Rule", "Decision", "Reason", "Detail"), decisions),
            deliveries.deliveries_panel(changes.deliveries_of_event(obj.pk), event=obj.pk),
            *skipped_panels(obj),
            _data_panel(obj),
        ]

    def is_in_progress(self, obj: Any) -> bool:
        if timezone.now() - obj.created_at > AUTO_RELOAD_PERIOD:
            return False
        return obj.status == EventStatus.RECEIVED or obj.deliveries.filter(status__in=OPEN).exists()

    def list_buttons(self, request: HttpRequest) -> list[dict[str, Any]]:
        test = {"label": "Send a test event", "url": url_of(Event, page="test")}
        own = [test] if self.has_right(request, Right.SEND) else []
        return own + super().list_buttons(request)

    def get_urls(self) -> list[Any]:
        return [self.route("test/", self.test_view, "test"), *super().get_urls()]

    def test_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_right(request, Right.SEND):
            raise PermissionDenied
        tenants = {tenant.slug: tenant for tenant in rights.tenants_with_right(request, Right.SEND)}
        from_query = {k: request.GET[k] for k in ("tenant", "type", "source") if k in request.GET}
        form = test_events.event_form(list(tenants)).fill(from_query)
        if request.method == "POST":
            values = form.posted_values(request.POST)
            if event_id := form.run(lambda: test_events.send_event(tenants, values)):
                return redirect(url_of(Event, event_id))
        title = "Send a test event"
        warning = "It is a real event: the rules that match it send real messages."
        parts = {"form": form, "submit": "Send", "warning": warning, "back": url_of(Event)}
        return self.page(request, title, heading=title, **parts)

    def replay(self, request: HttpRequest, event: Event, data: Any) -> str:
        audited.replay_event(event, self.author(request, event.tenant))
        return "The event will be routed again."

    def cancel(self, request: HttpRequest, event: Event, data: Any) -> str:
        result = audited.cancel_event(event, self.author(request, event.tenant))
        return f"Deliveries cancelled: {result.cancelled:,}. Too late: {result.too_late:,}."


@admin.register(Notification)
class NotificationAdmin(timelines.TimelineAdmin):
    load_timelines = staticmethod(timelines.of_notification)
    list_display = ("to", "owner", "rule", "category", "created")
    exact_search = True
    search_fields = ("id", "event")
    search_help_text = "A notification's or event's id"
    detail_fields = ("event", "rule", "category", "id", "created")

    def to(self, notification: Notification) -> str:
        return notification.recipient or notification.audience or "(destinations)"

    def summary(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        return {"to": deliveries.recipient_of(obj) or self.to(obj)} | super().summary(request, obj)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        rows = obj.event.deliveries.filter(notification=obj)
        return [deliveries.deliveries_panel(rows, event=obj.event_id)]
