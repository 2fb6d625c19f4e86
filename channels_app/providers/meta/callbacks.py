"""Verifies and parses Meta's callbacks: receipts, replies, opt-outs and template changes."""

import hmac
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from channels_app.callbacks import (
    Keyword,
    KeywordReply,
    MalformedCallback,
    ParsedCallback,
    TemplateStatus,
    UnverifiedCallback,
    parse_keyword,
)
from channels_app.messages import Receipt
from channels_app.providers.meta.errors import describe, known_error
from channels_app.whatsapp.manager import normalise_status

_RECEIPT_STATUSES: dict[str, Any] = {
    "sent": "sent",
    "failed": "failed",
    **dict.fromkeys(("delivered", "read", "played"), "delivered"),
}
_MARKETING_CHOICES = {"stop": Keyword.STOP_MARKETING, "resume": Keyword.START_MARKETING}
# The lists in a change that name people, with each one's fields for a user id and a number.
_PEOPLE = {
    "contacts": ("user_id", "wa_id"),
    "statuses": ("recipient_user_id", "recipient_id"),
    "messages": ("from_user_id", "from"),
    "user_preferences": ("user_id", "wa_id"),
}


def verify_and_parse(request: HttpRequest, settings: Mapping[str, Any]) -> ParsedCallback:
    if request.method == "GET":
        return _confirm_subscription(request.GET, settings)
    if not (secret := settings.get("app_secret")):
        raise UnverifiedCallback("The config has no app_secret.")
    expected = "sha256=" + hmac.digest(secret.encode(), request.body, "sha256").hex()
    if not constant_time_compare(request.headers.get("X-Hub-Signature-256", ""), expected):
        raise UnverifiedCallback("X-Hub-Signature-256 does not match.")
    try:
        return _parse_body(json.loads(request.body), settings)
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise MalformedCallback("The body is not a WhatsApp webhook.") from error


def _confirm_subscription(query: Mapping[str, Any], settings: Mapping[str, Any]) -> ParsedCallback:
    token = settings.get("verify_token", "")
    has_token = token and constant_time_compare(query.get("hub.verify_token", ""), token)
    if query.get("hub.mode") != "subscribe" or not has_token:
        raise UnverifiedCallback("hub.verify_token does not match the config's verify_token.")
    return ParsedCallback(reply=query.get("hub.challenge", ""))


def _changes(body: Any, field: str) -> Iterator[Any]:
    for entry in body["entry"]:
        yield from (c["value"] for c in entry.get("changes", ()) if c["field"] == field)


def _parse_body(body: Any, settings: Mapping[str, Any]) -> ParsedCallback:
    # An app has one webhook for all of its phone numbers, so skip the other numbers.
    changes = [
        value
        for field in ("messages", "user_preferences")
        for value in _changes(body, field)
        if value["metadata"]["phone_number_id"] == settings["phone_number_id"]
    ]
    statuses = [status for value in changes for status in value.get("statuses", ())]
    return ParsedCallback(
        receipts=[_build_receipt(each) for each in statuses if each["status"] in _RECEIPT_STATUSES],
        replies=[reply for value in changes for reply in _parse_replies(value)],
        contacts=dict(pair for value in changes for pair in _parse_contacts(value)),
        templates=list(map(_parse_status, _changes(body, "message_template_status_update"))),
        # In the notice that comes a day before a change, `new_category` is still the current one.
        categories={
            str(value["message_template_id"]): value["new_category"].lower()
            for value in _changes(body, "template_category_update")
            if "new_category" in value
        },
    )


def _identify(item: Mapping[str, Any], kind: str) -> tuple[str, str]:
    """The person's number and user id. Either may be empty."""
    user_id, digits = (str(item.get(field) or "") for field in _PEOPLE[kind])
    return f"+{digits}" if digits.isdigit() else "", user_id


def _identify_sender(message: Mapping[str, Any], contacts: Sequence[Any]) -> tuple[str, str]:
    """A message with no number is from the change's only contact, unless their user ids differ."""
    number, user_id = _identify(message, "messages")
    if number or len(contacts) != 1:
        return number, user_id
    contact_number, contact_id = _identify(contacts[0], "contacts")
    if user_id and contact_id and user_id != contact_id:
        return "", user_id
    return contact_number, user_id or contact_id


def _parse_contacts(value: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    people = (_identify(item, kind) for kind in _PEOPLE for item in value.get(kind, ()))
    return ((user_id, number) for number, user_id in people if number and user_id)


def _parse_replies(value: Mapping[str, Any]) -> Iterator[KeywordReply]:
    for message in value.get("messages", ()):
        text = message.get("text", {}).get("body") or message.get("button", {}).get("text", "")
        if keyword := parse_keyword(text, carrier=False):
            number, user_id = _identify_sender(message, value.get("contacts", ()))
            yield KeywordReply(keyword, number, user_id, message.get("context", {}).get("id", ""))
    for choice in value.get("user_preferences", ()):
        keyword = _MARKETING_CHOICES.get(choice["value"].lower())
        if keyword and choice["category"] == "marketing_messages":
            yield KeywordReply(keyword, *_identify(choice, "user_preferences"))


def _build_receipt(status: Mapping[str, Any]) -> Receipt:
    errors = status.get("errors", ())
    return Receipt(
        _RECEIPT_STATUSES[status["status"]],
        provider_id=str(status["id"]),
        delivery_id=str(status.get("biz_opaque_callback_data", "")),
        address=f"+{status['recipient_id']}" if "recipient_id" in status else "",
        detail="; ".join(map(describe, errors)) or status["status"],
        error=next(filter(None, map(known_error, errors)), None),
    )


def _parse_status(value: Mapping[str, Any]) -> TemplateStatus:
    return normalise_status(
        value["message_template_id"],
        value.get("message_template_name", ""),
        value.get("message_template_language", ""),
        value["event"],
        (value.get("rejection_info") or {}).get("reason") or value.get("reason"),
    )
