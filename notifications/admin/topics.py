"""Topics and their subscriptions."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from rest_framework import serializers

from notifications.models import Recipient, Subscription, Topic
from notifications.recipients import topics
from notifications.recipients.fields import BoundedListField, IdField
from tenants import writes
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, link, table, url_of
from tenants.admin.editable import EditableAdmin
from tenants.admin.operations import Operation
from tenants.api.serializers import Strict

MAX_ROWS = 50


class RecipientIdsSerializer(Strict):
    recipients = BoundedListField(child=IdField(), help_text="Their ids, one per line.")

    def validate_recipients(self, keys: list[str]) -> list[str]:
        stored = Recipient.objects.filter(tenant_id=self.context["tenant_id"], key__in=keys)
        if unknown := set(keys) - set(stored.values_list("key", flat=True)):
            raise serializers.ValidationError(f"There is no recipient {min(unknown)}.")
        return keys


@admin.register(Topic)
class TopicAdmin(EditableAdmin):
    serializer = topics.TopicSerializer
    list_display = ("key", "owner", "created")
    search_fields = ("key",)
    detail_fields = ("created",)
    remove_warning = "Its recipients stay, but are no longer notified through this topic."
    operations = (
        Operation("subscribe", "Add recipients", schema=RecipientIdsSerializer),
        Operation("unsubscribe", "Remove recipients", schema=RecipientIdsSerializer),
    )

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        latest = obj.subscriptions.select_related("recipient").order_by("-recipient_id")[:MAX_ROWS]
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
        return f"Removed {removed:,}."


@admin.register(Subscription)
class SubscriptionAdmin(ScopedAdmin):
    tenant_path = "topic__tenant"
    deferred_fields = ("recipient__data",)
    list_select_related = ("recipient",)
    link_filters = ("topic",)
    list_display = ("recipient", "topic", "owner")
    detail_fields = ("recipient", "topic")
