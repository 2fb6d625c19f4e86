"""What Twilio's error codes mean. It may change them, so the HTTP status decides the rest."""

from channels_app.errors import BadConfig, BadContent, BadRecipient, SendError, Throttled
from channels_app.http import Reply, status_error

DEAD = ("21211", "21614", "30006")
STOPPED = "21610"
_BAD_CONFIG = (
    "20003", "20005", "21212", "21408", "21603", "21606", "21608", "21609", "21659", "21660",
    "21701", "21703", "30002", "30034", "63007",
)  # fmt: skip
_BAD_CONTENT = ("21612", "21617", "21655", "21656")
_THROTTLED = ("20429", "21611", "63018")


def explain(reply: Reply) -> SendError:
    body = reply.json()
    code, said = str(body.get("code", "")), body.get("message") or body.get("title")
    if not said:
        return status_error(reply)
    text = f"Twilio error {code}: {said}"
    if code == STOPPED:
        return BadRecipient(text, suppress="stop")
    if code in DEAD:
        return BadRecipient(text)
    if code in _BAD_CONFIG:
        return BadConfig(text)
    if code in _BAD_CONTENT:
        return BadContent(text)
    if code in _THROTTLED:
        return Throttled(text, retry_after=reply.retry_after)
    return status_error(reply, text)
