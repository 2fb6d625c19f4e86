"""The people whom routing left out of events."""

from collections import Counter, defaultdict

from django.contrib import admin
from django.db.models import F

from notifications.admin.deliveries import LARGE_EVENT_FIELDS
from notifications.models import Event, SkippedRecipient
from notifications.models.notifications import SkipReason
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, link, table, url_of

MAX_ROWS = 20
MAX_COUNTED = 20_000


def left_out_by_rule(event: Event) -> dict[str, str]:
    """For each rule that left someone out of the event, a sentence that says how many, and why."""
    rows = event.skipped.order_by("pk").values_list("rule", "reason", "topic")
    counts = Counter(rows[:MAX_COUNTED])
    at_least = "at least " * (counts.total() == MAX_COUNTED)
    parts = defaultdict(list)
    for (rule, reason, topic), count in counts.most_common():
        # A rule with only webhooks and chats is for nobody, so it has left nobody out.
        if not rule or reason == SkipReason.NO_PERSONAL_STEP:
            continue
        who = f"the topic {topic}" if topic else f"{at_least}{count:,}"
        parts[rule].append(f"{who} ({reason.replace('_', ' ')})")
    return {rule: f"Left out: {', '.join(each[:MAX_ROWS])}." for rule, each in parts.items()}


def skipped_panels(event: Event) -> list[Panel]:
    """A table of the event's first skipped recipients, if it has any."""
    found = event.skipped.order_by("pk")[:MAX_ROWS]
    rows = [(str(row), row.rule, row.get_reason_display()) for row in found]
    more = link(url_of(SkippedRecipient, event=event.pk), "All who were left out")
    return [table("Left out", ("Who", "Rule", "Why"), rows, more=more)] if rows else []


@admin.register(SkippedRecipient)
class SkippedRecipientAdmin(ScopedAdmin):
    deferred_fields = tuple(f"event__{name}" for name in LARGE_EVENT_FIELDS)
    list_select_related = ("event",)
    list_display = ("__str__", "owner", "event", "rule", "reason")
    list_filter = ("reason",)
    unindexed_filters = ("reason",)
    link_filters = ("event",)
    exact_search = True
    search_fields = ("recipient", "topic")
    address_columns = (F("email"), F("phone"))
    search_help_text = "A recipient's id, a one-off email or phone, or a topic"
    detail_fields = ("event", "rule", "recipient", "email", "phone", "topic", "reason")
