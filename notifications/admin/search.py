"""The admin's search page: finds an id, an address, a recipient, or words in messages."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.html import format_html

from channels_app.messages import Channel
from notifications.admin.deliveries import LARGE_EVENT_FIELDS
from notifications.admin.scope import TenantScope
from notifications.models import (
    Delivery,
    Event,
    Notification,
    Recipient,
    SkippedRecipient,
    Suppression,
)
from notifications.recipients.people import channels_of
from notifications.recipients.suppressions import stored_forms
from notifications.search import serializers
from notifications.search.find import build_search
from notifications.search.query import MAX_QUERY_LENGTH
from tenants.addresses import search_forms
from tenants.admin.display import Panel, badge, link, table, url_of

MAX_RESULTS = 25
MAX_SKIPPED = 10
# Searching messages takes one query for each tenant.
MAX_TENANTS = 20


def search_view(request: HttpRequest) -> HttpResponse:
    scope = TenantScope(request)
    query = request.GET.get("q", "").replace("\0", "").strip()[:MAX_QUERY_LENGTH]
    if url := _url_for_id(scope, query):
        return redirect(url)
    before = _parse_uuid(request.GET.get("before", ""))
    panels = list(_result_panels(scope, query, before)) if query else []
    context = {"title": "Search", "scope": scope, "query": query, "panels": panels}
    context = admin.site.each_context(request) | context
    return TemplateResponse(request, "admin/overview/search.html", context)


def _parse_uuid(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None


def _url_for_id(scope: TenantScope, query: str) -> str | None:
    if not (pk := _parse_uuid(query)):
        return None
    for model, page in ((Event, "timeline"), (Delivery, "change"), (Notification, "timeline")):
        if scope.rows(model).filter(pk=pk).exists():
            return url_of(model, pk, page)
    return None


def _result_panels(scope: TenantScope, query: str, before: UUID | None) -> Iterator[Panel]:
    typed = search_forms(query, {tenant.phone_region for tenant in scope.tenants})
    addresses = {query, *typed}
    # The indexes start with the tenant, so filter by tenant even for an operator.
    in_scope = Q(tenant__in=scope.tenants)
    people = Recipient.objects.filter(in_scope).alias(lower=Lower("email"))
    people = people.filter(Q(key=query) | Q(lower__in=addresses) | Q(phone__in=addresses))
    if rows := [
        (each, each.tenant.slug, each.name, each.email, each.phone)
        for each in people.select_related("tenant").defer("data")[:MAX_RESULTS]
    ]:
        note = "A recipient's page lists every event that could have reached them."
        yield table("Recipients", ("ID", "Tenant", "Name", "Email", "Phone"), rows, note=note)
    addresses.update(address for row in rows for address in row[3:] if address)
    addresses |= {
        form
        for address in addresses
        for channel in channels_of(address)
        for form in stored_forms(channel, address)
    }
    suppressions = Suppression.objects.filter(
        in_scope,
        channel__in=[channel.value for channel in Channel],
        address__in=addresses,
    )
    if entries := [
        (entry, entry.tenant.slug, entry.channel, entry.detail, entry.created_at)
        for entry in suppressions.select_related("tenant")[:MAX_RESULTS]
    ]:
        head = ("Address", "Tenant", "Channel", "Detail", "Since")
        yield table("Suppressed: nothing is sent there", head, entries)
    yield from _skipped_panels(scope, query, typed)
    yield _messages_panel(scope, query, before)


def _skipped_panels(scope: TenantScope, query: str, addresses: list[str]) -> Iterator[Panel]:
    """A one-off has no page, so only this shows the events that left them out."""
    names = [("recipient", query), *(("email" if "@" in a else "phone", a) for a in addresses)]
    records = SkippedRecipient.objects.select_related("event").order_by("-event_id")
    records = records.defer(*(f"event__{name}" for name in LARGE_EVENT_FIELDS))
    found = [
        row
        for tenant in (scope.tenants if len(scope.tenants) <= MAX_TENANTS else ())
        for name, value in names
        for row in records.filter(tenant=tenant, **{name: value})[:MAX_SKIPPED]
    ]
    found.sort(key=lambda row: row.event_id, reverse=True)
    if rows := [
        (
            _timeline_link(row.event, row.event.type),
            row.rule,
            row.get_reason_display(),
            row.event.created_at,
        )
        for row in found[:MAX_SKIPPED]
    ]:
        is_full = len(rows) == MAX_SKIPPED
        more = link(scope.url(SkippedRecipient, q=query), "All of them") if is_full else ""
        yield table("Left out of events", ("Event", "Rule", "Why", "Received"), rows, more=more)


def _messages_panel(scope: TenantScope, query: str, before: UUID | None) -> Panel:
    if len(scope.tenants) > MAX_TENANTS:
        return Panel("Messages", "Choose a tenant to search its messages.")
    found = [
        row
        for tenant in scope.tenants
        for row in build_search(tenant.pk, query).page(MAX_RESULTS + 1, before)
    ]
    found.sort(key=lambda row: row.pk, reverse=True)
    page = {str(row.pk): row for row in found[:MAX_RESULTS]}
    slugs = {tenant.pk: tenant.slug for tenant in scope.tenants}
    rows = [
        (
            _timeline_link(page[item["id"]], item["title"][:80] or item["type"]),
            slugs[page[item["id"]].tenant_id],
            item["recipient"] or item["metadata"]["addresses"][:3],
            [_delivery_badge(delivery) for delivery in item["deliveries"][:5]],
            page[item["id"]].created_at,
        )
        for item in serializers.serialize_notifications(list(page.values()))
    ]
    if not rows:
        return Panel("Messages", "None matches. Only whole words and addresses match.")
    more = ""
    if found[MAX_RESULTS:]:
        params = scope.request.GET.copy()
        params["before"] = str(found[MAX_RESULTS - 1].pk)
        more = link(f"?{params.urlencode()}", "Older")
    return table("Messages", ("Message", "Tenant", "To", "Outcome", "Created"), rows, more=more)


def _timeline_link(row: Any, text: str) -> str:
    return link(url_of(type(row), row.pk, "timeline"), text)


def _delivery_badge(delivery: dict[str, Any]) -> str:
    reason = f" {delivery['reason'].replace('_', ' ')}" if delivery["reason"] else ""
    return format_html("{} {}{}", delivery["channel"], badge(delivery["status"]), reason)
