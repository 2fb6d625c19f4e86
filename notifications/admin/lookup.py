"""One search box: an id, an address, a recipient or words."""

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
from notifications.admin.scope import Scope
from notifications.centre import serializers
from notifications.centre.query import LONGEST_QUERY, as_phone
from notifications.centre.search import search
from notifications.models import Delivery, Event, Notification, Recipient, Suppression
from tenants.admin.display import Panel, badge, link, table, url_of

MOST_FOUND = 25
# Each tenant's words are searched apart.
MOST_TENANTS = 20


def lookup(request: HttpRequest) -> HttpResponse:
    scope = Scope(request)
    query = request.GET.get("q", "").replace("\0", "").strip()[:LONGEST_QUERY]
    if url := _page_of_id(scope, query):
        return redirect(url)
    panels = list(_found(scope, query, _as_id(request.GET.get("before", "")))) if query else []
    context = {"title": "Search", "scope": scope, "query": query, "panels": panels}
    return TemplateResponse(
        request, "admin/overview/lookup.html", admin.site.each_context(request) | context
    )


def _as_id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None


def _page_of_id(scope: Scope, query: str) -> str | None:
    if not (pk := _as_id(query)):
        return None
    for model, page in ((Event, "timeline"), (Delivery, "change"), (Notification, "timeline")):
        if scope.rows(model).filter(pk=pk).exists():
            return url_of(model, pk, page)
    return None


def _found(scope: Scope, query: str, before: UUID | None) -> Iterator[Panel]:
    spellings = _spellings(scope, query)
    # Naming the tenants lets an operator's search use the indexes that begin with one.
    theirs = Q(tenant__in=scope.tenants)
    people = Recipient.objects.filter(theirs).alias(lower=Lower("email"))
    people = people.filter(Q(key=query) | Q(lower=query.lower()) | Q(phone__in=spellings))
    if rows := [
        (_timeline(person, person.key), person.tenant.slug, person.name, person.email, person.phone)
        for person in people.select_related("tenant").defer("data")[:MOST_FOUND]
    ]:
        yield table("Recipients", ("Timeline of", "Tenant", "Name", "Email", "Phone"), rows)
    spellings.update(filter(None, (address for row in rows for address in row[3:])))
    stopped = Suppression.objects.filter(
        theirs,
        channel__in=[channel.value for channel in Channel],
        address__in=spellings | {each.lower() for each in spellings},
    )
    if entries := [
        (entry, entry.tenant.slug, entry.channel, entry.detail, entry.created_at)
        for entry in stopped.select_related("tenant")[:MOST_FOUND]
    ]:
        head = ("Address", "Tenant", "Channel", "Detail", "Since")
        yield table("Suppressed: nothing is sent there", head, entries)
    yield _messages(scope, query, before)


def _spellings(scope: Scope, query: str) -> set[str]:
    regions = {tenant.phone_region for tenant in scope.tenants}
    return {query, *(as_phone(query, region) for region in regions)} - {""}


def _messages(scope: Scope, query: str, before: UUID | None) -> Panel:
    if len(scope.tenants) > MOST_TENANTS:
        return Panel("Messages", "Choose a tenant to search its messages.")
    found = [
        row
        for tenant in scope.tenants
        for row in search(tenant.pk, query).page(MOST_FOUND + 1, before)
    ]
    found.sort(key=lambda row: row.pk, reverse=True)
    page = {str(row.pk): row for row in found[:MOST_FOUND]}
    slugs = {tenant.pk: tenant.slug for tenant in scope.tenants}
    rows = [
        (
            _timeline(page[about["id"]], about["title"][:80] or about["type"]),
            slugs[page[about["id"]].tenant_id],
            about["recipient"] or about["metadata"]["addresses"][:3],
            [_state(delivery) for delivery in about["deliveries"][:5]],
            page[about["id"]].created_at,
        )
        for about in serializers.shown(list(page.values()))
    ]
    if not rows:
        return Panel("Messages", "None matches. Words and addresses must be whole.")
    more = ""
    if found[MOST_FOUND:]:
        following = scope.request.GET.copy()
        following["before"] = str(found[MOST_FOUND - 1].pk)
        more = link(f"?{following.urlencode()}", "Older")
    return table("Messages", ("Message", "Tenant", "To", "Outcome", "Created"), rows, more=more)


def _timeline(row: Any, text: str) -> str:
    return link(url_of(type(row), row.pk, "timeline"), text)


def _state(delivery: dict[str, Any]) -> str:
    reason = f" {delivery['reason'].replace('_', ' ')}" if delivery["reason"] else ""
    return format_html("{} {}{}", delivery["channel"], badge(delivery["status"]), reason)
