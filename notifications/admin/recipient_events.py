"""Finds the events that could have reached one person, with what routing recorded about them.

Each source is read through an index, newest first, and only as far back as a page needs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from notifications.models import (
    Delivery,
    DigestEntry,
    EarlierAddress,
    Event,
    Expansion,
    Notification,
    Recipient,
    SkippedRecipient,
    Subscription,
)
from notifications.privacy import addresses, purge
from notifications.privacy.data_subject import DataSubject
from notifications.routing.audience import audience_key
from notifications.search.entries import filter_facet
from notifications.search.find import CLOCK_SLACK_SECONDS, Search, id_at
from notifications.search.lookup import LAST_ID
from notifications.states import EventStatus
from tenants.addresses import spellings

EVENTS_PER_PAGE = 10
BATCH_SIZE = 100
MAX_EARLIER_ADDRESSES = 10
MAX_NOTIFICATIONS_PER_EVENT = 100
# How many more of their messages are read for an event that was routed ahead of older ones.
MAX_OUT_OF_ORDER = 2000
# No index finds the events that name someone before they are routed, so this many are read.
MAX_UNROUTED = 2000
# Routing that takes longer than this is worth a note.
ROUTING_LAG = timedelta(seconds=10)

# A row's id, which grows with time, and the ids of its event and its notification.
Row = tuple[UUID, UUID, UUID]


@dataclass(slots=True)
class Outcome:
    """The outcome of one event for one person."""

    event: Event
    # Their id, or a one-off's addresses.
    name: str
    # The keys of the rules that notified them, and of those whose routing has not reached them yet.
    notified_by: set[str] = field(default_factory=set)
    waits_for: set[str] = field(default_factory=set)
    skipped: list[SkippedRecipient] = field(default_factory=list)
    delivery_ids: list[UUID] = field(default_factory=list)
    # Their entries that are in no digest: those that wait to join one, or were left out of one.
    digest_entries: list[DigestEntry] = field(default_factory=list)


class RecipientEvents(DataSubject):
    """The events of one recipient, or of one one-off."""

    @classmethod
    def of_notification(cls, notification: Notification) -> "RecipientEvents":
        tenant_id, key = notification.tenant_id, notification.recipient
        if key is None:
            email, _, phone = notification.audience.removeprefix("to:").rpartition(" ")
            return cls(tenant_id, Recipient(email=email, phone=phone))
        stored = Recipient.objects.filter(tenant=tenant_id, key=key).first()
        return cls(tenant_id, stored or Recipient(key=key))

    @cached_property
    def addresses(self) -> list[str]:
        """Their current and recorded earlier addresses, but none that has passed to someone else.

        An erasure looks for more, by reading all of the tenant's deliveries.
        """
        recorded = EarlierAddress.objects.filter(recipient=self.recipient.pk).order_by("-pk")
        earlier = list(recorded.values_list("address", flat=True)[:MAX_EARLIER_ADDRESSES])
        holders = addresses.recipients_with(self.tenant_id, earlier).only("email", "phone")
        taken = {address for each in holders for address in addresses.current(each)}
        own = addresses.current(self.recipient) + [each for each in earlier if each not in taken]
        return [form for address in own for form in spellings(address)]

    @cached_property
    def _subscriptions(self) -> list[Subscription]:
        found = Subscription.objects.filter(recipient=self.recipient.pk)
        return list(found.select_related("topic"))

    def page(self, before: UUID | None = None) -> tuple[list[Outcome], UUID | None]:
        """The outcomes of the newest events, and the `before` of the next page."""
        before, count = before or LAST_ID, EVENTS_PER_PAGE + 1
        notified: dict[UUID, set[UUID]] = defaultdict(set)
        for read in (self._from_deliveries, self._from_index):
            for _, event_id, notification_id in _newest(read, before, count):
                notified[event_id].add(notification_id)
        ids = {*notified, *self._expanding, *self._unrouted()}
        for rows in self._skip_records():
            events = rows.filter(event__lt=before).order_by("-event_id")
            ids.update(events.values_list("event", flat=True).distinct()[:count])
        newest = sorted((pk for pk in ids if pk < before), reverse=True)[:count]
        outcomes = self.outcomes({pk: notified[pk] for pk in newest[:EVENTS_PER_PAGE]})
        return outcomes, newest[-2] if len(newest) == count else None

    def outcomes(self, notified: dict[UUID, set[UUID]]) -> list[Outcome]:
        """Takes the ids of events, each with the ids of its notifications found so far."""
        events = Event.objects.filter(pk__in=notified).defer("data", "options", "message")
        name = self.key or " ".join(addresses.current(self.recipient))
        found = {event.pk: Outcome(event, name) for event in events.order_by("-pk")}
        ids = [pk for each in found for pk in sorted(notified[each])[:MAX_NOTIFICATIONS_PER_EVENT]]
        self._add_messages(found, list({*ids, *self._notifications_by_name(found)}))
        skipped = {row for rows in self._skip_records() for row in rows.filter(event__in=found)}
        # A person's own record overrules their topic's, so it is read first.
        for row in sorted(skipped, key=lambda row: (bool(row.topic), row.pk)):
            outcome = found[row.event_id]
            decided = outcome.notified_by | {each.rule for each in outcome.skipped}
            if row.rule not in decided and (row.rule or not outcome.notified_by):
                outcome.skipped.append(row)
        for event_id, outcome in found.items():
            outcome.waits_for = self._expanding.get(event_id, set()) - outcome.notified_by
        return list(found.values())

    def is_routing_behind(self) -> bool:
        """Whether events wait for routing, and so may be missing from a page."""
        oldest = min(self._unrouted_ids, default=LAST_ID)
        return oldest < id_at(timezone.now() - ROUTING_LAG)

    def _notifications_by_name(self, found: dict[UUID, Outcome]) -> Iterable[UUID]:
        """The notifications for their id or current addresses. The index may not have them yet."""
        email, phone = {"email": self.recipient.email}, {"phone": self.recipient.phone}
        names = [{"id": self.key}, email, phone, email | phone]
        rules = {each["rule"] for outcome in found.values() for each in outcome.event.decisions}
        rows = Notification.objects.filter(
            event__in=found, rule__in={"", *rules}, audience__in=list(map(audience_key, names))
        )
        return rows.values_list("pk", flat=True)

    def _add_messages(self, found: dict[UUID, Outcome], ids: list[UUID]) -> None:
        """Of another recipient's notification, only what went to this person's address is added."""
        own = set()
        for row in Notification.objects.filter(pk__in=ids).only("event", "rule", "recipient"):
            if row.recipient in (None, self.key):
                own.add(row.pk)
                found[row.event_id].notified_by.add(row.rule)
        entries = DigestEntry.objects.filter(tenant=self.tenant_id, notification__in=ids)
        joined = {(each.event_id, each.notification_id, each.delivery_id): each for each in entries}
        pks = [pk for pk, *_ in purge.deliveries_of(ids)] + [pk for *_, pk in joined if pk]
        columns = ("event", "notification", "address", "ended_at")
        deliveries = Delivery.objects.only(*columns).in_bulk(pks)
        # A digest belongs to the event that opened it, but only its entries say what is in it.
        direct = [(row.event_id, row.notification_id, pk) for pk, row in deliveries.items()]
        for key in {*direct, *joined}:
            (event_id, notification_id, pk), entry = key, joined.get(key)
            delivery = deliveries.get(pk)
            is_to_them = delivery and delivery.address.lower() in self.addresses
            if event_id not in found or not (notification_id in own or is_to_them):
                continue
            if entry and _is_outside(entry, delivery):
                found[event_id].digest_entries.append(entry)
            elif delivery:
                found[event_id].delivery_ids.append(delivery.pk)

    def _from_deliveries(self, before: UUID) -> list[Row]:
        """Unlike the index this never lags, but it lacks one-offs and a digest's later events."""
        rows = Delivery.objects.filter(tenant=self.tenant_id, recipient=self.key, pk__lt=before)
        return list(rows.order_by("-pk").values_list("pk", "event", "notification")[:BATCH_SIZE])

    def _from_index(self, before: UUID) -> list[Row]:
        facets = [filter_facet("address", address) for address in self.addresses]
        facets.append(filter_facet("recipient", self.key))
        search = Search(self.tenant_id, [[facet] for facet in facets])
        return [(row.pk, row.event_id, row.pk) for row in search.page(BATCH_SIZE, before)]

    def _skip_records(self) -> Iterator[QuerySet[SkippedRecipient]]:
        """One query for each of their names, so that each can be read in the order of an index."""
        rows = SkippedRecipient.objects.filter(tenant=self.tenant_id)
        yield rows.filter(recipient=self.key)
        for address in self.addresses:
            yield rows.filter(**{"email" if "@" in address else "phone": address})
        for each in self._subscriptions:
            yield rows.filter(topic=each.topic.key, event__gte=id_at(each.created_at))

    @cached_property
    def _unrouted_ids(self) -> list[UUID]:
        events = Event.objects.filter(tenant=self.tenant_id, status=EventStatus.RECEIVED)
        ordered = events.order_by("routing_priority", "pk")
        return list(ordered.values_list("pk", flat=True)[:MAX_UNROUTED])

    def _unrouted(self) -> Iterator[UUID]:
        topics = [{"topic": each.topic.key} for each in self._subscriptions]
        may_name = self.mentions("options") | Q(options__contains='{"topic":')
        events: Any = Event.objects.filter(may_name, pk__in=self._unrouted_ids)
        for pk, options in events.values_list("pk", "options").iterator(20):
            if any(entry in topics or self.is_named_by(entry) for entry in options.get("to", ())):
                yield pk

    @cached_property
    def _expanding(self) -> dict[UUID, set[str]]:
        """By event, the keys of the rules whose expansions have yet to reach this person."""
        if not (self.key or self.addresses):
            return {}
        found = defaultdict(set)
        topics = {each.topic_id for each in self._subscriptions}
        may_name = self.mentions("people") | Q(people=[], after__lt=self.recipient.pk or 0)
        for chunk in Expansion.objects.filter(may_name, tenant=self.tenant_id).iterator(20):
            is_subscriber = topics.intersection(chunk.topics) and self.key not in chunk.skip
            if is_subscriber or any(self.is_named_by(given) for given, _ in chunk.people):
                found[chunk.event_id].add(chunk.rule["key"])
        return found


def _is_outside(entry: DigestEntry, digest: Delivery | None) -> bool:
    if digest is None or entry.cancelled:
        return True
    return bool(entry.expires_at and entry.expires_at <= (digest.ended_at or timezone.now()))


def _newest(read: Callable[[UUID], list[Row]], before: UUID, count: int) -> Iterable[Row]:
    """Reads rows, newest first, until it has those of the `count` newest events before `before`.

    Events are not routed in the order of their ids, but no row is older than its event.
    """
    rows: list[Row] = []
    cursor, surplus = LAST_ID, 0
    while batch := read(cursor):
        cursor = batch[-1][0]
        rows += (row for row in batch if row[1] < before)
        if len(batch) < BATCH_SIZE:
            break
        if len(events := sorted({event for _, event, _ in rows})) >= count:
            surplus += len(batch)
            # An id begins with its time in milliseconds.
            is_past = (events[-count].int - cursor.int) >> 80 > CLOCK_SLACK_SECONDS * 1000
            if is_past or surplus > MAX_OUT_OF_ORDER:
                break
    return rows
