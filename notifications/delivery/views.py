from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.delivery import control, orders, serializers
from notifications.models import Delivery
from notifications.states import Status
from tenants.api.views import ReadView


def for_listing(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    return deliveries.defer("content", "step", "person").prefetch_related(
        "lane__tenant__daily_counts", "lane__config"
    )


class DeliveriesView(ReadView):
    queryset = Delivery.objects.all()
    selection = serializers.SelectionSerializer
    take_query = ("replay_selected", "cancel")

    def get_queryset(self) -> QuerySet[Delivery]:
        deliveries = super().get_queryset()
        return for_listing(deliveries) if self.action == "list" else deliveries

    def get_serializer_class(self) -> Any:
        return (
            serializers.DeliveryDetailSerializer if self.detail else serializers.DeliverySerializer
        )

    @extend_schema(
        request=serializers.ReplaySerializer, responses={202: serializers.DeliveryDetailSerializer}
    )
    @action(["POST"], detail=True)
    def replay(self, request: Request, **_: Any) -> Response:
        """Send an ended delivery again, under the same id."""
        orders.replay(self.get_object(), self.author, **self.read(serializers.ReplaySerializer))
        return Response(self.get_serializer(self.get_object()).data, 202)

    @extend_schema(
        operation_id="deliveries_replay_selected",
        request=serializers.BulkReplaySerializer,
        responses=serializers.ReplayedSerializer,
    )
    @action(["POST"], detail=False, url_path="replay")
    def replay_selected(self, request: Request, **_: Any) -> Response:
        """Replay the selected deliveries that failed and have not expired."""
        selected, options = self._selected(serializers.BulkReplaySerializer, "replayed")
        failed, dry_run = control.replayable(selected), options["dry_run"]
        current = options["current_template"]
        count = failed.count() if dry_run else control.replay(failed, current_template=current)
        return Response({"replayed": count, "dry_run": dry_run})

    @extend_schema(request=serializers.BulkSerializer, responses=serializers.CancelledSerializer)
    @action(["POST"], detail=False)
    def cancel(self, request: Request, **_: Any) -> Response:
        """Cancel the selected deliveries that are pending, and all retries of those in flight."""
        selected, options = self._selected(serializers.BulkSerializer, "cancelled")
        if dry_run := options["dry_run"]:
            counts = (selected.filter(status=s).count() for s in (Status.PENDING, Status.SENDING))
            done = control.Cancelled(*counts)
        elif options["event"]:
            done = control.cancel_for(selected, options["event"])
        else:
            done = control.cancel(selected)
        return Response({**asdict(done), "dry_run": dry_run})

    def _selected(self, schema: Any, action: str) -> tuple[QuerySet[Delivery], dict[str, Any]]:
        # Filters count in the query too: to ignore one there would select everything.
        given = schema().run_validation(self.request.query_params.dict()) | self.read(schema)
        if not given.get("dry_run"):
            filters = serializers.SelectionSerializer().fields.items()
            named = sorted(name for name, field in filters if field.source in given)
            orders.audit_selection(self.author, action, named)
        options = {
            name: given.pop(name, False) for name in ("dry_run", "current_template", "event")
        }
        return self.get_queryset().filter(**given), options
