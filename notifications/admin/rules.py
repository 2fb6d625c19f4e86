"""Rules: their form, and its preview."""

from collections.abc import Mapping
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from notifications.admin import rule_preview
from notifications.admin.step_controls import steps_control
from notifications.models import Event, Rule, Topic
from notifications.recipients.fields import InlineRecipient, TopicEntry
from notifications.routing.serializers import RuleSerializer
from tenants.access import Right
from tenants.admin.controls import Control, Group, OneOf, Rows, Text
from tenants.admin.display import Panel, badge, url_of
from tenants.admin.editable import EditableAdmin
from tenants.admin.field_controls import controls_for
from tenants.models import Tenant

MAX_TOPICS = 500
TO_HELP = (
    "If this is empty, the rule notifies the recipients that the event names. An ingested webhook,"
    " such as GitHub's, names none, so it goes to all of the tenant's members."
)


class AllMembers(Group):
    def value(self) -> Any:
        return {"members": True}


def _shape_of(entry: Any) -> str:
    if not isinstance(entry, dict):
        return "recipient"
    return next((shape for shape in ("members", "topic") if shape in entry), "person")


def _entry_control() -> Control:
    person = controls_for(InlineRecipient().fields)
    id_help = "Or Liquid that gives one id or a list of them, such as {{ data.watchers }}."
    person_help = "A field may take its value from the event, as in {{ data.customer.email }}."
    shapes: dict[str, Control] = {
        "recipient": Text(label="A recipient's ID", help=id_help),
        "person": Group(
            label="A person or address",
            help=person_help,
            children={"id": person["id"]} | person,
            required=True,
        ),
        "topic": Group(label="A topic", children=controls_for(TopicEntry().fields), required=True),
        "members": AllMembers(label="The tenant's members", children={}),
    }
    return OneOf(children=shapes, shape_of=_shape_of)


@admin.register(Rule)
class RuleAdmin(EditableAdmin):
    serializer = RuleSerializer
    deferred_fields = ("to", "condition")
    list_display = ("key", "owner", "events", "source", "channels", "state")
    list_filter = ("active",)
    link_filters = ("source",)
    search_fields = ("key", "event_type")
    detail_fields = ("state", "updated_at")
    initial_values = {"steps": [{}]}
    preview_template = "admin/tidings/rule_preview.html"
    remove_label = "Deactivate"
    remove_warning = "It matches no more events. You can make it active again."
    help_texts = {
        "key": "Your name for it, such as order-shipped. It cannot be changed.",
        "condition": 'Liquid, such as data.total > 100 or recipient.data.plan == "pro".',
        "category": "What recipients can opt out of, such as billing. If it is empty, their"
        " preference page shows the rule's key.",
        "priority": "Used for events that have no priority.",
        "ttl": "A delivery expires this long after it was due.",
    }

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return (not obj or obj.active) and super().has_delete_permission(request, obj)

    def form_values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        return super().form_values(request, schema) | {"tenant_id": schema.tenant_id}

    def adjust_controls(
        self, controls: dict[str, Control], values: dict[str, Any], obj: Any
    ) -> None:
        # Removed first, so that they come last.
        del controls["to"], controls["steps"]
        controls["to"] = Rows(
            label="To", help=TO_HELP, make=_entry_control, noun="recipient", empty=[]
        )
        controls["steps"] = steps_control(values["tenant_id"])

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Any]:
        topics = Topic.objects.filter(tenant=tenant).values_list("key", flat=True)
        return {"topic": topics[:MAX_TOPICS]}

    def preview_draft(self, request: HttpRequest, tenant: Any, obj: Any, data: Any) -> list[Panel]:
        key = data.pop("key", "draft")
        draft = {"steps": [], **data, "active": True}
        schema = self.serializer_for(tenant, data=draft, partial=True)
        schema.is_valid(raise_exception=True)
        return rule_preview.preview_panels(tenant.pk, {**schema.validated_data, "key": key})

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        if not self.has_right(request, Right.SEND, obj):
            return super().buttons(request, obj)
        name = (obj.event_type or "*").replace("*", "test")
        url = url_of(Event, page="test", tenant=obj.tenant.slug, type=name, source=obj.source)
        return [{"label": "Send a test event", "url": url}, *super().buttons(request, obj)]

    def events(self, rule: Rule) -> str:
        return rule.event_type or "(all)"

    def channels(self, rule: Any) -> str:
        return ", ".join(step["channel"] for step in rule.steps)

    def state(self, rule: Rule) -> str:
        return badge("active" if rule.active else "inactive")
