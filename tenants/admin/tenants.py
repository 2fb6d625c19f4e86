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
from tenants.admin.editable import EditableAdmin, shown_once
from tenants.admin.forms import Form
from tenants.admin.operations import Operation
from tenants.models import Tenant
from tenants.serializers import IngestSecretSerializer, NewTenantSerializer, TenantSerializer


@admin.register(Tenant)
class TenantAdmin(EditableAdmin):
    tenant_path = "pk"
    serializer = TenantSerializer
    shared_serializer = NewTenantSerializer
    edits = Right.OWN
    remove_label = ""
    heavy = ("ingest_secret", "previous_ingest_secret", "branding", "test_allow")
    list_display = ("slug", "name", "state", "created")
    list_filter = ("suspended", "test_mode")
    search_fields = ("slug", "name")
    details = ("state", "api_url", "ingest_url", "api_rate_limit", "created")
    hints = {
        "slug": "Names the tenant in URLs. It cannot be changed.",
        "test_allow": "Addresses that are really sent to in test mode, one a line.",
    }
    operations = (
        Operation(
            "suspend",
            "Suspend",
            Right.OPERATE,
            lambda tenant: not tenant.suspended,
            warning="Its calls are refused, its members are shut out and its deliveries wait.",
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
        return self.allows(request, Right.OPERATE)

    def questions(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def build_form(self, request: HttpRequest, tenant: Tenant | None, obj: Any = None) -> Form:
        form = super().build_form(request, tenant, obj)
        if not rights.is_operator(request):
            del form.controls["rate_limit"]
        return form

    def write(self, request: HttpRequest, tenant: Tenant | None, obj: Any, data: Any) -> Any:
        schema = self.schema(tenant, obj, data=data, partial=obj is not None)
        schema.context["operator"] = rights.is_operator(request)
        return writes.save(schema, self.author(request, tenant))

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Any]:
        return {"timezone": sorted(available_timezones())}

    def made_secrets(self, saved: Any) -> Mapping[str, str]:
        return {
            name: saved.data[name] for name in ("api_key", "ingest_secret") if name in saved.data
        }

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
        return self.switch(request, tenant, "suspended", suspended=True)

    def resume(self, request: HttpRequest, tenant: Tenant, data: Any) -> str:
        return self.switch(request, tenant, "resumed", suspended=False)

    def replace_secret(self, request: HttpRequest, tenant: Tenant, data: Any) -> list[Panel]:
        writes.replace_ingest_secret(tenant, self.author(request, tenant), data.get("overlap"))
        return [shown_once({"ingest_secret": tenant.ingest_secret})]
