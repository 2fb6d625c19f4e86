"""The baseline's API: single events and batches."""

import hashlib
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.urls import path
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from benchmarks.baseline.celery import app
from benchmarks.baseline.models import Delivery, Event, Tenant
from benchmarks.baseline.tasks import deliver


class EventSerializer(serializers.Serializer[Any]):
    type = serializers.CharField(max_length=200)
    source = serializers.CharField(max_length=200, default="")  # type: ignore[assignment]
    data = serializers.JSONField(default=dict)  # type: ignore[assignment]


class BatchSerializer(serializers.Serializer[Any]):
    events = EventSerializer(many=True)


def authenticate(request: Request, slug: str) -> Tenant:
    key = request.META.get("HTTP_AUTHORIZATION", "").removeprefix("Bearer ")
    try:
        return Tenant.objects.get(slug=slug, key_hash=hashlib.sha256(key.encode()).hexdigest())
    except Tenant.DoesNotExist:
        raise exceptions.PermissionDenied from None


def accept(tenant: Tenant, given: list[dict[str, Any]]) -> list[dict[str, Any]]:
    events = [Event(tenant=tenant, **fields) for fields in given]
    deliveries = [Delivery(event=event) for event in events]
    with transaction.atomic():
        Event.objects.bulk_create(events)
        Delivery.objects.bulk_create(deliveries)
    with app.producer_or_acquire() as producer:
        for delivery in deliveries:
            deliver.apply_async((str(delivery.id),), producer=producer)
    return [{"id": event.id} for event in events]


class EventView(APIView):
    def post(self, request: Request, slug: str) -> Response:
        tenant, serializer = authenticate(request, slug), EventSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        return Response(accept(tenant, [serializer.validated_data])[0], 202)


class BatchView(APIView):
    def post(self, request: Request, slug: str) -> Response:
        tenant, serializer = authenticate(request, slug), BatchSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        return Response({"events": accept(tenant, serializer.validated_data["events"])}, 202)


urlpatterns = [
    path("api/v1/tenants/<slug:slug>/events", EventView.as_view()),
    path("api/v1/tenants/<slug:slug>/events/batch", BatchView.as_view()),
    path("readyz", lambda request: HttpResponse()),
]
