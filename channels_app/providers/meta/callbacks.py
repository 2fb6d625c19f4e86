"""Meta's webhooks: the subscription check, receipts, replies and template verdicts."""

import hmac
import json
from collections.abc import Iterator, Mapping
from typing import Any

from django.http import HttpRequest

from channels_app.callbacks import Heard, TemplateStatus, Unreadable, Unverified
from channels_app.keywords import keyword
from channels_app.messages import Receipt
from channels_app.providers.meta.errors import describe
from channels_app.whatsapp.manager import verdict

_STATUSES: dict[str, Any] = {
    "sent": "sent",
    "failed": "failed",
    **dict.fromkeys(("delivered", "read", "played"), "delivered"),
}


def hear(request: HttpRequest, settings: Mapping[str, Any]) -> Heard:
    if request.method == "GET":
        return _subscribe(request.GET, settings.get("verify_token", ""))
    if not (secret := settings.get("app_secret")):
        raise Unverified("The config has no app_secret.")
    expected = "sha256=" + hmac.digest(secret.encode(), request.body, "sha256").hex()
    if not _same(request.headers.get("X-Hub-Signature-256", ""), expected):
        raise Unverified("X-Hub-Signature-256 does not match.")
    try:
        return _parse(json.loads(request.body), settings)
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise Unreadable("The body is not a WhatsApp webhook.") from error


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _subscribe(query: Mapping[str, Any], token: str) -> Heard:
    is_ours = token and _same(query.get("hub.verify_token", ""), token)
    if query.get("hub.mode") != "subscribe" or not is_ours:
        raise Unverified("hub.verify_token does not match the config's verify_token.")
    return Heard(reply=query.get("hub.challenge", ""))


def _changes(body: Any, field: str) -> Iterator[Any]:
    for entry in body["entry"]:
        yield from (c["value"] for c in entry.get("changes", ()) if c["field"] == field)


def _parse(body: Any, settings: Mapping[str, Any]) -> Heard:
    # One app's webhook serves all of its numbers.
    ours = [
        value
        for value in _changes(body, "messages")
        if value["metadata"]["phone_number_id"] == settings["phone_number_id"]
    ]
    statuses = [status for value in ours for status in value.get("statuses", ())]
    # A person's last word counts.
    words = {
        f"+{message['from']}": word
        for value in ours
        for message in value.get("messages", ())
        if "from" in message and (word := _keyword(message))
    }
    return Heard(
        receipts=[_receipt(status) for status in statuses if status["status"] in _STATUSES],
        stopped=[address for address, word in words.items() if word == "STOP"],
        started=[address for address, word in words.items() if word == "START"],
        templates=[_verdict(value) for value in _changes(body, "message_template_status_update")],
    )


def _keyword(message: Mapping[str, Any]) -> str:
    text = message.get("text", {}).get("body") or message.get("button", {}).get("text", "")
    return keyword(text, carrier=False)


def _receipt(status: Mapping[str, Any]) -> Receipt:
    return Receipt(
        _STATUSES[status["status"]],
        provider_id=str(status["id"]),
        delivery_id=str(status.get("biz_opaque_callback_data", "")),
        address=f"+{status['recipient_id']}" if "recipient_id" in status else "",
        detail="; ".join(map(describe, status.get("errors", ()))) or status["status"],
    )


def _verdict(value: Mapping[str, Any]) -> TemplateStatus:
    return verdict(
        value["message_template_id"],
        value.get("message_template_name", ""),
        value.get("message_template_language", ""),
        value["event"],
        (value.get("rejection_info") or {}).get("reason") or value.get("reason"),
    )
