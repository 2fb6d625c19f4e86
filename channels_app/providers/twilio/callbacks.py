"""Twilio's status callbacks and inbound messages."""

from collections.abc import Mapping
from ipaddress import ip_address
from typing import Any

from django.http import HttpRequest
from yarl import URL

from channels_app import guard
from channels_app.callbacks import Heard, Unverified
from channels_app.keywords import keyword
from channels_app.messages import Message, Receipt
from channels_app.providers.twilio.errors import DEAD, STOPPED

# Without this, Twilio drops a callback that meets a 5xx or a timeout. It is not signed.
RETRIES = "#rc=3&rp=ct,rt,5xx"


def status_callback(message: Message) -> str:
    return f"{message.callback_url}?delivery={message.id}{RETRIES}"


def twilio_can_call(url: str) -> bool:
    """Twilio refuses the whole message if its callback is on a host such as localhost."""
    host = URL(url).raw_host or ""
    if ip := guard.literal_ip(host):
        return ip_address(ip).is_global
    return "." in host and "_" not in host and not host.endswith(".localhost")


def verify(request: HttpRequest, url: str, settings: Mapping[str, Any]) -> None:
    from twilio.request_validator import RequestValidator, get_signature_algorithm

    shared_key = request.headers.get("X-Twilio-Webhooks-Signature-Settings")
    secret = settings.get("signing_key" if shared_key else "auth_token")
    if not secret:
        raise Unverified("The call is signed with a shared key, and the config has no signing_key.")
    signature = request.headers.get("X-Twilio-Signature", "")
    algorithm = get_signature_algorithm(shared_key)
    # The validator tries the URL with and without its port.
    if not RequestValidator(secret).validate(url, request.POST, signature, algorithm):
        raise Unverified("X-Twilio-Signature does not match.")


def parse(request: HttpRequest, url: str, prefix: str) -> Heard:
    form = request.POST
    if "MessageStatus" in form and form["MessageStatus"] != "received":
        receipt = _receipt(form.dict(), URL(url).query.get("delivery", ""), prefix)
        return Heard(receipts=[receipt] if receipt else [])
    sender = form.get("From", "")
    is_ours = sender.startswith(f"{prefix}+")
    word = form.get("OptOutType") or keyword(form.get("Body", ""), carrier=not prefix)
    address = [sender.removeprefix(prefix)] if is_ours else []
    return Heard(
        stopped=address if word == "STOP" else [],
        started=address if word == "START" else [],
        # Any other answer would be sent to the person as a reply.
        reply="<Response/>",
        content_type="text/xml",
    )


def _receipt(form: Mapping[str, Any], delivery_id: str, prefix: str) -> Receipt | None:
    status, code = form["MessageStatus"], form.get("ErrorCode", "")
    about = {
        "provider_id": form.get("MessageSid", ""),
        "delivery_id": delivery_id,
        "address": form.get("To", "").removeprefix(prefix),
        "detail": f"{status}: Twilio error {code}" if code else status,
    }
    if status == "sent":
        return Receipt("sent", **about)
    if status in ("delivered", "read"):
        return Receipt("delivered", **about)
    if status not in ("undelivered", "failed", "canceled"):
        return None
    if code in DEAD:
        return Receipt("bounced", suppress="hard_bounce", **about)
    return Receipt("failed", suppress="stop" if code == STOPPED else "", **about)
