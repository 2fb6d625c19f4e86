"""Recipients, their devices, preferences and suppressions."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse

from notifications.admin import erasure, timelines
from notifications.admin.preferences import describe_choices, preferences_page
from notifications.delivery.actions import changes
from notifications.models import Device, Preferences, Recipient, Suppression
from notifications.privacy.data_subject import DataSubject
from notifications.recipients import earlier_addresses, opt_outs
from notifications.recipients import serializers as schemas
from notifications.recipients.fields import IdField, reject_member_id
from notifications.recipients.preferences import PreferenceOwner
from tenants.access import Right
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, link, table, url_of
from tenants.admin.editable import EditableAdmin
from tenants.admin.operations import Operation
from tenants.api.serializers import ConfigurationSerializer, SafeSlugRelatedField

MAX_DEVICES = 100


class RecipientFormSerializer(schemas.RecipientSerializer, ConfigurationSerializer):
    """Takes the id as a field. The API takes it from the URL."""

    id = IdField(source="key", help_text="Your own id for this person.")

    def validate_id(self, key: str) -> str:
        reject_member_id(key)
        return self.validate_key(key)

    def update(self, instance: Recipient, validated_data: Any) -> Any:
        transaction.on_commit(lambda: changes.recheck_quiet_hours(instance.tenant_id, instance.key))
        earlier_addresses.record([(vars(instance), validated_data)])
        # That may have added opt-outs, and saving writes every column.
        instance.refresh_from_db(fields=["preferences"])
        return super().update(instance, validated_data)

    def remove(self, instance: Recipient) -> None:
        opt_outs.delete_recipient(instance.tenant_id, instance.key)


class TenantRecipientField(SafeSlugRelatedField):
    def get_queryset(self) -> Any:
        return Recipient.objects.filter(tenant_id=self.context["tenant_id"])


class DeviceFormSerializer(schemas.DeviceSerializer, ConfigurationSerializer):
    immutable_fields = ("recipient", "token")
    recipient = TenantRecipientField(
        slug_field="key",
        help_text="The recipient's id.",
        error_messages={"does_not_exist": "There is no recipient with this id."},
    )

    class Meta(schemas.DeviceSerializer.Meta):
        fields = ("recipient", *schemas.DeviceSerializer.Meta.fields)  # type: ignore[assignment]


@admin.register(Recipient)
class RecipientAdmin(timelines.TimelineAdmin, EditableAdmin):
    load_timelines = staticmethod(timelines.of_recipient)
    serializer = RecipientFormSerializer
    deferred_fields = ("data", "preferences")
    list_display = ("key", "owner", "name", "email", "phone", "locale", "created")
    exact_search = True
    search_fields = ("key",)
    address_columns = (Lower("email"), F("phone"))
    search_help_text = "A whole id, email or phone"
    detail_fields = ("created", "preferences")
    export_fields = ("key", "name", "email", "phone", "locale", "timezone", "created_at")
    help_texts = {"quiet_hours": "Times such as 22:00, in the recipient's zone."}
    remove_warning = "Their devices are deleted too. This cannot be undone."
    operations = (Operation("erase_data", "Erase", warning=erasure.WARNING, style="danger"),)

    def preferences(self, recipient: Recipient) -> list[str]:
        return describe_choices(recipient.preferences)

    def erase_data(self, request: HttpRequest, obj: Recipient, data: Any) -> list[Panel]:
        person = DataSubject(obj.tenant_id, obj)
        return erasure.erase_and_report(person, self.author(request, obj.tenant))

    def erase_address_view(self, request: HttpRequest) -> HttpResponse:
        return erasure.by_address_page(self, request)

    def list_buttons(self, request: HttpRequest) -> list[dict[str, Any]]:
        own = [{"label": "Default preferences", "url": url_of(Preferences, page="defaults")}]
        if self.has_right(request, Right.EDIT):
            own.append(
                {"label": erasure.BY_ADDRESS, "url": url_of(Recipient, page="erase_address")}
            )
        return own + super().list_buttons(request)

    def get_urls(self) -> list[Any]:
        return [
            self.route("erase/", self.erase_address_view, "erase_address"),
            self.route("<path:object_id>/preferences/", self.preferences_view, "preferences"),
            *super().get_urls(),
        ]

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        button = {"label": "Preferences", "url": url_of(Recipient, obj.pk, "preferences")}
        return [button, *super().buttons(request, obj)]

    def preferences_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        obj = self.find_row(request, object_id)
        owner, back = PreferenceOwner(obj.tenant_id, obj.key), url_of(Recipient, obj.pk)
        return preferences_page(self, request, obj.tenant, owner, obj, back=back)

    def lead_panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return [timelines.latest_events_panel(obj)]

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        filters = {"tenant": obj.tenant.slug, "recipient": obj.key}
        devices = [(d, d.app, d.created_at) for d in obj.devices.order_by("-pk")[:MAX_DEVICES]]
        add = link(url_of(Device, page="add", **filters), "Add a device")
        more = add if self.has_change_permission(request, obj) else ""
        return [table("Devices", ("Device", "App", "Registered"), devices, more=more)]


@admin.register(Device)
class DeviceAdmin(EditableAdmin):
    serializer = DeviceFormSerializer
    deferred_fields = ("recipient__data",)
    list_select_related = ("recipient",)
    list_display = ("__str__", "owner", "recipient", "app", "created")
    list_filter = ("platform",)
    exact_search = True
    search_fields = ("token",)
    search_help_text = "A whole token"
    detail_fields = ("recipient", "created")

    def form_values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        return {"recipient": request.GET.get("recipient")} | super().form_values(request, schema)


@admin.register(Preferences)
class PreferencesAdmin(ScopedAdmin):
    deferred_fields = ("preferences",)
    list_display = ("__str__", "owner")
    exact_search = True
    search_fields = ("address",)
    address_columns = (F("address"),)
    search_help_text = "A whole address"

    def get_urls(self) -> list[Any]:
        return [self.route("defaults/", self.defaults_view, "defaults"), *super().get_urls()]

    def defaults_view(self, request: HttpRequest) -> HttpResponse:
        chosen = self.chosen_tenant(request)
        tenant = chosen.pop("tenant")
        return preferences_page(self, request, tenant, PreferenceOwner(tenant.pk), None, **chosen)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        obj = self.find_row(request, object_id)
        owner = PreferenceOwner(obj.tenant_id, address=obj.address)
        return preferences_page(self, request, obj.tenant, owner, obj, back=url_of(Preferences))


@admin.register(Suppression)
class SuppressionAdmin(EditableAdmin):
    serializer = schemas.SuppressionSerializer
    deferred_fields = ("detail",)
    list_display = ("address", "owner", "channel", "reason", "created")
    list_filter = ("channel", "reason")
    exact_search = True
    search_fields = ("address",)
    address_columns = (F("address"),)
    search_help_text = "A whole address"
    detail_fields = ("created",)
    export_fields = ("channel", "address", "reason", "created_at")
    remove_label = "Lift"
    remove_warning = "Messages are sent to this address again, unless another entry suppresses it."
