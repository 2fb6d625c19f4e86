"""What Meta's error codes mean. The HTTP status says little."""

from collections.abc import Mapping
from typing import Any

from channels_app.errors import BadConfig, BadContent, SendError, Temporary, Throttled
from channels_app.http import Reply, status_error

_THROTTLED = {4, 80007, 80008, 130429}
_TEMPORARY = {1, 2, 131000, 131016, 131057, 133004}
_SAME_PERSON_TOO_OFTEN = 131056
_BAD_CONFIG = {
    0, 3, 10, 33, 190, 368, 131005, 131031, 131042, 131045, 131048, 133010, *range(200, 300),
}  # fmt: skip
# No code proves that a number is dead: 131026 may be an old app, and 131050 stops only marketing.
_BAD_CONTENT = {
    100, 130472, 131008, 131009, 131021, 131026, 131030, 131047, 131049, 131050,
    *range(132000, 132100),
}  # fmt: skip
_NO_SUCH_OBJECT = 33


def describe(error: Mapping[str, Any]) -> str:
    said = error.get("error_user_msg") or (error.get("error_data") or {}).get("details")
    parts = [error.get("message") or error.get("title"), said]
    return f"Meta error {error.get('code')}: " + ": ".join(dict.fromkeys(filter(None, parts)))


def explain(reply: Reply) -> SendError:
    error = reply.json().get("error")
    if not isinstance(error, dict):
        return status_error(reply)
    code, text = error.get("code"), describe(error)
    if code in _THROTTLED:
        return Throttled(text, retry_after=reply.retry_after)
    if code in _TEMPORARY or code == _SAME_PERSON_TOO_OFTEN:
        return Temporary(text, recipient_only=code == _SAME_PERSON_TOO_OFTEN)
    if code in _BAD_CONFIG or error.get("error_subcode") == _NO_SUCH_OBJECT:
        return BadConfig(text)
    return BadContent(text) if code in _BAD_CONTENT else status_error(reply, text)
