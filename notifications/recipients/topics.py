"""Topics: named lists of recipients."""

from collections.abc import Iterable

from django.conf import settings
from rest_framework.exceptions import ValidationError

from notifications.models import Recipient, Topic
from notifications.sql import dialect, people


def subscribe(tenant_id: int, topic_key: str, recipient_keys: Iterable[str]) -> int:
    """Add stored recipients to a topic, creating it if need be; answer how many were new to it."""
    most = settings.TIDINGS_MAX_TOPIC_RECIPIENTS
    with dialect.writing():
        locked = Topic.objects.select_for_update()
        topic, _ = locked.get_or_create(tenant_id=tenant_id, key=topic_key)
        added = people.subscribe(topic.pk, tenant_id, recipient_keys)
        topic.at_most += added
        if topic.at_most > most:
            topic.at_most = topic.subscriptions.count()
        if added and topic.at_most > most:
            raise ValidationError({"recipients": f"A topic holds at most {most:,} recipients."})
        topic.save(update_fields=["at_most"])
    return added


def unsubscribe(topic: Topic, recipient_keys: Iterable[str]) -> int:
    """Answers how many were in the topic."""
    named = Recipient.objects.filter(tenant_id=topic.tenant_id, key__in=recipient_keys)
    return topic.subscriptions.filter(recipient__in=named).delete()[0]
