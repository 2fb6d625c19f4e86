"""Statistics of deliveries: counts by status, failure rate, time to send and backlog."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.models.configs import CHANNEL_CHOICES
from notifications.fields import AwareDateTimeField
from notifications.models import Lane, Rollup
from notifications.states import ENDED
from notifications.stats import summary
from tenants.api.serializers import Strict
from tenants.api.views import TenantView

MAX_INTERVALS = 1000


class StatsFilters(Strict):
    since = AwareDateTimeField(required=False, help_text="By default, a day before `until`.")
    until = AwareDateTimeField(required=False, help_text="By default, now.")
    interval = serializers.ChoiceField(list(summary.INTERVALS), default="hour")
    channel = serializers.ChoiceField(CHANNEL_CHOICES, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        until = attrs.get("until") or timezone.now()
        since, interval = attrs.get("since") or until - timedelta(days=1), attrs["interval"]
        if since >= until:
            raise serializers.ValidationError({"since": "It must be before `until`."})
        step = summary.INTERVALS[interval]
        end = summary.start_of(until + step - timedelta.resolution, interval)
        span = summary.TimeSpan(summary.start_of(since, interval), end, interval)
        if span.until - span.since > MAX_INTERVALS * step:
            message = f"The limit is {MAX_INTERVALS:,} {interval}s."
            raise serializers.ValidationError({"since": message})
        return attrs | {"span": span}


class CountsSerializer(serializers.Serializer[Any]):
    statuses = serializers.SerializerMethodField()
    failure_rate = serializers.FloatField(
        allow_null=True, help_text="(failed + bounced) / (failed + bounced + sent + delivered)"
    )

    def get_statuses(self, totals: summary.Totals) -> dict[str, int]:
        return {status.value: totals.statuses[status] for status in ENDED}


class TotalsSerializer(CountsSerializer):
    half_sent_within_ms = serializers.SerializerMethodField()
    most_sent_within_ms = serializers.SerializerMethodField(help_text="The 95th percentile.")

    def get_half_sent_within_ms(self, totals: summary.Totals) -> int | None:
        return totals.within_ms(0.5)

    def get_most_sent_within_ms(self, totals: summary.Totals) -> int | None:
        return totals.within_ms(0.95)


class PointSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    channel = serializers.ChoiceField(CHANNEL_CHOICES)
    counts = CountsSerializer()


class ReasonSerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    reason = serializers.CharField()
    channel = serializers.ChoiceField(CHANNEL_CHOICES)
    count = serializers.IntegerField()


class BacklogSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="Pending deliveries that are due.")
    is_more = serializers.BooleanField(help_text=f"Counting stops at {summary.MAX_BACKLOG:,}.")
    oldest_seconds = serializers.FloatField(allow_null=True)


class StatsSerializer(serializers.Serializer[Any]):
    since = serializers.DateTimeField()
    until = serializers.DateTimeField()
    total = TotalsSerializer()
    channels = serializers.DictField(child=TotalsSerializer())
    series = PointSerializer(many=True)
    reasons = ReasonSerializer(many=True)
    backlog = BacklogSerializer()


class StatsView(TenantView):
    queryset = Rollup.objects.all()
    serializer_class = StatsSerializer
    pagination_class = None
    filter_backends = ()

    @extend_schema(operation_id="stats", parameters=[StatsFilters])
    def summary(self, request: Request, **_: Any) -> Response:
        """Count the outcomes of the deliveries created in a period of whole hours or days."""
        query = {name: value for name, value in request.query_params.items() if value}
        filters = StatsFilters().run_validation(query)
        span = filters["span"]
        lookups = {"channel": filters["channel"]} if "channel" in filters else {}
        stats = summary.read(self.get_queryset().filter(**lookups), span)
        body = {
            "since": span.since,
            "until": span.until,
            "total": stats.total,
            "channels": stats.channels,
            "series": [
                {"at": at, "channel": channel, "counts": stats.series[at, channel]}
                for at, channel in sorted(stats.series)
            ],
            "reasons": [
                {"status": status, "reason": reason, "channel": channel, "count": count}
                for (status, reason, channel), count in stats.reasons.most_common()
            ],
            "backlog": summary.backlog(Lane.objects.filter(tenant=self.tenant.id, **lookups)),
        }
        return Response(StatsSerializer(body).data)
