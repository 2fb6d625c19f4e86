"""Filters of the delivery list, which the dashboard's links use."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from notifications.delivery.explain import SCHEDULED, has_reason
from notifications.delivery.lanes.holds import is_held, waiting_lanes
from notifications.models import Delivery, Lane
from notifications.models.lanes import HoldReason
from notifications.states import ENDED, OPEN, Status
from notifications.stats.rollups import FAILED_STATUSES, SENT_STATUSES
from notifications.stats.summary import Interval, TimeSpan, due_deliveries
from tenants.access import Right
from tenants.admin import rights

PERIODS: dict[str, tuple[int, Interval]] = {
    "24 hours": (24, "hour"),
    "7 days": (7, "day"),
    "30 days": (30, "day"),
}
OUTCOME_STATUSES = {
    "waiting": OPEN, "sent": SENT_STATUSES, "failed": FAILED_STATUSES, "ended": ENDED,
}  # fmt: skip
HOUR_FORMAT = "%Y-%m-%dT%H"


def format_span(span: TimeSpan) -> str:
    return f"{span.since:{HOUR_FORMAT}}_{span.until:{HOUR_FORMAT}}"


class CreatedFilter(SimpleListFilter):
    """Filters by primary key, which is indexed: an id starts with its creation time."""

    title = "time created"
    parameter_name = "created"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        choices = {format_span(TimeSpan.last(*PERIODS[name])): f"Last {name}" for name in PERIODS}
        if value := self.value():
            choices.setdefault(value, value.replace("T", " ").replace("_", ":00 to ") + ":00")
        return list(choices.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        return queryset.filter(**self.as_lookups(value)) if value else queryset

    @staticmethod
    def as_lookups(value: str) -> dict[str, Any]:
        try:
            since, until = map(_first_id, value.split("_"))
        except ValueError as error:
            raise IncorrectLookupParameters from error
        return {"pk__gte": since, "pk__lt": until}


def _first_id(hour: str) -> UUID:
    seconds = datetime.strptime(hour, HOUR_FORMAT).replace(tzinfo=UTC).timestamp()
    return UUID(int=int(seconds) * 1000 << 80)


class OutcomeFilter(SimpleListFilter):
    title = "outcome"
    parameter_name = "outcome"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [
            ("waiting", "Pending or sending"),
            ("due", "Due and waiting"),
            ("held", "Due and held"),
            ("sent", "Sent or delivered"),
            ("failed", "Failed or bounced"),
            ("ended", "Ended in any way"),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> QuerySet[Delivery]:
        if not (value := self.value()):
            return queryset
        if value == "due":
            return due_deliveries(_lanes(request), queryset)
        if value == "held":
            return queryset.filter(is_held(waiting_lanes(_lanes(request))))
        return queryset.filter(**self.as_lookups(value))

    @staticmethod
    def as_lookups(value: str) -> dict[str, Any]:
        """Returns plain look-ups, which a bulk job can store."""
        now = datetime.now(UTC)
        if value == "held":
            return {"held": True, "due_at__lte": now}
        if value == "due":
            return {"status__in": [Status.PENDING], "due_at__lte": now, "lane__due_at__lte": now}
        if value not in OUTCOME_STATUSES:
            raise IncorrectLookupParameters
        return {"status__in": list(OUTCOME_STATUSES[value])}


class ReasonFilter(SimpleListFilter):
    """Its menu offers the reasons for waiting. A link may give any other, or an empty one."""

    title = "reason"
    parameter_name = "reason"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        reasons = dict.fromkeys((SCHEDULED, *HoldReason.values, self.value()))
        return [(reason, reason or "(none)") for reason in reasons if reason is not None]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> QuerySet[Delivery]:
        if (reason := self.value()) is None:
            return queryset
        return queryset.filter(has_reason(reason, _lanes(request)))


def _lanes(request: HttpRequest) -> QuerySet[Lane]:
    lanes = rights.filter_rows(request, Right.READ, Lane.objects.all())
    return lanes.filter(tenant__slug=slug) if (slug := request.GET.get("tenant")) else lanes
