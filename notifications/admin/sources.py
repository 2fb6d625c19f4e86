from django.contrib import admin

from notifications.intake.sources import SourceSerializer
from notifications.models import Source
from tenants.admin.editable import EditableAdmin


@admin.register(Source)
class SourceAdmin(EditableAdmin):
    serializer = SourceSerializer
    heavy = ("secret", "previous_secret")
    list_display = ("key", "owner", "kind", "created")
    list_filter = ("kind",)
    search_fields = ("key",)
    details = ("ingest_url", "previous_secret_until", "updated_at")
    remove_warning = "Its webhooks are refused from now on."
    hints = {"secret": "The signing secret, as the service has it."}

    def ingest_url(self, source: Source) -> str:
        return SourceSerializer().get_ingest_url(source)
