"""The admin of the audit log."""

from django.contrib import admin

from tenants.admin.base import ScopedAdmin
from tenants.admin.display import format_value
from tenants.models import AuditEntry


@admin.register(AuditEntry)
class AuditEntryAdmin(ScopedAdmin):
    list_display = ("created", "owner", "actor", "action", "kind", "subject", "changed")
    search_fields = ("actor", "kind", "subject")
    export_fields = ("created_at", "actor", "action", "kind", "subject", "fields")
    detail_fields = ("created", "actor", "action", "kind", "subject", "changed")

    @admin.display(description="Fields")
    def changed(self, entry: AuditEntry) -> str:
        return format_value(entry.fields)
