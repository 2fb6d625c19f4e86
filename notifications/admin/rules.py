from collections.abc import Mapping
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from channels_app.models import ChannelConfig, WhatsAppTemplate
from notifications.admin import rule_trial
from notifications.models import Event, Rule, Template, Topic
from notifications.recipients.fields import InlineRecipient, InTopic
from notifications.routing.serializers import RuleSerializer
from tenants.access import Right
from tenants.admin.controls import Control, Group, OneOf, Rows, Text
from tenants.admin.derive import children_of
from tenants.admin.display import Panel, badge, url_of
from tenants.admin.editable import EditableAdmin
from tenants.models import Tenant

MOST_OFFERED = 500


class AllMembers(Group):
    def value(self) -> Any:
        return {"members": True}


def _shape_of(entry: Any) -> str:
    if not isinstance(entry, dict):
        return "recipient"
    return next((shape for shape in ("members", "topic") if shape in entry), "person")


def _entry() -> Control:
    person = children_of(InlineRecipient().fields)
    ids = "Or Liquid that gives one id or a list of them, such as {{ data.watchers }}."
    liquid = "A field may take its value from the event, as in {{ data.customer.email }}."
    shapes: dict[str, Control] = {
        "recipient": Text(label="A recipient's ID", help=ids),
        "person": Group(
            label="A person or address",
            help=liquid,
            children={"id": person["id"]} | person,
            required=True,
        ),
        "topic": Group(label="A topic", children=children_of(InTopic().fields), required=True),
        "members": AllMembers(label="The tenant's members", children={}),
    }
    return OneOf(children=shapes, shape_of=_shape_of)


@admin.register(Rule)
class RuleAdmin(EditableAdmin):
    serializer = RuleSerializer
    heavy = ("to", "condition")
    list_display = ("key", "owner", "events", "source", "channels", "state")
    list_filter = ("active",)
    search_fields = ("key", "event_type")
    details = ("state", "updated_at")
    starts_with = {"steps": [{}]}
    trial_template = "admin/console/rule_trial.html"
    remove_label = "Deactivate"
    remove_warning = "It matches no more events. You can make it active again."
    hints = {
        "key": "Your name for it, such as order-shipped. It cannot be changed.",
        "priority": "For events that set none.",
        "ttl": "Nothing is sent later than this after it was due.",
        "steps": "Each step sends on one channel. Without a template it sends a plain default.",
    }

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return (not obj or obj.active) and super().has_delete_permission(request, obj)

    def refine(self, controls: dict[str, Control], values: dict[str, Any], obj: Any) -> None:
        steps: Any = controls.pop("steps")
        steps.noun = "step"
        del controls["to"]
        help = "With nobody here, it goes to those whom the event names."
        controls["to"] = Rows(label="To", help=help, make=_entry, noun="recipient", empty=[])
        controls["steps"] = steps

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Any]:
        kinds: dict[str, Any] = {
            "template": Template,
            "config": ChannelConfig,
            "whatsapp_template": WhatsAppTemplate,
        }
        topics = Topic.objects.filter(tenant=tenant).values_list("key", flat=True)[:MOST_OFFERED]
        return {"topic": topics} | {
            name: model.serving(tenant and tenant.pk).values_list("key", flat=True)
            for name, model in kinds.items()
        }

    def try_out(self, request: HttpRequest, tenant: Any, obj: Any, data: Any) -> list[Panel]:
        key = data.pop("key", "draft")
        schema = self.schema(tenant, data={"steps": [], **data, "active": True}, partial=True)
        schema.is_valid(raise_exception=True)
        return rule_trial.try_out(tenant.pk, {**schema.validated_data, "key": key})

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        if not self.allows(request, Right.SEND, obj):
            return super().buttons(request, obj)
        kind = (obj.event_type or "*").replace("*", "test")
        url = url_of(Event, page="test", tenant=obj.tenant.slug, type=kind, source=obj.source)
        return [{"label": "Send a test event", "url": url}, *super().buttons(request, obj)]

    def events(self, rule: Rule) -> str:
        return rule.event_type or "(all)"

    def channels(self, rule: Any) -> str:
        return ", ".join(step["channel"] for step in rule.steps)

    def state(self, rule: Rule) -> str:
        return badge("active" if rule.active else "inactive")
