"""Finds a tenant's notifications by words and by filters, newest first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import cycle
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from notifications.centre import lookup, sql
from notifications.centre.entries import filter_facet
from notifications.centre.indexing import catch_up
from notifications.centre.query import readings
from notifications.models import Delivery, DigestEntry, Notification
from notifications.states import Status

MOST_CANDIDATES = 2000
# How far the time in a notification's id may be from its `created_at`, in seconds.
CLOCK_SLACK = 60


@dataclass(frozen=True, slots=True)
class Found:
    tenant_id: int
    # A match holds all the phrases of any one reading. None asks nothing of the index.
    readings: list[list[str]] | None
    status: str
    channel: str
    since: datetime | None
    until: datetime | None

    def page(self, limit: int, before: UUID | None = None) -> list[Notification]:
        """The newest matches; for the next page, pass the last one's id as `before`."""
        if self.readings is not None:
            catch_up(self.tenant_id)
        before = min(before or lookup.LAST_ID, _id_at(self.until, CLOCK_SLACK, lookup.LAST_ID))
        found: list[Notification] = []
        with sql.reading():
            for candidates in self._candidates(before, limit):
                found += self._passing(candidates)[: limit - len(found)]
                if len(found) == limit:
                    break
        return found

    def _candidates(self, before: UUID, count: int) -> Iterator[list[UUID]]:
        """The sources take turns, so that the one with fewer matches sets the pace."""
        floor = _id_at(self.since, -CLOCK_SLACK, UUID(int=0))
        sources: list[Callable[[UUID, UUID, int], list[UUID]]] = []
        if self.readings is not None:
            sources.append(self._by_words)
        if self.status:
            sources.append(self._by_status)
        for source in cycle(sources or [self._by_time]):
            ids = source(floor, before, count)
            if source == self._by_status and self.readings is not None:
                yield lookup.holding(ids, self.readings)
            else:
                yield ids
            if len(ids) < count:
                return
            before, count = ids[-1], min(count * 2, MOST_CANDIDATES)

    def _by_words(self, floor: UUID, before: UUID, count: int) -> list[UUID]:
        ids: set[UUID] = set()
        for phrases in self.readings or ():
            ids.update(lookup.newest(self.tenant_id, phrases, floor, before, count))
        return sorted(ids, reverse=True)[:count]

    def _by_status(self, floor: UUID, before: UUID, count: int) -> list[UUID]:
        ids: list[UUID] = []
        for rows in self._with_status():
            rows = rows.filter(
                tenant_id=self.tenant_id, notification__gte=floor, notification__lt=before
            )
            ids += rows.order_by("-notification_id").values_list("notification", flat=True)[:count]
        return sorted(ids, reverse=True)[:count]

    def _with_status(self, channel: str = "") -> tuple[QuerySet[Any], QuerySet[Any]]:
        """Deliveries, and places in digests."""
        asked = {"status": self.status} | ({"channel": channel} if channel else {})
        joined = Q(**{f"delivery__{name}": value for name, value in asked.items()})
        if self.status == Status.PENDING:
            joined |= Q(delivery=None)
        return Delivery.objects.filter(**asked), DigestEntry.objects.filter(joined)

    def _by_time(self, floor: UUID, before: UUID, count: int) -> list[UUID]:
        rows = self._in_time().filter(tenant_id=self.tenant_id, pk__gte=floor, pk__lt=before)
        return list(rows.order_by("-pk").values_list("pk", flat=True)[:count])

    def _in_time(self) -> QuerySet[Notification]:
        bounds = {"created_at__gte": self.since, "created_at__lt": self.until}
        return Notification.objects.filter(**{k: v for k, v in bounds.items() if v})

    def _passing(self, ids: list[UUID]) -> list[Notification]:
        """Every source keeps within the tenant; asking again here would only mislead a planner."""
        rows = self._in_time().filter(pk__in=ids)
        if self.status:
            own, joined = (
                Exists(some.filter(event=OuterRef("event"), notification=OuterRef("pk")))
                for some in self._with_status(self.channel)
            )
            rows = rows.filter(own | joined)
        return list(rows.order_by("-pk"))


def search(
    tenant_id: int,
    query: str | None = None,
    *,
    status: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
    **fields: str,
) -> Found:
    """`fields`: recipient, channel, source, type, category, template, address, `data.NAME`."""
    facets = [filter_facet(name, value) for name, value in fields.items()]
    if query is None:
        asked = [facets] if facets else None
    else:
        asked = [[*phrases, *facets] for phrases in readings(tenant_id, query)]
    return Found(tenant_id, asked, status, fields.get("channel", ""), since, until)


def _id_at(moment: datetime | None, slack: int, otherwise: UUID) -> UUID:
    """An id begins with its time in milliseconds, so a span of time is a span of ids."""
    if moment is None:
        return otherwise
    return UUID(int=max(0, int((moment.timestamp() + slack) * 1000)) << 80)
