"""Topics, which are named lists of recipients: their serializers, subscribe and unsubscribe."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.conf import settings
from django.db.models import Exists, F, OuterRef
from django.db.models.functions import Lower
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from notifications.content.usage import check_unused, topic_users
from notifications.models import Recipient, Subscription, Topic
from notifications.recipients.fields import BoundedListField, EntryField, InlineRecipient
from notifications.sql import dialect, people
from tenants.api.fields import KeyField
from tenants.api.serializers import ConfigurationSerializer, Strict

# Far more than one event can list, so only an address that thousands share reaches it.
MAX_ADDRESS_MATCHES = 5000


class TopicSerializer(ConfigurationSerializer):
    key = KeyField()
    size = serializers.SerializerMethodField()

    class Meta:
        model = Topic
        fields = ("key", "size", "created_at")

    def get_size(self, topic: Topic) -> int:
        return getattr(topic, "size", None) or 0

    def remove(self, instance: Topic) -> None:
        check_unused("topic", topic_users(instance))
        super().remove(instance)


class SubscriberField(EntryField):
    documented_as = (InlineRecipient,)

    def to_internal_value(self, data: Any) -> Any:
        entry = super().to_internal_value(data)
        if isinstance(entry, dict) and "id" not in entry:
            raise ValidationError("A topic's recipients need ids.")
        return entry


class SubscribersSerializer(Strict):
    recipients = BoundedListField(child=SubscriberField())


def subscribe(tenant_id: int, topic_key: str, recipient_keys: Iterable[str]) -> int:
    """Adds stored recipients to a topic, which is created if needed. Returns how many it added."""
    limit = settings.TIDINGS_MAX_TOPIC_RECIPIENTS
    with dialect.write_transaction():
        locked = Topic.objects.select_for_update()
        topic, _ = locked.get_or_create(tenant_id=tenant_id, key=topic_key)
        added = people.subscribe(topic.pk, tenant_id, recipient_keys)
        topic.at_most += added
        if topic.at_most > limit:
            topic.at_most = topic.subscriptions.count()
        if added and topic.at_most > limit:
            raise ValidationError({"recipients": f"A topic holds at most {limit:,} recipients."})
        topic.save(update_fields=["at_most"])
    return added


def unsubscribe(topic: Topic, recipient_keys: Iterable[str]) -> int:
    """Removes recipients from a topic. Returns how many it removed."""
    recipients = Recipient.objects.filter(tenant_id=topic.tenant_id, key__in=recipient_keys)
    return topic.subscriptions.filter(recipient__in=recipients).delete()[0]


def subscribers_with_addresses(
    tenant_id: int, topic_ids: list[int], entries: Sequence[dict[str, Any]]
) -> Iterator[str]:
    """Yields the ids of the topics' subscribers who have the email or phone of any entry."""
    for name, column in (("email", Lower("email")), ("phone", F("phone"))):
        if addresses := [entry[name].lower() for entry in entries if entry.get(name)]:
            subscribed = Subscription.objects.filter(topic__in=topic_ids, recipient=OuterRef("pk"))
            found = Recipient.objects.alias(address=column).filter(
                Exists(subscribed), tenant=tenant_id, address__in=addresses
            )
            yield from found.values_list("key", flat=True)[:MAX_ADDRESS_MATCHES]
