"""Internal tables, for operators. Members see attempts and receipts on a delivery's page."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from notifications.admin.deliveries import LARGE_EVENT_FIELDS, attempt_panel
from notifications.models import Attachment, Attempt, IdempotencyKey, RateLimitWindow, Receipt
from tenants.access import Right
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, format_value


class RecordAdmin(ScopedAdmin):
    view_right = Right.OPERATE


@admin.register(Attempt)
class AttemptAdmin(RecordAdmin):
    deferred_fields = ("request", "reply", "detail")
    list_display = ("__str__", "owner", "config", "provider", "started")
    exact_search = True
    search_fields = ("delivery",)
    search_help_text = "A delivery's id"
    detail_fields = ("delivery",)

    def started(self, attempt: Attempt) -> str:
        return format_value(attempt.started_at)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return [attempt_panel(request, obj, obj.delivery.event)]


@admin.register(Receipt)
class ReceiptAdmin(RecordAdmin):
    tenant_path = "config__tenant"
    deferred_fields = ("detail",)
    list_display = ("status", "config", "address", "provider_id", "created")
    detail_fields = ("status", "delivery", "config", "address", "provider_id", "detail", "created")


@admin.register(Attachment)
class AttachmentAdmin(RecordAdmin):
    tenant_path = "event__tenant"
    deferred_fields = ("content", *(f"event__{name}" for name in LARGE_EVENT_FIELDS))
    list_select_related = ("event",)
    list_display = ("filename", "owner", "content_type")
    detail_fields = ("event", "filename", "content_type")

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(event__sensitive=False)


@admin.register(IdempotencyKey)
class IdempotencyKeyAdmin(RecordAdmin):
    deferred_fields = ("event_ids",)
    list_display = ("key", "owner", "created")
    detail_fields = ("key", "event_ids", "created")


@admin.register(RateLimitWindow)
class RateLimitWindowAdmin(RecordAdmin):
    tenant_path = "config__tenant"
    deferred_fields = ("grants",)
    list_display = ("config", "owner")
    detail_fields = ("config", "recent_sends")

    def recent_sends(self, window: Any) -> int:
        return sum(count for _, count in window.grants)
