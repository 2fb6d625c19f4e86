"""Deliveries: list, replay and cancel."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.delivery import serializers
from notifications.delivery.actions import audited, changes
from notifications.delivery.serializers import DeliveryDetailSerializer, prepare_for_list
from notifications.models import Delivery, Expansion
from notifications.states import Status
from tenants.api.lists import apply_filters
from tenants.api.views import ReadView


class DeliveriesView(ReadView):
    queryset = Delivery.objects.all()
    filter_serializer = serializers.DeliveryFilters
    query_actions = ("replay_selected", "cancel")

    def get_queryset(self) -> QuerySet[Delivery]:
        deliveries = super().get_queryset()
        return prepare_for_list(deliveries) if self.action == "list" else deliveries

    def get_serializer_class(self) -> Any:
        return DeliveryDetailSerializer if self.detail else serializers.DeliverySerializer

    @extend_schema(request=serializers.ReplaySerializer, responses={202: DeliveryDetailSerializer})
    @action(["POST"], detail=True)
    def replay(self, request: Request, **_: Any) -> Response:
        """Send a delivery that has ended again, with the same id."""
        delivery, options = self.get_object(), self.validate_body(serializers.ReplaySerializer)
        audited.replay(delivery, self.author, **options)
        return Response(self.get_serializer(self.get_object()).data, 202)

    @extend_schema(
        operation_id="deliveries_replay_selected",
        request=serializers.BulkReplaySerializer,
        responses=serializers.ReplayedSerializer,
    )
    @action(["POST"], detail=False, url_path="replay")
    def replay_selected(self, request: Request, **_: Any) -> Response:
        """Replay the deliveries that match the filters, have failed and have not expired."""
        selected, options = self._select(serializers.BulkReplaySerializer, "replayed")
        failed, dry_run = changes.replayable(selected), options["dry_run"]
        current = options["current_template"]
        count = failed.count() if dry_run else changes.replay(failed, current_template=current)
        return Response({"replayed": count, "dry_run": dry_run})

    @extend_schema(request=serializers.BulkSerializer, responses=serializers.CancelledSerializer)
    @action(["POST"], detail=False)
    def cancel(self, request: Request, **_: Any) -> Response:
        """Cancel the pending deliveries that match the filters. Those in flight are not retried."""
        selected, options = self._select(serializers.BulkSerializer, "cancelled")
        if dry_run := options["dry_run"]:
            counts = (selected.filter(status=s).count() for s in (Status.PENDING, Status.SENDING))
            result = changes.CancelCounts(*counts)
        elif options["event"]:
            result = changes.cancel_for_event(selected, options["event"])
        else:
            result = changes.cancel(selected)
        return Response({**asdict(result), "dry_run": dry_run})

    def _select(self, schema: Any, action: str) -> tuple[QuerySet[Delivery], dict[str, Any]]:
        # Filters in the query string apply too. Ignoring one would select every delivery.
        context = self.get_serializer_context()
        values = schema(context=context).run_validation(self.request.query_params.dict())
        values = values | self.validate_body(schema)
        if not values.get("dry_run"):
            fields = serializers.DeliveryFilters().fields.items()
            filter_names = sorted(name for name, field in fields if field.source in values)
            # Many clients leave out a filter whose variable is unset.
            if action == "cancelled" and not filter_names:
                raise ValidationError(
                    'Give a filter. To cancel every pending delivery, give {"status": "pending"}.'
                )
            audited.audit_bulk_action(self.author, action, filter_names)
            if action == "cancelled" and {*filter_names} <= {"event", "status"}:
                self._stop_expansions(values)
        options = {k: values.pop(k, False) for k in ("dry_run", "current_template", "event")}
        return apply_filters(self.get_queryset(), values), options

    def _stop_expansions(self, filters: dict[str, Any]) -> None:
        """The rest of a large topic would match these filters as soon as it is routed."""
        if filters.get("status", Status.PENDING) == Status.PENDING:
            event = {"event": filters["event"]} if "event" in filters else {}
            changes.stop_expansions(Expansion.objects.filter(tenant=self.tenant.id, **event))
