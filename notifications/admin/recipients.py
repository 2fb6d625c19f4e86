"""Recipients, their devices, preferences and suppressions."""

from dataclasses import asdict
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from notifications.admin import timelines
from notifications.admin.choices import choices_page
from notifications.admin.deliveries import deliveries_panel
from notifications.console.data.erase import erase
from notifications.console.data.traces import Traces
from notifications.delivery import control
from notifications.models import Delivery, Device, Preferences, Recipient, Suppression
from notifications.recipients import serializers as schemas
from notifications.recipients.fields import IdField, refuse_member_id
from notifications.recipients.links import Link
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, link, table, url_of
from tenants.admin.editable import EditableAdmin
from tenants.admin.operations import Operation
from tenants.api.serializers import Configuration, NamedField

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


class OwnRecipientField(NamedField):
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
class RecipientAdmin(timelines.WithTimeline, EditableAdmin):
    stories = staticmethod(timelines.of_recipient)
    serializer = RecipientSchema
    heavy = ("data", "preferences")
    list_display = ("key", "owner", "name", "email", "phone", "locale", "created")
    exact_search = True
    search_fields = ("key", "email", "phone")
    search_help_text = "A whole id, email or phone"
    details = ("created", "preferences")
    exported = ("key", "name", "email", "phone", "locale", "timezone", "created_at")
    hints = {"quiet_hours": "Times such as 22:00, in the recipient's zone."}
    remove_warning = "Their devices are deleted too. This cannot be undone."
    operations = (
        Operation(
            "erase_data",
            "Erase",
            warning="The recipient, their messages and their events' data are erased, and what is"
            " pending for them is cancelled. Suppressions are kept. This cannot be undone.",
        ),
    )

    def erase_data(self, request: HttpRequest, obj: Recipient, data: Any) -> list[Panel]:
        done = erase(Traces(obj.tenant_id, obj), self.author(request, obj.tenant))
        counts = asdict(done) | {"rules": ", ".join(done.rules) or "none"}
        labels = {"notifications": "Notifications deleted", "rules": "Rules that still name them"}
        facts = [
            (labels.get(name, name.replace("_", " ").capitalize()), str(value))
            for name, value in counts.items()
        ]
        return [Panel("Erased", facts=facts)]

    def list_buttons(self, request: HttpRequest) -> list[dict[str, Any]]:
        defaults = {"label": "Default preferences", "url": url_of(Preferences, page="defaults")}
        return [defaults, *super().list_buttons(request)]

    def get_urls(self) -> list[Any]:
        own = self.route("<path:object_id>/preferences/", self.choices_view, "preferences")
        return [own, *super().get_urls()]

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        choices = {"label": "Preferences", "url": url_of(Recipient, obj.pk, "preferences")}
        return [choices, *super().buttons(request, obj)]

    def choices_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        obj = self.find(request, object_id)
        whose, back = Link(obj.tenant_id, obj.key), url_of(Recipient, obj.pk)
        return choices_page(self, request, obj.tenant, whose, obj, back=back)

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

    def get_urls(self) -> list[Any]:
        return [self.route("defaults/", self.defaults_view, "defaults"), *super().get_urls()]

    def defaults_view(self, request: HttpRequest) -> HttpResponse:
        chosen = self.chosen_tenant(request)
        tenant = chosen.pop("tenant")
        return choices_page(self, request, tenant, Link(tenant.pk), None, **chosen)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        obj = self.find(request, object_id)
        whose = Link(obj.tenant_id, address=obj.address)
        return choices_page(self, request, obj.tenant, whose, obj, back=url_of(Preferences))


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
    exported = ("channel", "address", "reason", "created_at")
    remove_label = "Lift"
    remove_warning = "Messages go to this address again, unless another entry suppresses it."
