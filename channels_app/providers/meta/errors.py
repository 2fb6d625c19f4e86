"""Maps Meta's error codes to send errors. The HTTP status alone is not specific enough."""

from collections.abc import Mapping
from typing import Any

from channels_app.errors import (
    BadConfig,
    BadContent,
    Refused,
    Scope,
    SendError,
    TemplatePaused,
    Temporary,
    Throttled,
)
from channels_app.http import Reply, status_error

_GROUPS: list[tuple[type[SendError], Scope, set[int]]] = [
    (Throttled, Scope.CONFIG, {4, 80007, 80008, 130429}),
    # Too many messages to one person.
    (Throttled, Scope.ADDRESS, {131056}),
    (TemplatePaused, Scope.MESSAGE, {132015}),
    # Downtime and maintenance.
    (Temporary, Scope.CONFIG, {2, 131016, 131057, 133004}),
    # Meta gives no cause for these.
    (Temporary, Scope.MESSAGE, {1, 131000}),
    (Refused, Scope.MESSAGE, {135000}),
    # The token and its permissions.
    (BadConfig, Scope.CONFIG, {0, 3, 10, 190, 131005, *range(200, 300)}),
    # The sending number is deleted or unregistered, or has no approved display name.
    (BadConfig, Scope.CONFIG, {33, 131037, 131045, 133010}),
    # The account is unpaid, or is restricted for policy, spam or miscategorised templates.
    (BadConfig, Scope.CONFIG, {368, 131031, 131042, 131048, 131064}),
    # The account may not send to this country.
    (BadConfig, Scope.ROUTE, {130497}),
    # None suppresses a number: 131026 may mean an old app, and 131050 stops only marketing.
    (BadContent, Scope.ADDRESS, {130403, 130472, 131021, 131026, 131030, 131047, 131049, 131050}),
    (BadContent, Scope.MESSAGE, {100, 131008, 131009, 131051, 131053}),
    # The template or its values. 131063 refuses marketing templates, and the others still go.
    (BadContent, Scope.MESSAGE, {131063, *range(132000, 132015), *range(132016, 132100)}),
]
_ERROR_CODES = {code: (kind, scope) for kind, scope, codes in _GROUPS for code in codes}
_NO_SUCH_OBJECT_SUBCODE = 33
# Meta allows one message to a person in this time.
_SECONDS_PER_RECIPIENT = 6


def describe(error: Mapping[str, Any]) -> str:
    details = error.get("error_user_msg") or (error.get("error_data") or {}).get("details")
    parts = [error.get("message") or error.get("title"), details]
    return f"Meta error {error.get('code')}: " + ": ".join(dict.fromkeys(filter(None, parts)))


def explain(reply: Reply) -> SendError:
    error = reply.json().get("error")
    if not isinstance(error, dict):
        return status_error(reply)
    return known_error(error, reply.retry_after) or status_error(reply, describe(error))


def known_error(error: Mapping[str, Any], retry_after: float | None = None) -> SendError | None:
    """Meta uses the same codes in its replies and in its receipts."""
    text = describe(error)
    if error.get("error_subcode") == _NO_SUCH_OBJECT_SUBCODE:
        return BadConfig(text)
    if error.get("code") not in _ERROR_CODES:
        return None
    kind, scope = _ERROR_CODES[error["code"]]
    if kind is not Throttled:
        return kind(text, scope=scope)
    default_wait = _SECONDS_PER_RECIPIENT if scope is Scope.ADDRESS else None
    return Throttled(text, retry_after=retry_after or default_wait, scope=scope)
