"""Builds the message that a provider is given for a claimed delivery."""

from dataclasses import replace
from typing import Any

import msgspec

from channels_app import sms
from channels_app.configs import Config
from channels_app.messages import Channel, Message, SourceEvent
from channels_app.providers.webhook import encode_body
from notifications.content.render import render_step
from notifications.delivery.whatsapp import compose
from notifications.delivery.worker.emails import email_fields, shown_fields
from notifications.delivery.worker.jobs import Job, JobBatch, cc_and_bcc
from notifications.delivery.worker.results import Decision
from notifications.recipients import links
from notifications.recipients.links import PreferenceLink
from notifications.recipients.people import CONTACT_FIELD_BY_CHANNEL
from notifications.recipients.preferences import scope_of
from tenants import jsontext

Built = tuple[Message, dict[str, Any]] | Decision


def build_message(job: Job, batch: JobBatch, configs: list[Config]) -> Built:
    """Return the message and its rendered parts, or why a WhatsApp template cannot be used."""
    row, config = job.row, job.lane_batch.config
    parts: dict[str, Any] | Decision = {}
    email: dict[str, Any] = {}
    link = _unsubscribe_url(job)
    if row.channel != Channel.WEBHOOK:
        recipient = job.person.fields if job.person else None
        variables = job.event.variables(recipient, link, job.digest_events, job.digest_count)
        if job.step.whatsapp_template:
            parts = compose.compose(job, variables, configs, batch)
        elif "raw_email" in job.event.message:
            parts = job.event.message["content"]
        else:
            parts = render_step(job.step, job.event, variables)
        if row.channel == Channel.EMAIL:
            email = email_fields(job, batch, variables, link)
    if isinstance(parts, Decision):
        return parts
    message = Message(
        id=str(row.id),
        channel=Channel(row.channel),
        address=row.address,
        event=_source_event(job),
        callback_url=config.callback_url if config else "",
        expires_at=row.expires_at,
        **parts,
        **email,
    )
    return message, parts


def stored_content(job: Job, message: Message, parts: dict[str, Any]) -> dict[str, Any]:
    """What the delivery's record shows of the message."""
    if message.whatsapp:
        return parts | {"whatsapp": compose.stored_parts(message.whatsapp)}
    if message.channel == Channel.SMS:
        encoding, segments = sms.measure(message.text)
        return parts | {"encoding": encoding, "segments": segments}
    if message.channel == Channel.WEBHOOK and job.digest_events:
        return {"body": encode_body(message).decode()}
    return parts | shown_fields(message) if message.channel == Channel.EMAIL else parts


def _unsubscribe_url(job: Job) -> str:
    row, step, person = job.row, job.step, job.person
    # People in cc or bcc must not get the recipient's own link.
    if not person or cc_and_bcc(job.event):
        return ""
    scope = None if step.required else scope_of(step.category, step.rule)
    address = row.address if row.channel in CONTACT_FIELD_BY_CHANNEL else ""
    if person.row and (not address or person.is_trusted_address(row.channel, address)):
        # The link must still unsubscribe this address once the recipient no longer has it.
        email = address if row.channel == Channel.EMAIL else ""
        link = PreferenceLink(row.tenant_id, person.row.key, email, scope, person.row.link_nonce)
        return links.url(link)
    # A sender chose this address, so its link must not open a recipient's preferences.
    return links.url(PreferenceLink(row.tenant_id, "", address, scope)) if address else ""


def _source_event(job: Job) -> SourceEvent:
    """A webhook digest is sent as an event of its own, whose data lists the others."""
    first = job.event.source_event
    if not (job.digest_events and job.row.channel == Channel.WEBHOOK):
        return first
    listed = [replace(e.source_event, data=msgspec.Raw(e.row.data)) for e in job.digest_events]  # type: ignore[arg-type]
    data = jsontext.dumps({"count": job.digest_count, "events": listed})
    return replace(first, id=str(job.row.id), type="digest", data=data)
