"""Deliveries: what was sent, each attempt and receipt, replay and cancel."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from channels_app.models import ChannelConfig
from notifications.admin import dead_letters
from notifications.admin.bulk_jobs import bulk_url
from notifications.admin.filters import CreatedFilter, OutcomeFilter, ReasonFilter
from notifications.admin.scope import TenantScope
from notifications.delivery import explain
from notifications.delivery.actions import audited
from notifications.delivery.serializers import (
    OPERATORS_ONLY_NOTE,
    ReplaySerializer,
    prepare_for_list,
)
from notifications.models import Attempt, BulkJob, Delivery, Event, Notification, Recipient
from notifications.models.bulk import BulkAction
from notifications.states import ENDED, OPEN
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, badge, facts, link, table, url_of
from tenants.admin.field_controls import label_of
from tenants.admin.operations import Operation

MAX_ROWS = 50
LARGE_EVENT_FIELDS = ("data", "options", "message", "decisions")
SENSITIVE_NOTE = "The event is sensitive, so this is never shown."


def why_withheld(event: Event) -> str:
    """Returns why the event's data and messages must not be shown, or "" if they may be."""
    return SENSITIVE_NOTE if event.sensitive else audited.ERASED if event.erased else ""


def deliveries_panel(deliveries: QuerySet[Delivery], **filters: Any) -> Panel:
    rows = [
        (row, row.recipient, badge(row.status), *explain.reason_of(row), row.created_at)
        for row in prepare_for_list(deliveries).order_by("-pk")[:MAX_ROWS]
    ]
    more = link(url_of(Delivery, **filters), "All deliveries") if len(rows) == MAX_ROWS else ""
    head = ("Delivery", "Recipient", "Status", "Reason", "Detail", "Created")
    return table("Deliveries", head, rows, more=more)


def attempt_panel(request: HttpRequest, attempt: Attempt, event: Event) -> Panel:
    is_restricted = attempt.shared and not rights.is_operator(request)
    note = why_withheld(event) or (OPERATORS_ONLY_NOTE if is_restricted else "")
    values = {
        "outcome": badge(attempt.outcome, "good" if attempt.outcome == "sent" else "bad"),
        "detail": attempt.detail,
        "through": f"{attempt.config} ({attempt.provider})" if attempt.config else attempt.provider,
        "started": attempt.started_at,
        "took": f"{attempt.seconds:.2f} s",
    }
    exchange = [] if note else [("Request", explain.request_of(attempt)), ("Reply", attempt.reply)]
    return Panel(f"Attempt {attempt.number}", note, facts=facts(values), texts=exchange)


def message_panel(delivery: Delivery) -> Panel:
    if not (content := explain.content_of(delivery)):
        return Panel("Message", why_withheld(delivery.event) or "It has not been rendered.")
    texts = [(label_of(name), content[name]) for name in ("text", "body") if content.get(name)]
    fields = {k: v for k, v in content.items() if k not in ("text", "body", "html")}
    return Panel("Message", facts=facts(fields), texts=texts, html=content.get("html") or "")


def recipient_of(row: Delivery | Notification) -> Any:
    """The stored recipient, or the bare id if there is none."""
    stored = Recipient.objects.filter(tenant_id=row.tenant_id, key=row.recipient or "")
    return stored.first() or row.recipient


def _selected_ids(request: HttpRequest) -> str:
    return ",".join(request.POST.getlist("_selected_action"))


@admin.register(Delivery)
class DeliveryAdmin(ScopedAdmin):
    deferred_fields = ("content", "step", "person")
    prefetched_fields = ("lane__tenant__daily_counts", "lane__config")
    list_display = ("to", "owner", "channel", "state", "why", "attempts_made", "created")
    list_filter = ("status", "channel", OutcomeFilter, ReasonFilter, CreatedFilter)
    unindexed_filters = ("channel", "reason", "config", "lane")
    link_filters = ("event", "recipient", "config", "lane", "upload")
    exact_search = True
    search_fields = ("id", "event", "recipient")
    search_help_text = "A delivery's, event's or recipient's id"
    export_fields = (
        "id", "event_id", "recipient", "channel", "address", "config", "status", "reason", "detail",
        "attempt_count", "provider_id", "created_at", "ended_at",
    )  # fmt: skip
    actions = ("replay_selected", "cancel_selected")
    detail_fields = (
        "id", "channel", "address", "config", "priority", "provider_id", "created",
        "due_at", "expires_at", "ended_at",
    )  # fmt: skip
    operations = (
        Operation(
            "replay",
            "Replay",
            when=lambda delivery: delivery.status in ENDED and not delivery.event.erased,
            warning="The message is sent again, with the same id.",
            schema=ReplaySerializer,
        ),
        Operation("cancel", "Cancel", when=lambda delivery: delivery.status in OPEN),
    )

    def to(self, delivery: Delivery) -> str:
        return (delivery.address or delivery.recipient or delivery.config or "nobody")[:60]

    @admin.display(description="Status")
    def state(self, delivery: Delivery) -> str:
        return badge(delivery.status)

    @admin.display(description="Reason")
    def why(self, delivery: Delivery) -> str:
        return explain.reason_of(delivery)[0]

    @admin.display(description="Attempts")
    def attempts_made(self, delivery: Delivery) -> int:
        return delivery.attempt_count

    def summary(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        reason, detail = explain.reason_of(obj)
        first = {"status": self.state(obj), "reason": reason, "detail": detail}
        links = {"event": obj.event, "recipient": recipient_of(obj)}
        config = ChannelConfig.objects.filter(tenant=obj.tenant_id, key=obj.config).first()
        config_link = {"config": config or obj.config}
        step = {name: value for name, value in obj.step.items() if name != "version_id"}
        return first | links | super().summary(request, obj) | step | config_link

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        attempts = list(obj.attempts.order_by("-pk")[:MAX_ROWS])[::-1]
        rows = [(badge(r.status), r.address, r.detail, r.created_at) for r in obj.receipts.all()]
        return [
            message_panel(obj),
            *(attempt_panel(request, attempt, obj.event) for attempt in attempts),
            table("Receipts", ("Status", "Address", "Detail", "Received"), rows),
        ]

    def replay(self, request: HttpRequest, delivery: Delivery, data: Any) -> str:
        audited.replay(delivery, self.author(request, delivery.tenant), **data)
        return "It will be sent again."

    def cancel(self, request: HttpRequest, delivery: Delivery, data: Any) -> str:
        done = audited.cancel(delivery, self.author(request, delivery.tenant))
        return "Cancelled." if done.cancelled else "It is in flight, but will not be retried."

    def has_edit_permission(self, request: HttpRequest) -> bool:
        return self.has_right(request, Right.EDIT)

    @admin.action(description="Replay those that failed", permissions=["edit"])
    def replay_selected(self, request: HttpRequest, selected: Any) -> HttpResponse:
        return redirect(bulk_url(BulkAction.REPLAY, ids=_selected_ids(request)))

    @admin.action(description="Cancel those that are pending", permissions=["edit"])
    def cancel_selected(self, request: HttpRequest, selected: Any) -> HttpResponse:
        return redirect(bulk_url(BulkAction.CANCEL, ids=_selected_ids(request)))

    def list_buttons(self, request: HttpRequest) -> list[dict[str, Any]]:
        actions = BulkAction.values if self.has_edit_permission(request) else []
        query = request.GET.urlencode()
        return super().list_buttons(request) + [
            {"label": f"{action.title()} all that match", "url": f"{bulk_url(action)}?{query}"}
            for action in actions
        ]

    def export_row(self, obj: Any) -> dict[str, Any]:
        reason, detail = explain.reason_of(obj)
        return super().export_row(obj) | {"reason": reason, "detail": detail}

    def get_urls(self) -> list[Any]:
        return [self.route("dead/", self.dead_letters_view, "dead"), *super().get_urls()]

    def dead_letters_view(self, request: HttpRequest) -> HttpResponse:
        scope = TenantScope(request)
        return self.page(
            request,
            "Dead letters",
            # With the model's `opts`, the header would say "Deliveries".
            opts=None,
            template="admin/overview/dead_letters.html",
            scope=scope,
            bulk_jobs_url=scope.url(BulkJob),
            panels=dead_letters.panels(scope),
        )
