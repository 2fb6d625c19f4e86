"""Maps Twilio's error codes to send errors, for its replies and its receipts alike."""

from channels_app.errors import BadConfig, BadContent, BadRecipient, Scope, SendError, Throttled
from channels_app.http import Reply, status_error

_INVALID_NUMBER_CODES = ("21211", "21614")
_OPTED_OUT_CODE = "21610"
_BAD_CONFIG_CODES = (
    "20003", "20005", "21212", "21603", "21609", "21660", "21701", "30002", "63007",
)  # fmt: skip
# The account or its sender may still reach other countries. 30032 and 30034 are about senders
# that North American carriers have not approved.
_BAD_ROUTE_CODES = ("21408", "21606", "21608", "21659", "21703", "30032", "30034")
# 30006 is a landline, or a carrier that this sender cannot reach. So it proves nothing about the
# number, nor about the rest of its country.
_BAD_CONTENT_CODES = ("21612", "21617", "21655", "21656", "30006")
_THROTTLED_CODES = ("20429", "21611", "30001", "63018")


def explain(reply: Reply) -> SendError:
    body = reply.json()
    code, details = str(body.get("code", "")), body.get("message") or body.get("title")
    if not details:
        return status_error(reply)
    text = f"Twilio error {code}: {details}"
    return known_error(code, text, reply.retry_after) or status_error(reply, text)


def known_error(code: str, text: str, retry_after: float | None = None) -> SendError | None:
    if code == _OPTED_OUT_CODE:
        return BadRecipient(text, suppress="stop")
    if code in _INVALID_NUMBER_CODES:
        return BadRecipient(text)
    if code in _BAD_CONFIG_CODES:
        return BadConfig(text)
    if code in _BAD_ROUTE_CODES:
        return BadConfig(text, scope=Scope.ROUTE)
    if code in _THROTTLED_CODES:
        return Throttled(text, retry_after=retry_after)
    return BadContent(text) if code in _BAD_CONTENT_CODES else None
