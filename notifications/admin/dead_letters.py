"""The page of what did not go out: failures by cause, and lanes that are held."""

from typing import Any

from django.utils.html import format_html_join
from django.utils.text import Truncator

from notifications.admin.bulk import bulk_url
from notifications.delivery.causes import MOST_GROUPED, causes_of
from notifications.delivery.explain import hold_of
from notifications.models import BulkJob, Delivery, Lane
from notifications.models.bulk import BulkAction
from notifications.states import Status
from tenants.admin.display import Panel, badge, link, table, url_of
from tenants.models import Tenant

MOST_CAUSES = 100
LONGEST_DETAIL = 200


def panels(tenant: Tenant, may_edit: bool) -> list[Panel]:
    return [_failed(tenant, may_edit), *_held(tenant, may_edit)]


def _tools(action: str, may_edit: bool, filters: dict[str, Any], suffix: str = "") -> str:
    tools = [
        (url_of(Delivery, **filters), "List"),
        (url_of(Delivery, page="export", **filters), "Export"),
    ]
    if may_edit:
        tools.append((bulk_url(action, **filters), action.title()))
    button = '<a class="t-button small" href="{}">{}{}</a>'
    return format_html_join(" ", button, ((url, label, suffix) for url, label in tools))


def _failed(tenant: Tenant, may_edit: bool) -> Panel:
    causes, has_older = causes_of(tenant.pk)
    if not causes:
        return Panel("Failed", "Nothing has failed.")
    causes = causes[:MOST_CAUSES]
    newest = Delivery.objects.only("detail", "ended_at").in_bulk([c.newest_id for c in causes])
    failed = {"tenant": tenant.slug, "status__exact": Status.FAILED}
    rows = []
    for cause in causes:
        reason, channel, config = cause.filters.values()
        filters = failed | {"reason": reason, "channel__exact": channel, "config": config}
        example = newest.get(cause.newest_id, Delivery())
        rows.append(
            (
                badge(reason or "unknown", "bad"),
                f"{cause.count:,}{'+' if has_older else ''}",
                f"{channel} through {config}" if config else channel,
                Truncator(example.detail).chars(LONGEST_DETAIL),
                example.ended_at,
                _tools(BulkAction.REPLAY, may_edit, filters),
            )
        )
    note = f"The newest {MOST_GROUPED:,} are grouped here. The buttons reach the older ones too."
    return table(
        "Failed",
        ("Cause", "Count", "Channel", "Newest says", "Newest failed", ""),
        rows,
        note=note if has_older else "",
        more=_tools(BulkAction.REPLAY, may_edit, failed, " all"),
    )


def _held(tenant: Tenant, may_edit: bool) -> list[Panel]:
    lanes = Lane.objects.filter(tenant=tenant, due_at__isnull=False)
    rows = []
    for lane in lanes.prefetch_related("tenant__daily_counts", "config"):
        if hold := hold_of(lane):
            filters = {"tenant": tenant.slug, "lane": lane.pk, "status__exact": Status.PENDING}
            tools = _tools(BulkAction.CANCEL, may_edit, filters)
            rows.append(
                (badge(hold[0], "wait"), link(url_of(Lane, lane.pk), lane.channel), hold[1], tools)
            )
    note = "These have not failed. They go out by themselves once the cause is gone."
    return [table("Held", ("Cause", "Lane", "Why", ""), rows, note=note)] if rows else []


def buttons(tenant: Tenant) -> list[dict[str, Any]]:
    return [{"label": "Bulk jobs", "url": url_of(BulkJob, tenant=tenant.slug)}]
