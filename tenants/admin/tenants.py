"""The admin of tenants."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest

from tenants import writes
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import Panel, badge
from tenants.admin.editable import EditableAdmin, secrets_panel
from tenants.admin.forms import Form
from tenants.admin.operations import Operation
from tenants.models import Tenant
from tenants.serializers import IngestSecretSerializer, NewTenantSerializer, TenantSerializer


@admin.register(Tenant)
class TenantAdmin(EditableAdmin):
    tenant_path = "pk"
    serializer = TenantSerializer
    shared_serializer = NewTenantSerializer
    edit_right = Right.OWN
    remove_label = ""
    deferred_fields = ("ingest_secret", "previous_ingest_secret", "branding", "test_allow")
    list_display = ("slug", "name", "state", "created")
    list_filter = ("suspended", "test_mode")
    search_fields = ("slug", "name")
    detail_fields = ("state", "api_url", "ingest_url", "api_rate_limit", "created")
    help_texts = {
        "slug": "Names the tenant in URLs. It cannot be changed.",
        "test_allow": "Addresses that are really sent to in test mode, one per line.",
    }
    operations = (
        Operation(
            "suspend",
            "Suspend",
            Right.OPERATE,
            lambda tenant: not tenant.suspended,
            warning="Its calls are refused, its members lose access and its deliveries wait.",
            style="danger",
        ),
        Operation("resume", "Resume", Right.OPERATE, lambda tenant: tenant.suspended),
        Operation(
            "replace_secret",
            "Replace ingest secret",
            Right.OWN,
            warning="A new secret is made, and shown once.",
            schema=IngestSecretSerializer,
        ),
    )

    def tenant_of(self, obj: Any) -> Tenant:
        return obj

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_right(request, Right.OPERATE)

    def build_form(self, request: HttpRequest, tenant: Tenant | None, obj: Any = None) -> Form:
        form = super().build_form(request, tenant, obj)
        if not rights.is_operator(request):
            del form.controls["rate_limit"]
        return form

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Any]:
        return {"timezone": sorted(available_timezones())}

    def new_secrets(self, saved: Any) -> Mapping[str, str]:
        return {key: saved.data[key] for key in ("api_key", "ingest_secret") if key in saved.data}

    def state(self, tenant: Tenant) -> str:
        if tenant.suspended:
            return badge("suspended")
        return badge("test mode" if tenant.test_mode else "active")

    def api_url(self, tenant: Tenant) -> str:
        return f"{settings.TIDINGS_PUBLIC_URL}/api/v1/tenants/{tenant.slug}"

    def api_rate_limit(self, tenant: Tenant) -> str:
        limit = tenant.rate_limit or settings.TIDINGS_RATE_LIMIT
        return "{count:,} requests in {seconds:,} s".format(**limit) if limit else "None"

    def ingest_url(self, tenant: Tenant) -> str:
        return f"{settings.TIDINGS_PUBLIC_URL}/webhooks/{tenant.slug}/ingest"

    def suspend(self, request: HttpRequest, tenant: Tenant, data: Any) -> str:
        return self.set_state(request, tenant, "suspended", suspended=True)

    def resume(self, request: HttpRequest, tenant: Tenant, data: Any) -> str:
        return self.set_state(request, tenant, "resumed", suspended=False)

    def replace_secret(self, request: HttpRequest, tenant: Tenant, data: Any) -> list[Panel]:
        writes.replace_ingest_secret(tenant, self.author(request, tenant), data.get("overlap"))
        return [secrets_panel({"ingest_secret": tenant.ingest_secret})]
