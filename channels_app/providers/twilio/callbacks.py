"""Verifies and parses Twilio's callbacks: receipts and inbound messages."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest
from yarl import URL

from channels_app.callbacks import (
    KeywordReply,
    ParsedCallback,
    UnverifiedCallback,
    parse_keyword,
)
from channels_app.errors import BadRecipient
from channels_app.messages import Receipt
from channels_app.providers.twilio.errors import known_error


def verify(request: HttpRequest, url: str, settings: Mapping[str, Any]) -> None:
    from twilio.request_validator import RequestValidator, get_signature_algorithm

    shared_key = request.headers.get("X-Twilio-Webhooks-Signature-Settings")
    secret = settings.get("signing_key" if shared_key else "auth_token")
    if not secret:
        raise UnverifiedCallback("The call uses a shared key, and the config has no signing_key.")
    signature = request.headers.get("X-Twilio-Signature", "")
    algorithm = get_signature_algorithm(shared_key)
    # The validator tries the URL with and without its port.
    if not RequestValidator(secret).validate(url, request.POST, signature, algorithm):
        raise UnverifiedCallback("X-Twilio-Signature does not match.")


def parse(request: HttpRequest, url: str, prefix: str) -> ParsedCallback:
    form = request.POST
    if "MessageStatus" in form and form["MessageStatus"] != "received":
        receipt = _build_receipt(form.dict(), URL(url).query.get("delivery", ""), prefix)
        contacts = _contacts(form, "To", prefix)
        return ParsedCallback(receipts=[receipt] if receipt else [], contacts=contacts)
    return ParsedCallback(
        replies=_replies(form, prefix),
        contacts=_contacts(form, "From", prefix),
        # Twilio would send any other response body to the person as a message.
        reply="<Response/>",
        content_type="text/xml",
    )


def _identify(form: Mapping[str, Any], field: str, prefix: str) -> tuple[str, str]:
    """The person's number and WhatsApp user id. The id stands in for a number that is hidden."""
    if not (name := form.get(field, "")).startswith(prefix):
        return "", ""
    name = name.removeprefix(prefix)
    number = name if name.startswith("+") else ""
    user_id = form.get("ExternalUserId", "") if number else name
    return number, user_id.removeprefix(prefix) if prefix else ""


def _contacts(form: Mapping[str, Any], field: str, prefix: str) -> dict[str, str]:
    number, user_id = _identify(form, field, prefix)
    return {user_id: number} if number and user_id else {}


def _replies(form: Mapping[str, Any], prefix: str) -> list[KeywordReply]:
    text = form.get("OptOutType") or form.get("Body", "")
    if not (keyword := parse_keyword(text, carrier=not prefix)):
        return []
    number, user_id = _identify(form, "From", prefix)
    return [KeywordReply(keyword, number, user_id, form.get("OriginalRepliedMessageSid", ""))]


def _build_receipt(form: Mapping[str, Any], delivery_id: str, prefix: str) -> Receipt | None:
    status, code = form["MessageStatus"], form.get("ErrorCode", "")
    fields = {
        "provider_id": form.get("MessageSid", ""),
        "delivery_id": delivery_id,
        "address": form.get("To", "").removeprefix(prefix),
        "detail": f"{status}: Twilio error {code}" if code else status,
    }
    if status == "sent":
        return Receipt("sent", **fields)
    if status in ("delivered", "read"):
        return Receipt("delivered", **fields)
    if status not in ("undelivered", "failed", "canceled"):
        return None
    error = known_error(code, fields["detail"])
    if not isinstance(error, BadRecipient):
        return Receipt("failed", error=error, **fields)
    if error.suppress == "stop":
        return Receipt("failed", suppress="stop", **fields)
    return Receipt("bounced", suppress="hard_bounce", **fields)
