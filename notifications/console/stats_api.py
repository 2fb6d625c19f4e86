from datetime import timedelta
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.models.configs import CHANNELS
from notifications.console import stats
from notifications.intake.serializers import MomentField
from notifications.models import Lane, Rollup
from notifications.states import ENDED
from tenants.api.serializers import Strict
from tenants.api.views import TenantView

MOST_INTERVALS = 1000


class StatsSelection(Strict):
    since = MomentField(required=False, help_text="By default, a day before `until`.")
    until = MomentField(required=False, help_text="By default, now.")
    interval = serializers.ChoiceField(list(stats.STEPS), default="hour")
    channel = serializers.ChoiceField(CHANNELS, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        until = attrs.get("until") or timezone.now()
        since, interval = attrs.get("since") or until - timedelta(days=1), attrs["interval"]
        if since >= until:
            raise serializers.ValidationError({"since": "It must be before `until`."})
        step = stats.STEPS[interval]
        end = stats.start_of(until + step - timedelta.resolution, interval)
        span = stats.Span(stats.start_of(since, interval), end, interval)
        if span.until - span.since > MOST_INTERVALS * step:
            limit = f"The limit is {MOST_INTERVALS:,} {interval}s."
            raise serializers.ValidationError({"since": limit})
        return attrs | {"span": span}


class CountsSerializer(serializers.Serializer[Any]):
    statuses = serializers.SerializerMethodField()
    failure_rate = serializers.FloatField(
        allow_null=True, help_text="Failed and bounced, among those and the sent and delivered."
    )

    def get_statuses(self, totals: stats.Totals) -> dict[str, int]:
        return {status.value: totals.statuses[status] for status in ENDED}


class TotalsSerializer(CountsSerializer):
    half_sent_within_ms = serializers.SerializerMethodField()
    most_sent_within_ms = serializers.SerializerMethodField(help_text="95% of them.")

    def get_half_sent_within_ms(self, totals: stats.Totals) -> int | None:
        return totals.within_ms(0.5)

    def get_most_sent_within_ms(self, totals: stats.Totals) -> int | None:
        return totals.within_ms(0.95)


class PointSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    channel = serializers.ChoiceField(CHANNELS)
    counts = CountsSerializer()


class ReasonSerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    reason = serializers.CharField()
    channel = serializers.ChoiceField(CHANNELS)
    count = serializers.IntegerField()


class BacklogSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="Pending deliveries that are due.")
    is_more = serializers.BooleanField(help_text=f"Counting stops at {stats.MOST_COUNTED:,}.")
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

    @extend_schema(operation_id="stats", parameters=[StatsSelection])
    def summary(self, request: Request, **_: Any) -> Response:
        """How the deliveries that were created in a span of whole hours or days have ended."""
        given = {name: value for name, value in request.query_params.items() if value}
        asked = StatsSelection().run_validation(given)
        span, only = asked["span"], {"channel": asked["channel"]} if "channel" in asked else {}
        found = stats.read(self.get_queryset().filter(**only), span)
        answer = {
            "since": span.since,
            "until": span.until,
            "total": found.total,
            "channels": found.channels,
            "series": [
                {"at": at, "channel": channel, "counts": found.series[at, channel]}
                for at, channel in sorted(found.series)
            ],
            "reasons": [
                {"status": status, "reason": reason, "channel": channel, "count": count}
                for (status, reason, channel), count in found.reasons.most_common()
            ],
            "backlog": stats.backlog(Lane.objects.filter(tenant=self.tenant.id, **only)),
        }
        return Response(StatsSerializer(answer).data)
