"""What an email has besides its subject and body: mailboxes, headers and files."""

from collections.abc import Mapping
from typing import Any

from channels_app.email.headers import flatten
from channels_app.email.mailboxes import MAX_NAME_LENGTH, Mailbox, split_mailbox
from channels_app.messages import Message, RawEmail
from notifications.content.liquid import render_object
from notifications.delivery.worker.config_choice import is_captured
from notifications.delivery.worker.jobs import Job, JobBatch

UNSUBSCRIBE_HEADERS = {"List-Unsubscribe", "List-Unsubscribe-Post"}


def email_fields(
    job: Job, batch: JobBatch, variables: Mapping[str, Any], unsubscribe_url: str
) -> dict[str, Any]:
    """The fields of the `Message`, from the rule's step or from the send."""
    step, given = job.step, job.event.message
    fields = _from_step(job, variables) if step.rule else _from_send(job, batch)
    if job.person:
        fields["name"] = job.person.fields["name"]
    if unsubscribe_url and not step.required:
        fields["headers"] = fields.get("headers", {}) | {
            "List-Unsubscribe": f"<{unsubscribe_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
    if "raw_email" in given:
        (file,) = batch.attachments[job.row.event_id]
        fields["raw"] = RawEmail(file.content, **given["raw_email"])
    elif job.has_attachments:
        fields["attachments"] = batch.attachments[job.row.event_id]
    return fields


def _from_send(job: Job, batch: JobBatch) -> dict[str, Any]:
    given = job.event.message
    fields = {name: given[name] for name in given.keys() & {"reply_to", "headers"}}
    if "from" in given:
        fields["sender"] = given["from"]
    for name in given.keys() & {"cc", "bcc"}:
        fields[name] = tuple(text for text in given[name] if _may_copy(job, batch, text))
    return fields


def _may_copy(job: Job, batch: JobBatch, mailbox: str) -> bool:
    address = split_mailbox(mailbox)[1]
    return not (batch.suppression_reason(job, address) or is_captured(job.event.profile, address))


def _from_step(job: Job, variables: Mapping[str, Any]) -> dict[str, Any]:
    """A `reply_to` or a header that renders as nothing is left out."""
    step, fields = job.step, dict[str, Any]()
    if step.sender or step.reply_to:
        sources = {"sender": step.sender, "reply_to": step.reply_to}
        fields = {name: _mailbox(text) for name, text in render_object(sources, variables).items()}
    if step.headers:
        rendered = render_object(step.headers, variables)
        fields["headers"] = {name: flatten(text) for name, text in rendered.items() if text.strip()}
    return fields


def _mailbox(rendered: str) -> str:
    """All that comes before the last address is its name, whatever the event's data put there."""
    name, bracket, address = flatten(rendered).rpartition("<")
    if not bracket:
        return address
    name = split_mailbox(f"{name[:MAX_NAME_LENGTH]}<a>")[0]
    return Mailbox(name, address.removesuffix(">")).readable


def shown_fields(message: Message) -> dict[str, Any]:
    """The sender, reply address and own headers, which the delivery's content shows."""
    shown: dict[str, Any] = {"from": message.sender} if message.sender else {}
    if message.reply_to:
        shown["reply_to"] = message.reply_to
    if names := message.headers.keys() - UNSUBSCRIBE_HEADERS:
        shown["headers"] = {name: message.headers[name] for name in sorted(names)}
    return shown
