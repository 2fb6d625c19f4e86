"""The timeline pages of an event, a notification and a recipient."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse

from notifications.admin.personal_entries import personal_timeline, summary
from notifications.admin.recipient_events import Outcome, RecipientEvents
from notifications.admin.timeline_entries import Timeline, event_timeline, rules_for, with_history
from notifications.delivery.actions import changes
from notifications.models import Delivery, Event, Notification, Recipient
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, link, table, url_of

NOTIFICATIONS_PER_PAGE = 20
MAX_DELIVERIES = 100


@dataclass(frozen=True, slots=True)
class Page:
    timelines: list[Timeline]
    # The cursor of the next page.
    older: UUID | None = None
    note: str = ""


class TimelineAdmin(ScopedAdmin):
    # Takes a row and a cursor.
    load_timelines: Callable[[Any, UUID | None], Page]

    def get_urls(self) -> list[Any]:
        own = self.route("<path:object_id>/timeline/", self.timeline_view, "timeline")
        return [own, *super().get_urls()]

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        timeline = {"label": "Timeline", "url": url_of(self.model, obj.pk, "timeline")}
        return [timeline, *super().buttons(request, obj)]

    def timeline_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        obj = self.find_row(request, object_id)
        try:
            before = UUID(request.GET["before"]) if "before" in request.GET else None
        except ValueError:
            raise Http404 from None
        found = self.load_timelines(obj, before)
        title, template = f"Timeline: {obj}", "admin/overview/timeline.html"
        return self.page(request, title, obj, template=template, found=found)


def of_event(event: Event, before: UUID | None) -> Page:
    """Paged by notification, which keeps each person's deliveries together."""
    rows = changes.deliveries_of_event(event.pk).order_by("-notification_id")
    if before:
        rows = rows.filter(notification__lt=before)
    page = list(rows.values_list("notification", flat=True)[: NOTIFICATIONS_PER_PAGE + 1])
    older = page[NOTIFICATIONS_PER_PAGE - 1] if page[NOTIFICATIONS_PER_PAGE:] else None
    rows = rows.filter(notification__gte=older) if older else rows
    found = sorted(with_history(rows)[:MAX_DELIVERIES], key=lambda row: row.pk)
    is_truncated = older or len(found) == MAX_DELIVERIES
    more = link(url_of(Delivery, event=event.pk), "All its deliveries") if is_truncated else ""
    return Page([event_timeline(event, found, rules_for(event.tenant_id), more)], older)


def of_notification(notification: Notification, _: UUID | None) -> Page:
    """Only one person's deliveries, because the event may have a million others."""
    event, person = notification.event, RecipientEvents.of_notification(notification)
    outcomes = person.outcomes({event.pk: {notification.pk}})
    more = link(url_of(Event, event.pk, "timeline"), "The whole event's timeline")
    return Page(_personal_timelines(event.tenant_id, outcomes, more))


def of_recipient(recipient: Recipient, before: UUID | None) -> Page:
    person = RecipientEvents(recipient.tenant_id, recipient)
    outcomes, older = person.page(before)
    return Page(_personal_timelines(recipient.tenant_id, outcomes), older, _note(person, outcomes))


def latest_events_panel(recipient: Recipient) -> Panel:
    """The first page of the recipient's timeline, with only how each event ended for them."""
    person = RecipientEvents(recipient.tenant_id, recipient)
    outcomes, older = person.page()
    deliveries, timeline = _deliveries(outcomes), url_of(Recipient, recipient.pk, "timeline")
    rows = [
        (
            link(f"{timeline}#event-{outcome.event.pk}", outcome.event.type),
            summary(outcome, deliveries[outcome.event.pk]),
            outcome.event.created_at,
        )
        for outcome in outcomes
    ]
    more = link(f"{timeline}?before={older}", "Older events") if older else ""
    head = ("Event", "Outcome", "Received")
    return table("Latest events", head, rows, note=_note(person, outcomes), more=more)


def _note(person: RecipientEvents, outcomes: list[Outcome]) -> str:
    if person.is_routing_behind():
        return "Routing is behind, so some of the latest events may be missing."
    return "" if outcomes else "No event names them, their addresses or their topics."


def _personal_timelines(tenant_id: int, outcomes: list[Outcome], more: str = "") -> list[Timeline]:
    deliveries, rules = _deliveries(outcomes), rules_for(tenant_id)
    return [personal_timeline(each, deliveries[each.event.pk], rules, more) for each in outcomes]


def _deliveries(outcomes: list[Outcome]) -> dict[UUID, list[Delivery]]:
    """By event. A digest is among those of each event in it."""
    wanted = {each.event.pk: sorted(each.delivery_ids)[:MAX_DELIVERIES] for each in outcomes}
    rows = with_history(Delivery.objects.all()).in_bulk(
        [pk for ids in wanted.values() for pk in ids]
    )
    return {event: [rows[pk] for pk in ids if pk in rows] for event, ids in wanted.items()}
