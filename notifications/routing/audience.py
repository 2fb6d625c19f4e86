"""Resolves the entries of `to` into people, a chunk at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.conf import settings
from rest_framework.exceptions import ValidationError

from notifications.content.context import EventContext
from notifications.content.liquid import LiquidError, compile_condition, compile_value
from notifications.models import Expansion, Topic
from notifications.recipients.fields import IdField, InlineRecipient
from notifications.recipients.people import member_entries
from notifications.recipients.topics import subscribers_with_addresses
from notifications.rules.catalogue import Rule
from notifications.sql.people import subscribers
from notifications.states import Entrance
from tenants.api.fields import is_liquid
from tenants.api.problems import first_error_message
from tenants.api.serializers import cached_serializer

MAX_PROBLEMS = 5
# Subscribers in a chunk. The first is small, because the events behind this one wait for it.
FIRST_CHUNK_SIZE = 200
CHUNK_SIZE = 1000


def audience_key(given: dict[str, Any]) -> str:
    """The same for entries that name the same recipient, or the same one-off."""
    if "id" in given:
        return f"id:{given['id']}"
    return f"to:{given.get('email', '').lower()} {given.get('phone', '')}"


@dataclass(slots=True)
class Audience:
    """One chunk of a rule's audience. Everyone who is listed in `to` is in the first."""

    # By audience key: the fields that were given for each person, with `id` if they have one.
    people: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Inline recipients that intake has not already stored.
    unstored: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # In the first chunk: the ids of the topics, by key.
    topics: dict[str, int] = field(default_factory=dict)
    # Where the next chunk starts, if there is one.
    rest: Expansion | None = None
    # Set if an earlier chunk chose these people: by audience key, their duplicate addresses.
    chosen: dict[str, list[str]] = field(default_factory=dict)

    def add(self, entry: str | dict[str, Any]) -> str:
        given = {"id": entry} if isinstance(entry, str) else entry
        key = audience_key(given)
        self.people[key] = given | self.people.get(key, {})
        return key

    def add_subscribers(self, rest: Expansion, size: int, fetch: Callable[..., Any]) -> None:
        """Add the next subscribers of the expansion's topics, and advance it past them."""
        found, skip = fetch(tuple(rest.topics), rest.after, size + 1), set(rest.skip)
        for subscriber in found[:size]:
            rest.after = subscriber.id
            if subscriber.key and subscriber.key not in skip:
                self.add(subscriber.key)
        self.rest = rest if len(found) > size else None

    def recipient_ids(self) -> list[str]:
        return [given["id"] for given in self.people.values() if "id" in given]

    def add_problem(self, problem: str) -> None:
        if len(self.problems) < MAX_PROBLEMS and problem[:300] not in self.problems:
            self.problems.append(problem[:300])


class LookupCache:
    """Caches members, topics and compiled conditions for one batch."""

    def __init__(self) -> None:
        self.condition = cache(compile_condition)
        self.members = cache(member_entries)
        self.subscribers = cache(subscribers)
        self.topic = cache(lambda **names: Topic.objects.filter(**names).first())


def listed(rule: Rule, event: EventContext, lookups: LookupCache) -> Audience:
    """The people and the topics that the rule is for, without the topics' subscribers."""
    audience, tenant_id = Audience(), event.row.tenant_id
    entries = _resolve_entries(rule, event, audience) if rule.to else event.options.get("to", [])
    if not entries and event.row.entrance == Entrance.INGEST:
        entries = [{"members": True}]
    for entry in entries:
        if isinstance(entry, dict) and "topic" in entry:
            if topic := lookups.topic(tenant_id=tenant_id, key=entry["topic"]):
                audience.topics[topic.key] = topic.pk
            else:
                audience.add_problem(f"There is no topic called {entry['topic']}.")
            continue
        everyone = isinstance(entry, dict) and "members" in entry
        for person in lookups.members(tenant_id) if everyone else [entry]:
            audience.add(person)
            if everyone or rule.to:
                audience.unstored.append(person)
    return audience


def first_chunk(rule: Rule, event: EventContext, lookups: LookupCache) -> Audience:
    audience, tenant_id = listed(rule, event, lookups), event.row.tenant_id
    if audience.topics:
        topics = list(audience.topics.values())
        # Duplicates are found within a chunk, so a subscriber joins the entry with their address.
        one_offs = [given for given in audience.people.values() if "id" not in given]
        for key in subscribers_with_addresses(tenant_id, topics, one_offs):
            audience.add(key)
        rest = Expansion(tenant_id=tenant_id, topics=topics, skip=audience.recipient_ids())
        audience.add_subscribers(rest, FIRST_CHUNK_SIZE, lookups.subscribers)
    return audience


def next_chunk(rest: Expansion) -> Audience:
    audience = Audience(problems=rest.problems)
    if rest.topics:
        audience.add_subscribers(rest, CHUNK_SIZE, subscribers)
    else:
        audience.chosen = {audience.add(given): duplicates for given, duplicates in rest.people}
    return audience


def _resolve_entries(rule: Rule, event: EventContext, audience: Audience) -> Iterator[Any]:
    """Yield the rule's entries with the event's values filled in. A bad entry is left out."""

    def resolve(source: Any, path: str) -> Any:
        try:
            return compile_value(source).resolve(event.variables()) if is_liquid(source) else source
        except LiquidError as error:
            audience.add_problem(f"{path}: {error}")
            return None

    for index, entry in enumerate(rule.to):
        path = f"to[{index}]"
        if is_liquid(entry):
            yield from _validate_list(resolve(entry, path), path, event, audience)
        elif isinstance(entry, dict) and is_liquid(entry.get("topic")):
            if (key := resolve(entry["topic"], path)) is not None:
                yield {"topic": str(key)[:200].replace("\0", "")}
        elif isinstance(entry, dict) and any(map(is_liquid, entry.values())):
            fields = {name: resolve(value, f"{path}.{name}") for name, value in entry.items()}
            yield from _validate_inline(fields, path, event, audience)
        else:
            yield entry


def _validate_list(value: Any, path: str, event: EventContext, audience: Audience) -> Iterator[Any]:
    items = value if isinstance(value, list) else [value]
    if len(items) > (limit := settings.TIDINGS_MAX_LISTED_RECIPIENTS):
        audience.add_problem(f"{path}: the limit is {limit:,} entries.")
        return
    for item in items:
        if isinstance(item, dict):
            yield from _validate_inline(item, path, event, audience)
        elif item not in (None, ""):
            try:
                yield IdField.parse(item)
            except ValidationError as error:
                audience.add_problem(f"{path}: {first_error_message(error)}")


def _validate_inline(
    fields: dict[str, Any], path: str, event: EventContext, audience: Audience
) -> Iterator[Any]:
    """Drops bad fields, so that a person with a bad phone number still gets their email."""
    schema = cached_serializer(InlineRecipient, event.profile.phone_region)
    fields = {name: value for name, value in fields.items() if value not in (None, "")}
    while True:
        try:
            yield schema.run_validation(fields)
            return
        except ValidationError as error:
            audience.add_problem(f"{path}: {first_error_message(error)}")
            if not fields.keys() & set(error.detail):
                return
            fields = {name: value for name, value in fields.items() if name not in error.detail}
