"""Finds a tenant's notifications by words and by filters, newest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import cycle, product
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from notifications.models import Delivery, DigestEntry, Notification
from notifications.search import lookup, sql
from notifications.search.entries import filter_facet, has_address
from notifications.search.indexing import catch_up
from notifications.search.metadata import read_metadata
from notifications.search.query import address_forms, parse_query
from notifications.search.words import facet
from notifications.states import Status

MAX_CANDIDATES = 2000
# A page stops checking texts after this many have an email address's words but not the address.
MAX_NEAR_MISSES = 5000
# How far the time in a notification's id may be from its `created_at`.
CLOCK_SLACK_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Search:
    tenant_id: int
    # A match contains all phrases of at least one alternative. None if the index is not needed.
    alternatives: list[list[str]] | None
    status: str = ""
    channel: str = ""
    since: datetime | None = None
    until: datetime | None = None
    # Further alternatives, whose matches count only if they have each of these addresses whole.
    unchecked: Sequence[list[str]] = ()
    emails: Sequence[list[str]] = ()

    def page(self, limit: int, before: UUID | None = None) -> list[Notification]:
        """Returns the newest matches. For the next page, pass the last one's id as `before`."""
        if self.alternatives is not None:
            catch_up(self.tenant_id)
        latest = id_at(self.until, CLOCK_SLACK_SECONDS) if self.until else lookup.LAST_ID
        before = min(before or lookup.LAST_ID, latest)
        found: list[Notification] = []
        near_misses = 0
        with sql.snapshot():
            for candidates in self._candidates(before, limit):
                whole = self._with_whole_emails(candidates)
                found += self._apply_filters(whole)[: limit - len(found)]
                near_misses += len(candidates) - len(whole)
                if len(found) == limit or near_misses > MAX_NEAR_MISSES:
                    break
            else:
                return found
        if left := limit - len(found):
            # Checking is slow, so the rest of the page has only messages to the address.
            found += replace(self, unchecked=(), emails=()).page(left, min(candidates))
        return found

    def _with_whole_emails(self, ids: list[UUID]) -> list[UUID]:
        if not self.emails:
            return ids
        return [
            UUID(metadata.rows[0].id)
            for metadata in read_metadata(list(map(sql.format_id, ids)))
            if all(has_address(metadata, forms) for forms in self.emails)
        ]

    def _candidates(self, before: UUID, count: int) -> Iterator[list[UUID]]:
        """Alternates between the word index and the status query, which share one cursor."""
        floor = id_at(self.since, -CLOCK_SLACK_SECONDS) if self.since else UUID(int=0)
        finders: list[Callable[[UUID, UUID, int], list[UUID]]] = []
        if self.alternatives is not None:
            finders.append(self._by_words)
        if self.status:
            finders.append(self._by_status)
        for finder in cycle(finders or [self._by_time]):
            ids = finder(floor, before, count)
            if finder == self._by_status and self.alternatives is not None:
                yield lookup.filter_matching(ids, [*self.alternatives, *self.unchecked])
            else:
                yield ids
            if len(ids) < count:
                return
            before, count = ids[-1], min(count * 2, MAX_CANDIDATES)

    def _by_words(self, floor: UUID, before: UUID, count: int) -> list[UUID]:
        ids: set[UUID] = set()
        for phrases in [*(self.alternatives or ()), *self.unchecked]:
            ids.update(lookup.newest(self.tenant_id, phrases, floor, before, count))
        return sorted(ids, reverse=True)[:count]

    def _by_status(self, floor: UUID, before: UUID, count: int) -> list[UUID]:
        ids: list[UUID] = []
        for rows in self._with_status():
            rows = rows.filter(tenant_id=self.tenant_id)
            rows = rows.filter(notification__gte=floor, notification__lt=before)
            ids += rows.order_by("-notification_id").values_list("notification", flat=True)[:count]
        return sorted(ids, reverse=True)[:count]

    def _with_status(self, channel: str = "") -> tuple[QuerySet[Any], QuerySet[Any]]:
        """Returns the deliveries and the digest entries that have the requested status."""
        filters = {"status": self.status} | ({"channel": channel} if channel else {})
        via_digest = Q(**{f"delivery__{name}": value for name, value in filters.items()})
        if self.status == Status.PENDING:
            via_digest |= Q(delivery=None)
        return Delivery.objects.filter(**filters), DigestEntry.objects.filter(via_digest)

    def _by_time(self, floor: UUID, before: UUID, count: int) -> list[UUID]:
        rows = self._in_time_range().filter(tenant_id=self.tenant_id, pk__gte=floor, pk__lt=before)
        return list(rows.order_by("-pk").values_list("pk", flat=True)[:count])

    def _in_time_range(self) -> QuerySet[Notification]:
        bounds = {"created_at__gte": self.since, "created_at__lt": self.until}
        return Notification.objects.filter(**{k: v for k, v in bounds.items() if v})

    def _apply_filters(self, ids: list[UUID]) -> list[Notification]:
        """Applies the other filters. Filtering by tenant again would mislead the query planner."""
        rows = self._in_time_range().filter(pk__in=ids)
        if self.status:
            own, via_digest = (
                Exists(queryset.filter(event=OuterRef("event"), notification=OuterRef("pk")))
                for queryset in self._with_status(self.channel)
            )
            rows = rows.filter(own | via_digest)
        return list(rows.order_by("-pk"))


def build_search(
    tenant_id: int,
    query: str | None = None,
    *,
    status: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
    **fields: str,
) -> Search:
    """Builds a Search; call its `page` to run it. `fields` are filters such as `data.NAME`."""
    choices = (_facets(tenant_id, name, value) for name, value in fields.items())
    variants = list(map(list, product(*choices)))
    filters = (status, fields.get("channel", ""), since, until)
    if query is None:
        return Search(tenant_id, variants if fields else None, *filters)
    parsed = parse_query(tenant_id, query)
    alternatives, unchecked = (
        [[*phrases, *variant] for phrases in each for variant in variants]
        for each in (parsed.alternatives, parsed.unchecked)
    )
    return Search(tenant_id, alternatives, *filters, unchecked, parsed.emails)


def _facets(tenant_id: int, name: str, value: str) -> set[str]:
    """Returns the terms of which a notification needs one to pass a filter."""
    found = {filter_facet(name, value)}
    if name == "category":
        # Entries that were indexed by 0.2.0 or earlier have the category as it was spelt.
        found.add(facet(name, value))
    elif name == "address":
        found.update(filter_facet(name, form) for form in address_forms(tenant_id, value))
    return found


def id_at(time: datetime, slack: int = 0) -> UUID:
    """Returns the lowest id for a time. An id begins with its creation time in milliseconds."""
    return UUID(int=max(0, int((time.timestamp() + slack) * 1000)) << 80)
