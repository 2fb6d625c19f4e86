"""The filters that lead from the dashboard's numbers to their deliveries."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from notifications.console.rollups import FAILED, SENT
from notifications.console.stats import Interval, Span, due_in
from notifications.models import Delivery, Lane
from notifications.states import ENDED, Status
from tenants.access import Right
from tenants.admin import rights

PERIODS: dict[str, tuple[int, Interval]] = {
    "24 hours": (24, "hour"),
    "7 days": (7, "day"),
    "30 days": (30, "day"),
}
HOUR = "%Y-%m-%dT%H"


def spelled(span: Span) -> str:
    return f"{span.since:{HOUR}}_{span.until:{HOUR}}"


class CreatedFilter(SimpleListFilter):
    """An id begins with its time, so a span of hours is a span of the index."""

    title = "time created"
    parameter_name = "created"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        offered = {spelled(Span.last(*size)): f"Last {name}" for name, size in PERIODS.items()}
        if value := self.value():
            offered.setdefault(value, value.replace("T", " ").replace("_", ":00 to ") + ":00")
        return list(offered.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (value := self.value()):
            return queryset
        return queryset.filter(**self.as_lookups(value))

    @staticmethod
    def as_lookups(value: str) -> dict[str, Any]:
        try:
            since, until = map(_first_id, value.split("_"))
        except ValueError as error:
            raise IncorrectLookupParameters from error
        return {"pk__gte": since, "pk__lt": until}


def _first_id(hour: str) -> UUID:
    seconds = datetime.strptime(hour, HOUR).replace(tzinfo=UTC).timestamp()
    return UUID(int=int(seconds) * 1000 << 80)


class OutcomeFilter(SimpleListFilter):
    title = "outcome"
    parameter_name = "outcome"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [
            ("due", "Due and waiting"),
            ("sent", "Sent or delivered"),
            ("failed", "Failed or bounced"),
            ("ended", "Ended in any way"),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> QuerySet[Delivery]:
        if not (value := self.value()):
            return queryset
        if value == "due":
            return due_in(rights.within(request, Right.READ, Lane.objects.all()), queryset)
        return queryset.filter(**self.as_lookups(value))

    @staticmethod
    def as_lookups(value: str) -> dict[str, Any]:
        """In a form that a bulk job can store."""
        if value == "due":
            now = datetime.now(UTC)
            return {"status__in": [Status.PENDING], "due_at__lte": now, "lane__due_at__lte": now}
        if not (statuses := {"sent": SENT, "failed": FAILED, "ended": ENDED}.get(value)):
            raise IncorrectLookupParameters
        return {"status__in": list(statuses)}
