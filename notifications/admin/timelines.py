"""The timeline pages of an event, a notification and a recipient."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse

from notifications.admin.stories import Story, rules_for, story_of, with_history
from notifications.delivery import control
from notifications.models import Delivery, DigestEntry, Event, Notification, Recipient
from tenants import jsontext
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import link, url_of

DELIVERIES_A_PAGE = 20
EVENTS_A_PAGE = 10
MOST_DELIVERIES = 100
# No index leads from a person to an event that made nothing for them, so the latest are read.
EVENTS_READ = 2000


class WithTimeline(ScopedAdmin):
    # From a row and a cursor to a page of stories and the next cursor.
    stories: Callable[[Any, UUID | None], tuple[list[Story], UUID | None]]

    def get_urls(self) -> list[Any]:
        own = self.route("<path:object_id>/timeline/", self.timeline_view, "timeline")
        return [own, *super().get_urls()]

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        timeline = {"label": "Timeline", "url": url_of(self.model, obj.pk, "timeline")}
        return [timeline, *super().buttons(request, obj)]

    def timeline_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        obj = self.find(request, object_id)
        try:
            before = UUID(request.GET["before"]) if "before" in request.GET else None
        except ValueError:
            raise Http404 from None
        stories, older = self.stories(obj, before)
        template = "admin/overview/timeline.html"
        return self.page(
            request, f"Timeline: {obj}", obj, template=template, stories=stories, older=older
        )


def of_event(event: Event, before: UUID | None) -> tuple[list[Story], UUID | None]:
    """Paged by notification, which keeps each person's deliveries together."""
    rows = control.of_event(event.pk).order_by("-notification_id")
    if before:
        rows = rows.filter(notification__lt=before)
    page = list(rows.values_list("notification", flat=True)[: DELIVERIES_A_PAGE + 1])
    older = page[DELIVERIES_A_PAGE - 1] if page[DELIVERIES_A_PAGE:] else None
    rows = rows.filter(notification__gte=older) if older else rows
    found = sorted(with_history(rows)[:MOST_DELIVERIES], key=lambda row: row.pk)
    is_cut = older or len(found) == MOST_DELIVERIES
    more = link(url_of(Delivery, event=event.pk), "All its deliveries") if is_cut else ""
    return [story_of(event, found, rules_for(event.tenant_id), more)], older


def of_notification(notification: Notification, _: UUID | None) -> tuple[list[Story], None]:
    """One person's part of an event, which may have reached a million."""
    event = notification.event
    own = event.deliveries.filter(notification=notification).values_list("pk", flat=True)
    joined = event.digest_entries.filter(notification=notification)
    ids = [*own[:MOST_DELIVERIES], *joined.values_list("delivery", flat=True)]
    found = list(with_history(Delivery.objects.filter(pk__in=ids).order_by("pk")))
    more = link(url_of(Event, event.pk, "timeline"), "The whole event's timeline")
    return [story_of(event, found, rules_for(event.tenant_id), more)], None


def of_recipient(person: Recipient, before: UUID | None) -> tuple[list[Story], UUID | None]:
    theirs = Delivery.objects.filter(tenant=person.tenant_id, recipient=person.key)
    latest = theirs.order_by("-pk").values_list("event", flat=True)
    if before:
        latest = latest.filter(event__lt=before)
    ids = sorted({*latest[:MOST_DELIVERIES], *_naming(person, before)}, reverse=True)
    page, older = ids[:EVENTS_A_PAGE], ids[EVENTS_A_PAGE - 1] if ids[EVENTS_A_PAGE:] else None
    joined = DigestEntry.objects.filter(event__in=page, delivery__recipient=person.key)
    places = {*theirs.filter(event__in=page).values_list("event", "pk")}
    places.update(joined.values_list("event", "delivery"))
    rows = list(with_history(Delivery.objects.filter(pk__in={pk for _, pk in places})))
    rows.sort(key=lambda row: row.pk)
    rules, stories = rules_for(person.tenant_id), []
    events = Event.objects.filter(pk__in=page).defer("data", "options", "message")
    for event in events.order_by("-pk"):
        own = [row for row in rows if (event.pk, row.pk) in places]
        more = "" if own else f"It names {person.key}, but has no delivery to them."
        stories.append(story_of(event, own, rules, more))
    return stories, older


def _naming(person: Recipient, before: UUID | None) -> list[UUID]:
    """The recent events that list the person, even those that no rule matched."""
    events = Event.objects.filter(tenant=person.tenant_id).order_by("-pk")
    if floor := events.values_list("pk", flat=True)[EVENTS_READ : EVENTS_READ + 1].first():
        events = events.filter(pk__gt=floor)
    if before:
        events = events.filter(pk__lt=before)
    likely = events.filter(options__contains=jsontext.dumps(person.key))
    return [
        event_id
        for event_id, options in likely.values_list("pk", "options")[:MOST_DELIVERIES]
        if any(
            person.key == (entry.get("id") if isinstance(entry, dict) else entry)
            for entry in options.get("to", ())
        )
    ]
