"""The message of a step that has no template: the event's type, then its data as a list."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from channels_app.messages import Channel
from tenants import jsontext

BRIEF_CHANNELS = (Channel.SMS, Channel.PUSH)
LONGEST_VALUE = 200


def default_message(channel: str, event_type: str, source: str, data: Any) -> dict[str, str]:
    most_lines, most_characters = (5, 300) if channel in BRIEF_CHANNELS else (25, 1500)
    subject = _words(event_type) + (f" ({source})" if source else "")
    lines = [
        f"{_words(name)}: {value}" if name else value
        for name, value in islice(_fields(data), most_lines)
    ]
    # An SMS has no subject.
    text = "\n".join([subject, *lines] if channel == Channel.SMS or not lines else lines)
    return {"subject": subject, "text": _cut(text, most_characters)}


def _fields(data: Any) -> Iterator[tuple[str, str]]:
    """Names and values, the least nested first."""
    waiting = deque([("", data)])
    while waiting:
        name, value = waiting.popleft()
        if isinstance(value, dict):
            waiting.extend((f"{name} {key}", inner) for key, inner in islice(value.items(), 100))
        elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value[:20]):
            waiting.extend((f"{name} {n}", item) for n, item in enumerate(value[:3], 1))
        elif value not in (None, "", []):
            items = value[:20] if isinstance(value, list) else [value]
            shown = (item if isinstance(item, str) else jsontext.dumps(item) for item in items)
            yield name, _cut(", ".join(shown), LONGEST_VALUE)


def _words(name: str) -> str:
    words = re.sub(r"[._\s]+", " ", name[:LONGEST_VALUE]).strip()
    return words[:1].upper() + words[1:]


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
