"""Recipients, their devices, preferences and suppressions."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest
from rest_framework import serializers

from notifications.admin.deliveries import deliveries_panel
from notifications.delivery import control
from notifications.models import Delivery, Device, Preferences, Recipient, Suppression
from notifications.recipients import serializers as schemas
from notifications.recipients.fields import IdField, refuse_member_id
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, link, table, url_of
from tenants.admin.editable import EditableAdmin
from tenants.api.serializers import Configuration

MOST_DEVICES = 100


class RecipientSchema(schemas.RecipientSerializer, Configuration):
    """With the id in the body, where the API has it in the URL."""

    id = IdField(source="key", help_text="Your own id for this person.")

    def validate_id(self, key: str) -> str:
        refuse_member_id(key)
        return self.validate_key(key)

    def update(self, instance: Recipient, validated_data: Any) -> Any:
        transaction.on_commit(
            lambda: control.reconsider_quiet_hours(instance.tenant_id, instance.key)
        )
        return super().update(instance, validated_data)


class OwnRecipientField(serializers.SlugRelatedField):  # type: ignore[type-arg]
    def get_queryset(self) -> Any:
        return Recipient.objects.filter(tenant_id=self.context["tenant_id"])


class DeviceSchema(schemas.DeviceSerializer, Configuration):
    fixed = ("recipient", "token")
    recipient = OwnRecipientField(
        slug_field="key",
        help_text="The recipient's id.",
        error_messages={"does_not_exist": "There is no recipient with this id."},
    )

    class Meta(schemas.DeviceSerializer.Meta):
        fields = ("recipient", *schemas.DeviceSerializer.Meta.fields)  # type: ignore[assignment]


@admin.register(Recipient)
class RecipientAdmin(EditableAdmin):
    serializer = RecipientSchema
    heavy = ("data", "preferences")
    list_display = ("key", "owner", "name", "email", "phone", "locale", "created")
    exact_search = True
    search_fields = ("key", "email", "phone")
    search_help_text = "A whole id, email or phone"
    details = ("created", "preferences")
    hints = {"quiet_hours": "Times such as 22:00, in the recipient's zone."}
    remove_warning = "Their devices are deleted too. This cannot be undone."

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        theirs = {"tenant": obj.tenant.slug, "recipient": obj.key}
        devices = [(d, d.app, d.created_at) for d in obj.devices.order_by("-pk")[:MOST_DEVICES]]
        add = link(url_of(Device, page="add", **theirs), "Add a device")
        more = add if self.has_change_permission(request, obj) else ""
        deliveries = Delivery.objects.filter(tenant=obj.tenant, recipient=obj.key)
        return [
            table("Devices", ("Device", "App", "Registered"), devices, more=more),
            deliveries_panel(deliveries, **theirs),
        ]


@admin.register(Device)
class DeviceAdmin(EditableAdmin):
    serializer = DeviceSchema
    heavy = ("recipient__data",)
    list_select_related = ("recipient",)
    list_display = ("__str__", "owner", "recipient", "app", "created")
    list_filter = ("platform",)
    exact_search = True
    search_fields = ("token",)
    search_help_text = "A whole token"
    details = ("recipient", "created")

    def values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        return {"recipient": request.GET.get("recipient")} | super().values(request, schema)


@admin.register(Preferences)
class PreferencesAdmin(ScopedAdmin):
    heavy = ("preferences",)
    list_display = ("__str__", "owner")
    exact_search = True
    search_fields = ("address",)
    search_help_text = "A whole address"
    details = ("address", "preferences")


@admin.register(Suppression)
class SuppressionAdmin(EditableAdmin):
    serializer = schemas.SuppressionSerializer
    heavy = ("detail",)
    list_display = ("address", "owner", "channel", "reason", "created")
    list_filter = ("channel", "reason")
    exact_search = True
    search_fields = ("address",)
    search_help_text = "A whole address"
    details = ("created",)
    remove_label = "Lift"
    remove_warning = "Messages go to this address again, unless another entry suppresses it."
