"""Finds what uses a template, config or topic, and prevents its deletion until nothing does.

A send moves from an upload to an event to an expansion or a delivery. They are read in that order,
so that one which moves on in the meantime is still found.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from django.db.models import QuerySet

from notifications.content.context import EventContext
from notifications.content.liquid import LiquidError, compile_value
from notifications.models import Delivery, Event, Expansion, Rule, Topic, Upload
from notifications.models.uploads import UploadStatus
from notifications.rules.catalogue import rules_for
from notifications.sql import events
from notifications.states import OPEN, Entrance, EventStatus
from tenants import jsontext
from tenants.api.problems import Problem
from tenants.models.shared import Shareable
from tenants.profile import profile_of

IN_USE = "in_use"
MAX_NAMED = 10
# A rule may compute its topic from each event. More unrouted events than this count as using it.
MAX_EVALUATED_EVENTS = 1000
UNFINISHED_UPLOADS = (UploadStatus.CHECKING, UploadStatus.CHECKED, UploadStatus.RUNNING)


def rules_using(item: Shareable, field: str, **also: str) -> list[str]:
    """The active rules with a step that has the item's key in `field`, and the values in `also`."""
    rules: Any = Rule.objects.filter(active=True, tenant__in=_tenants_of(item))
    wanted = {field: item.key, **also}.items()
    return [
        f"rule {rule.key}" for rule in rules if any(wanted <= step.items() for step in rule.steps)
    ]


def template_users(template: Shareable, field: str) -> list[str]:
    """The rules and the unfinished sends that have the template's key in `field`."""
    tenants, key = _tenants_of(template), template.key
    uploads = _uploads_using(tenants, field, key)
    unrouted = (
        f"event {pk}"
        for pk, options in _unrouted_mentioning(tenants, field, key)
        if options.get("step", {}).get(field) == key
    )
    expansions = _live_expansions(tenants).filter(rule__contains=_json_pair(field, key))
    expanding = (f"event {pk}" for pk in expansions.values_list("event", flat=True)[:MAX_NAMED])
    return [*rules_using(template, field), *uploads, *islice(unrouted, MAX_NAMED), *expanding]


def whatsapp_template_users(template: Shareable) -> list[str]:
    """A WhatsApp template has no versions that outlive it, so unsent messages need it too."""
    field, tenants = "whatsapp_template", _tenants_of(template)
    users, text = template_users(template, field), _json_pair(field, template.key)
    unsent = Delivery.objects.filter(tenant__in=tenants, status__in=OPEN, step__contains=text)
    return users + [f"delivery {pk}" for pk in unsent.values_list("pk", flat=True)[:MAX_NAMED]]


def topic_users(topic: Topic) -> list[str]:
    """The imports that fill the topic, and the events that have not yet reached all of it."""
    tenants, entry = [topic.tenant_id], {"topic": topic.key}
    uploads = _uploads_using(tenants, "topic", topic.key)
    mentioning = _unrouted_mentioning(tenants, "topic", topic.key)
    listing = (pk for pk, options in mentioning if entry in options.get("to", ()))
    ids = list(islice(chain(listing, _unrouted_by_rule(topic)), MAX_NAMED))
    expansions: Any = _live_expansions(tenants).values_list("event", "topics")
    ids += [pk for pk, topic_ids in expansions if topic.pk in topic_ids]
    return uploads + [f"event {pk}" for pk in ids]


def check_unused(noun: str, users: list[str]) -> None:
    if named := list(dict.fromkeys(users))[:MAX_NAMED]:
        raise Problem(409, IN_USE, f"This {noun} is used by {', '.join(named)}.")


def delete_unless_used(template: Shareable, users: list[str]) -> None:
    check_unused("template", users)
    template.delete()


def _tenants_of(item: Shareable) -> Any:
    return [item.tenant_id] if item.tenant_id else item.granted_to.all()


def _json_pair(field: str, key: str) -> str:
    return jsontext.dumps({field: key})[1:-1]


def _uploads_using(tenants: Any, field: str, key: str) -> list[str]:
    uploads = Upload.objects.filter(tenant__in=tenants, status__in=UNFINISHED_UPLOADS)
    return [f"upload {upload.pk}" for upload in uploads if upload.options.get(field) == key]


def _unrouted(tenants: Any) -> QuerySet[Event]:
    return Event.objects.filter(tenant__in=tenants, status=EventStatus.RECEIVED)


def _unrouted_mentioning(tenants: Any, field: str, key: str) -> Any:
    """Ids and options. The pair may be anywhere in the options, so callers verify each row."""
    mentioning = _unrouted(tenants).filter(options__contains=_json_pair(field, key))
    return mentioning.values_list("pk", "options")[:MAX_EVALUATED_EVENTS]


def _live_expansions(tenants: Any) -> QuerySet[Expansion]:
    return Expansion.objects.filter(tenant__in=tenants, event__status=EventStatus.ROUTED)


def _unrouted_by_rule(topic: Topic) -> Iterator[Any]:
    """Yields the unrouted events for which a rule's own `to` gives this topic."""
    tenant_id = topic.tenant_id
    version = events.tenant_versions([tenant_id])[tenant_id]
    profile = profile_of(tenant_id, version)
    unrouted = _unrouted([tenant_id]).exclude(entrance=Entrance.SEND)
    evaluated = 0
    for event_type, source in unrouted.values_list("type", "source").distinct():
        entries = (e for rule in rules_for(tenant_id, version, event_type, source) for e in rule.to)
        keys = {entry["topic"] for entry in entries if isinstance(entry, dict) and "topic" in entry}
        computed = [compile_value(key) for key in keys if "{" in key]
        if not computed and topic.key not in keys:
            continue
        ids = unrouted.filter(type=event_type, source=source).values_list("pk", flat=True)
        for pk in ids[: MAX_EVALUATED_EVENTS + 1]:
            evaluated += 1
            if topic.key in keys or evaluated > MAX_EVALUATED_EVENTS:
                yield pk
            elif row := events.load([pk], options=False).get(pk):
                for value in computed:
                    with suppress(LiquidError):
                        if str(value.resolve(EventContext(row, profile).variables())) == topic.key:
                            yield pk
