"""The dead letters page: failed events, failed deliveries by cause, and lanes that are held."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from notifications.admin.bulk_jobs import bulk_url
from notifications.admin.lanes import count_held, format_count, held_filters
from notifications.admin.scope import TenantScope
from notifications.delivery.dead_letters import MAX_GROUPED, causes_of, failed_events
from notifications.delivery.lanes.holds import hold_of, waiting_lanes
from notifications.models import Delivery, Event, Lane
from notifications.models.bulk import BulkAction
from notifications.states import EventStatus, Status
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import Panel, badge, link, table, url_of
from tenants.models import Tenant

MAX_CAUSES = 100
MAX_EVENTS = 50
MAX_DETAIL_LENGTH = 200


def panels(scope: TenantScope) -> list[Panel]:
    if not (tenant := scope.single):
        return [_tenants_panel(scope)]
    may_edit = rights.has_right(scope.request, Right.EDIT, tenant.pk)
    failed = [*_event_panels(tenant, may_edit), *_failed_panels(tenant, may_edit)]
    return (failed or [Panel("Failed", "Nothing has failed.")]) + _held_panels(tenant, may_edit)


def _tenants_panel(scope: TenantScope) -> Panel:
    """Lists the tenants that have anything failed or held."""
    tenants = rights.tenants_with_right(scope.request, Right.READ)

    def tenants_with(model: Any, status: str) -> set[int]:
        rows = model.objects.filter(tenant=OuterRef("pk"), status=status)
        return set(tenants.filter(Exists(rows)).values_list("pk", flat=True))

    due = waiting_lanes(scope.rows(Lane).filter(due_at__lte=timezone.now()))
    tenants_by_badge = {
        badge("failed events", "bad"): tenants_with(Event, EventStatus.FAILED),
        badge("failed deliveries", "bad"): tenants_with(Delivery, Status.FAILED),
        badge("held deliveries", "wait"): {lane.tenant_id for lane in due if hold_of(lane)},
    }
    rows = []
    for tenant in scope.tenants:
        if found := [(each,) for each, ids in tenants_by_badge.items() if tenant.pk in ids]:
            url = url_of(Delivery, page="dead", tenant=tenant.slug)
            rows.append((link(url, tenant.slug), format_html_join(" ", "{}", found)))
    note = "" if rows else "Nothing has failed, and nothing is held."
    return table("Tenants", ("Tenant", "Has"), rows, note=note)


def _event_panels(tenant: Tenant, may_edit: bool) -> list[Panel]:
    rows = []
    for event in failed_events(tenant.pk, MAX_EVENTS):
        detail = event.decisions[0]["detail"] if event.decisions else ""
        url = url_of(Event, event.pk, "replay")
        button = format_html('<a class="t-button small" href="{}">Replay</a>', url)
        action = "Erased" if event.erased else button if may_edit else ""
        rows.append((badge(event.reason, "bad"), event, detail, event.created_at, action))
    head = ("Cause", "Event", "Detail", "Received", "")
    url = url_of(Event, tenant=tenant.slug, status__exact=EventStatus.FAILED)
    more = link(url, "All failed events")
    return [table("Events that could not be routed", head, rows, more=more)] if rows else []


def _action_buttons(action: str, may_edit: bool, filters: dict[str, Any], suffix: str = "") -> str:
    links = [
        (url_of(Delivery, **filters), "List"),
        (url_of(Delivery, page="export", **filters), "Export"),
    ]
    if may_edit:
        links.append((bulk_url(action, **filters), action.title()))
    button = '<a class="t-button small" href="{}">{}{}</a>'
    return format_html_join(" ", button, ((url, label, suffix) for url, label in links))


def _failed_panels(tenant: Tenant, may_edit: bool) -> list[Panel]:
    causes, has_older = causes_of(tenant.pk)
    if not causes:
        return []
    causes = causes[:MAX_CAUSES]
    newest = Delivery.objects.only("detail", "ended_at").in_bulk([c.newest_id for c in causes])
    failed = {"tenant": tenant.slug, "status__exact": Status.FAILED}
    rows = []
    for cause in causes:
        reason, channel, config = cause.filters.values()
        filters = failed | {"reason": reason, "channel__exact": channel, "config": config}
        example = newest.get(cause.newest_id, Delivery())
        count = f"{cause.count:,}{'+' if has_older else ''}"
        route = f"{channel} through {config}" if config else channel
        detail = Truncator(example.detail).chars(MAX_DETAIL_LENGTH)
        buttons = _action_buttons(BulkAction.REPLAY, may_edit, filters)
        state = badge(reason or "unknown", "bad")
        rows.append((state, count, route, detail, example.ended_at, buttons))
    note = f"The newest {MAX_GROUPED:,} are grouped here. The buttons also apply to older ones."
    head = ("Cause", "Count", "Channel", "Latest detail", "Latest failure", "")
    more = _action_buttons(BulkAction.REPLAY, may_edit, failed, " all")
    return [table("Failed", head, rows, note=note if has_older else "", more=more)]


def _held_panels(tenant: Tenant, may_edit: bool) -> list[Panel]:
    rows = []
    for lane in waiting_lanes(Lane.objects.filter(tenant=tenant)).order_by("due_at"):
        if (hold := hold_of(lane)) and (count := count_held(lane)):
            state, name = badge(hold.reason, "wait"), link(url_of(Lane, lane.pk), lane)
            buttons = _action_buttons(BulkAction.CANCEL, may_edit, held_filters(lane))
            rows.append((state, format_count(count), name, hold.detail, buttons))
    note = (
        "These have not failed. They are sent automatically once the cause is fixed. "
        "Deliveries that are not due yet are neither counted nor cancelled here."
    )
    return [table("Held", ("Cause", "Count", "Lane", "Why", ""), rows, note=note)] if rows else []
