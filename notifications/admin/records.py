"""Bookkeeping tables, for operators. Members see attempts and receipts on a delivery's page."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from notifications.admin.deliveries import attempt_panel
from notifications.models import Allowance, Attachment, Attempt, IdempotencyKey, Receipt
from tenants.access import Right
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, shown


class RecordAdmin(ScopedAdmin):
    sees = Right.OPERATE


@admin.register(Attempt)
class AttemptAdmin(RecordAdmin):
    heavy = ("request", "reply", "detail")
    list_display = ("__str__", "owner", "config", "provider", "started")
    exact_search = True
    search_fields = ("delivery",)
    search_help_text = "A delivery's id"
    details = ("delivery",)

    def started(self, attempt: Attempt) -> str:
        return shown(attempt.started_at)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return [attempt_panel(request, obj, obj.delivery.event)]


@admin.register(Receipt)
class ReceiptAdmin(RecordAdmin):
    tenant_path = "config__tenant"
    heavy = ("detail",)
    list_display = ("status", "config", "address", "provider_id", "created")
    details = ("status", "delivery", "config", "address", "provider_id", "detail", "created")


@admin.register(Attachment)
class AttachmentAdmin(RecordAdmin):
    tenant_path = "event__tenant"
    heavy = ("content", "event__data", "event__options", "event__message", "event__decisions")
    list_select_related = ("event",)
    list_display = ("filename", "owner", "content_type")
    details = ("event", "filename", "content_type")

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(event__sensitive=False)


@admin.register(IdempotencyKey)
class IdempotencyKeyAdmin(RecordAdmin):
    heavy = ("event_ids",)
    list_display = ("key", "owner", "created")
    details = ("key", "event_ids", "created")


@admin.register(Allowance)
class AllowanceAdmin(RecordAdmin):
    tenant_path = "config__tenant"
    heavy = ("grants",)
    list_display = ("config", "owner")
    details = ("config", "recent_sends")

    def recent_sends(self, allowance: Any) -> int:
        return sum(count for _, count in allowance.grants)
