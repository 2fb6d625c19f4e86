"""From claimed rows to messages: checked, placed with a config, and rendered."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec
from django.conf import settings
from django.db import InterfaceError, OperationalError

from channels_app import sms
from channels_app.configs import Config, capturing
from channels_app.messages import Channel, Message, SourceEvent
from channels_app.providers.webhook import body_of
from channels_app.sender import log_fault
from notifications.content.html import render_time
from notifications.content.liquid import LiquidError
from notifications.content.render import content_of
from notifications.delivery.checks import stop_for
from notifications.delivery.jobs import Batch, Job
from notifications.delivery.placement import configs_for, entrusted, is_captured, placed
from notifications.delivery.results import Result
from notifications.recipients import links
from notifications.recipients.preferences import scope_of
from notifications.states import Status
from notifications.whatsapp import compose
from tenants import jsontext

# Preparing holds up the whole queue. A tenant's rows that do not fit in this time are put back,
# and a lane whose message alone took long gives way to the others.
MOST_SECONDS = 0.5
SLOW_SECONDS = 0.1
GIVE_WAY = 4
# One slow message in this time is let off: it may only have met a pause for garbage collection.
LET_OFF_SECONDS = 60
_slow_until: dict[str, float] = {}


def prepared(batch: Batch) -> Iterator[tuple[Result, Message | None]]:
    """Each row's message; or, with no message, its result."""
    # No lease is renewed meanwhile.
    deadline, slow = time.monotonic() + settings.TIDINGS_LEASE_SECONDS / 4, set()
    spent: defaultdict[int, float] = defaultdict(float)
    for job in batch.jobs:
        tenant_id, started = job.result.row.tenant_id, time.monotonic()
        if job.turn in slow or spent[tenant_id] > MOST_SECONDS or started > deadline:
            yield job.result.put_back(), None
            continue
        renders = job.result.row.channel != Channel.WEBHOOK
        began = render_time() if renders else 0
        message = _guarded(job, batch)
        spent[tenant_id] += time.monotonic() - started
        if renders and (took := render_time() - began) > SLOW_SECONDS:
            if _slow_until.get(job.turn.lane.key, 0) > started:
                job.result.yields = took * GIVE_WAY
            _slow_until[job.turn.lane.key] = started + LET_OFF_SECONDS
            slow.add(job.turn)
        yield job.result, message


def _guarded(job: Job, batch: Batch) -> Message | None:
    try:
        return _message(job, batch)
    except LiquidError as error:
        job.result.end(Status.FAILED, error.code, str(error))
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log_fault("Preparing a delivery", error, delivery_id=job.result.row.id)
        detail = f"Preparing the message failed unexpectedly ({type(error).__name__})."
        job.result.end(Status.FAILED, "internal_error", detail)
    return None


def _message(job: Job, batch: Batch) -> Message | None:
    result, row = job.result, job.result.row
    if stop := stop_for(job, batch):
        result.end(stop.status, stop.reason, stop.detail).wait = stop.wait
        return None
    configs = configs_for(job)
    captured = is_captured(job.occasion.profile, row.address)
    if row.channel != Channel.IN_APP and not placed(job, configs, captured):
        return None
    if batch.rehearsal and "digest" in job.step:
        job.gathered, job.total = [job.occasion], 1
    context = {} if row.channel == Channel.WEBHOOK else _context(job)
    if (content := _content(job, batch, context, [] if captured else configs)) is None:
        return None
    message = _addressed(job, batch, content, context)
    _keep(job, message, content)
    if row.channel == Channel.IN_APP:
        result.end(Status.DELIVERED)
        return None
    if captured:
        result.account = capturing(row.channel)
        return message
    return message if entrusted(job, configs, message) else None


def _context(job: Job) -> dict[str, Any]:
    row, step, person = job.result.row, job.step, job.person
    context = job.occasion.context(person.fields if person else None)
    # Whoever is copied in must not get the addressee's own link.
    is_copied = job.occasion.message.get("cc") or job.occasion.message.get("bcc")
    if person and not is_copied and (row.recipient or row.channel == Channel.EMAIL):
        scope = (
            None
            if step.get("required")
            else scope_of(step.get("category", ""), step.get("rule", ""))
        )
        link = links.Link(
            row.tenant_id, row.recipient or "", "" if row.recipient else row.address, scope
        )
        context["unsubscribe_url"] = links.url(link)
    elif person:
        context["unsubscribe_url"] = ""
    if job.gathered:
        shown = [{**each.context()["event"], "data": each.data} for each in job.gathered]
        context = {
            **context,
            "events": shown,
            "digest": {"count": job.total, "more": job.total - len(shown)},
        }
    return context


def _content(
    job: Job, batch: Batch, context: dict[str, Any], configs: list[Config]
) -> dict[str, Any] | None:
    step, occasion = job.step, job.occasion
    if job.result.row.channel == Channel.WEBHOOK:
        return {}
    if not (key := step.get("whatsapp_template")):
        return content_of(step, occasion, context)
    sources = step.get("parameters") or occasion.message.get("parameters", {})
    return compose.compose(job.result, key, sources, context, configs, batch.now)


def _source_event(job: Job) -> SourceEvent:
    """A webhook's digest is an event of its own, whose data lists the others."""
    first = job.occasion.source_event
    if not (job.gathered and job.result.row.channel == Channel.WEBHOOK):
        return first
    listed = [replace(each.source_event, data=msgspec.Raw(each.row.data)) for each in job.gathered]  # type: ignore[arg-type]
    data = jsontext.dumps({"count": job.total, "events": listed})
    return replace(first, id=str(job.result.row.id), type="digest", data=data)


def _addressed(job: Job, batch: Batch, content: dict[str, Any], context: dict[str, Any]) -> Message:
    row, config = job.result.row, job.turn.config
    return Message(
        id=str(row.id),
        channel=Channel(row.channel),
        address=row.address,
        event=_source_event(job),
        callback_url=config.callback_url if config else "",
        expires_at=row.expires_at,
        **content,
        **(_envelope(job, batch, context) if row.channel == Channel.EMAIL else {}),
    )


def _envelope(job: Job, batch: Batch, context: dict[str, Any]) -> dict[str, Any]:
    extras, envelope = job.occasion.message, dict[str, Any]()
    if context["unsubscribe_url"] and not job.step.get("required"):
        envelope["headers"] = {
            "List-Unsubscribe": f"<{context['unsubscribe_url']}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
    for name in extras.keys() & {"cc", "bcc"}:
        envelope[name] = tuple(
            address
            for address in extras[name]
            if not (batch.suppression(job, address) or is_captured(job.occasion.profile, address))
        )
    if "reply_to" in extras:
        envelope["reply_to"] = extras["reply_to"]
    if "attachments" in extras:
        envelope["attachments"] = batch.attachments(job.occasion.row.id)
    return envelope


def _keep(job: Job, message: Message, content: dict[str, Any]) -> None:
    """What the delivery's record shows of the message."""
    if message.whatsapp:
        content["whatsapp"] = compose.shown(message.whatsapp)
    if message.channel == Channel.SMS:
        content["encoding"], content["segments"] = sms.measure(message.text)
    if message.channel == Channel.WEBHOOK and job.gathered:
        content["body"] = body_of(message).decode()
    if job.result.sensitive:
        job.result.sensitive += f" {message.subject} {message.text}"
    else:
        job.result.content = content or None
