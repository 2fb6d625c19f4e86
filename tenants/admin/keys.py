"""The admin of API keys."""

from collections.abc import Mapping
from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from tenants.access import Right
from tenants.admin.display import badge
from tenants.admin.editable import EditableAdmin
from tenants.models import ApiKey
from tenants.serializers import ApiKeySerializer


@admin.register(ApiKey)
class ApiKeyAdmin(EditableAdmin):
    serializer = shared_serializer = ApiKeySerializer
    shared_label = "None: an operator's key, which works in every tenant"
    add_shared_label = "Add an operator's key instead"
    edit_right = Right.OWN
    remove_label = "Revoke"
    remove_warning = "Calls with this key are refused from now on. This cannot be undone."
    list_display = ("__str__", "owner", "scope", "state", "created")
    list_filter = ("scope",)
    search_fields = ("name", "prefix")
    detail_fields = ("state", "created", "revoked_at")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.revoked_at) and super().has_delete_permission(request, obj)

    def new_secrets(self, saved: Any) -> Mapping[str, str]:
        return {"api_key": saved.instance.token} if saved.instance.token else {}

    def audit_filter(self, obj: Any) -> Q:
        return Q(subject__endswith=f"({obj.prefix}…)")

    @admin.display(description="Tenant")
    def owner(self, obj: Any) -> str:
        return str(obj.tenant or "(operator)")

    def state(self, key: ApiKey) -> str:
        return badge("revoked" if key.revoked_at else "active")
