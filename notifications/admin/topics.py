from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from rest_framework import serializers

from notifications.models import Recipient, Subscription, Topic
from notifications.recipients import topics
from notifications.recipients.fields import IdField, Listed
from notifications.recipients.topic_api import TopicSerializer
from tenants import writes
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, link, table, url_of
from tenants.admin.editable import EditableAdmin
from tenants.admin.operations import Operation
from tenants.api.serializers import Strict

RECENT = 50


class IdsSerializer(Strict):
    recipients = Listed(child=IdField(), help_text="Their ids, one a line.")

    def validate_recipients(self, keys: list[str]) -> list[str]:
        stored = Recipient.objects.filter(tenant_id=self.context["tenant_id"], key__in=keys)
        if unknown := set(keys) - set(stored.values_list("key", flat=True)):
            raise serializers.ValidationError(f"There is no recipient {min(unknown)}.")
        return keys


@admin.register(Topic)
class TopicAdmin(EditableAdmin):
    serializer = TopicSerializer
    list_display = ("key", "owner", "created")
    search_fields = ("key",)
    details = ("created",)
    remove_warning = "Its recipients stay. Rules and events that name it reach nobody through it."
    operations = (
        Operation("subscribe", "Add recipients", schema=IdsSerializer),
        Operation("unsubscribe", "Take recipients out", schema=IdsSerializer),
    )

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        latest = obj.subscriptions.select_related("recipient").order_by("-recipient_id")[:RECENT]
        rows = [(each.recipient, each.recipient.name, each.recipient.email) for each in latest]
        more = link(url_of(Subscription, topic=obj.pk), "All its recipients")
        return [table("Recipients", ("ID", "Name", "Email"), rows, more=more)]

    def subscribe(self, request: HttpRequest, topic: Topic, data: Any) -> str:
        added = topics.subscribe(topic.tenant_id, topic.key, data["recipients"])
        writes.audit(self.author(request, topic.tenant), "changed", topic, ["recipients"])
        return f"Added {added:,}."

    def unsubscribe(self, request: HttpRequest, topic: Topic, data: Any) -> str:
        removed = topics.unsubscribe(topic, data["recipients"])
        writes.audit(self.author(request, topic.tenant), "changed", topic, ["recipients"])
        return f"Took out {removed:,}."


@admin.register(Subscription)
class SubscriptionAdmin(ScopedAdmin):
    tenant_path = "topic__tenant"
    heavy = ("recipient__data",)
    list_select_related = ("recipient",)
    linked_by = ("topic",)
    list_display = ("recipient", "topic", "owner")
    details = ("recipient", "topic")
