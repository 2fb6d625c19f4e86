"""From the entries of `to` to the people they name, each once."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.conf import settings
from rest_framework.exceptions import ValidationError

from notifications.content.context import Occasion
from notifications.content.liquid import LiquidError, compile_condition, compile_value
from notifications.intake.serializers import reader
from notifications.models import Topic
from notifications.recipients.fields import IdField, InlineRecipient
from notifications.recipients.people import member_entries
from notifications.routing.rules import Rule
from notifications.sql.people import subscribers
from notifications.states import Entrance
from tenants.api.problems import describe

MOST_PROBLEMS = 5
SMALL_TOPIC = 200
WITHHELD = "Part of `to` could not be used. To say why might quote the sensitive event."


def is_liquid(value: Any) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


@dataclass(slots=True)
class Audience:
    # By audience key: what was said of each person, with `id` if they have one.
    people: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Inline recipients that intake has not already stored.
    unstored: list[dict[str, Any]] = field(default_factory=list)
    # Topics that are too large to be reached in one batch.
    large_topics: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, entry: str | dict[str, Any]) -> None:
        said = {"id": entry} if isinstance(entry, str) else entry
        if "id" in said:
            key = f"id:{said['id']}"
        else:
            key = f"to:{said.get('email', '').lower()} {said.get('phone', '')}"
        self.people[key] = said | self.people.get(key, {})

    def note(self, problem: str) -> None:
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(problem[:300])


class Groups:
    """Members, topics and conditions, each looked up once in a batch."""

    def __init__(self) -> None:
        self.condition = cache(compile_condition)
        self.members = cache(member_entries)
        self.topic = cache(self._topic)

    def _topic(self, tenant_id: int, key: str) -> tuple[int, list[str]] | None:
        """Its id and its first recipients: more than SMALL_TOPIC if it is large."""
        topic = Topic.objects.filter(tenant_id=tenant_id, key=key).first()
        if topic is None:
            return None
        return topic.pk, [row.key for row in subscribers([topic.pk], 0, SMALL_TOPIC + 1)]


def audience_of(rule: Rule, occasion: Occasion, groups: Groups) -> Audience:
    audience, tenant_id = Audience(), occasion.row.tenant_id
    entries = (
        list(_resolved(rule, occasion, audience)) if rule.to else occasion.options.get("to", [])
    )
    if not (rule.to or entries) and occasion.row.entrance == Entrance.INGEST:
        entries = [{"members": True}]
    for entry in entries:
        if isinstance(entry, dict) and "topic" in entry:
            _add_topic(audience, entry["topic"], groups.topic(tenant_id, entry["topic"]))
            continue
        everyone = isinstance(entry, dict) and "members" in entry
        for person in groups.members(tenant_id) if everyone else [entry]:
            audience.add(person)
            if everyone or rule.to:
                audience.unstored.append(person)
    if audience.problems and occasion.row.sensitive:
        audience.problems = [WITHHELD]
    return audience


def _add_topic(audience: Audience, key: str, topic: tuple[int, list[str]] | None) -> None:
    if topic is None:
        audience.note(f"There is no topic called {key}.")
    elif (
        len(topic[1]) > SMALL_TOPIC or len(audience.people) > settings.TIDINGS_MAX_LISTED_RECIPIENTS
    ):
        audience.large_topics.append(topic[0])
    else:
        for recipient in topic[1]:
            audience.add(recipient)


def _resolved(rule: Rule, occasion: Occasion, audience: Audience) -> Iterator[Any]:
    """A rule's entries with the event's values in them. A bad one costs only itself."""
    for index, entry in enumerate(rule.to):
        place = f"to[{index}]"
        if is_liquid(entry):
            yield from _listed(entry, place, occasion, audience)
        elif isinstance(entry, dict) and is_liquid(entry.get("topic")):
            if (key := _value(entry["topic"], place, occasion, audience)) is not None:
                yield {"topic": str(key)[:200].replace("\0", "")}
        elif isinstance(entry, dict) and any(map(is_liquid, entry.values())):
            fields = {k: _value(v, f"{place}.{k}", occasion, audience) for k, v in entry.items()}
            yield from _inline(fields, place, occasion, audience)
        else:
            yield entry


def _value(source: Any, place: str, occasion: Occasion, audience: Audience) -> Any:
    try:
        return compile_value(source).resolve(occasion.context()) if is_liquid(source) else source
    except LiquidError as error:
        audience.note(f"{place}: {error}")
        return None


def _listed(source: str, place: str, occasion: Occasion, audience: Audience) -> Iterator[Any]:
    value = _value(source, place, occasion, audience)
    items = value if isinstance(value, list) else [value]
    if len(items) > (most := settings.TIDINGS_MAX_LISTED_RECIPIENTS):
        audience.note(f"{place}: the limit is {most:,} entries.")
        return
    for item in items:
        if isinstance(item, dict):
            yield from _inline(item, place, occasion, audience)
        elif item not in (None, ""):
            try:
                yield IdField.read(item)
            except ValidationError as error:
                audience.note(f"{place}: {describe(error)}")


def _inline(
    fields: dict[str, Any], place: str, occasion: Occasion, audience: Audience
) -> Iterator[Any]:
    """A bad phone number must not cost the person their email, so bad fields are dropped."""
    schema = reader(InlineRecipient, occasion.profile.phone_region)
    fields = {name: value for name, value in fields.items() if value not in (None, "")}
    while True:
        try:
            yield schema.run_validation(fields)
            return
        except ValidationError as error:
            audience.note(f"{place}: {describe(error)}")
            if not fields.keys() & set(error.detail):
                return
            fields = {name: value for name, value in fields.items() if name not in error.detail}
