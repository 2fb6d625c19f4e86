"""The data that a push gives to the app, and the keys that a tenant may not use in it."""

import re

from channels_app.messages import Message

OWN_KEYS = ("delivery_id", "event_id", "url")
_RESERVED_KEY = re.compile(
    r"(from|message_type|notification|collapse_key|aps)\Z|google|gcm", re.IGNORECASE
)


def build_data(message: Message) -> dict[str, str]:
    own = zip(OWN_KEYS, (message.id, message.event.id, message.url), strict=True)
    return {**message.data, **{key: value for key, value in own if value}}


def why_reserved(key: str) -> str:
    """Why a push's data cannot have this key, or an empty string if it can."""
    if key in OWN_KEYS:
        return "Tidings sets this key in a push. Use another."
    return "FCM or APNs reserves this key. Use another." if _RESERVED_KEY.match(key) else ""
