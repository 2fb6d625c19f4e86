"""The message of a step that has no template: the event's type, then its data as a list."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from gettext import NullTranslations
from itertools import islice
from typing import Any

from markupsafe import escape

from channels_app.messages import Channel
from tenants import jsontext

BRIEF_CHANNELS = (Channel.SMS, Channel.PUSH)
LONGEST_VALUE = 200
# How many of a digest's events are listed, and how long each one's line may be.
MOST_DIGESTED: dict[str, tuple[int, int]] = {
    Channel.EMAIL: (100, 400),
    Channel.SMS: (3, 80),
    Channel.PUSH: (3, 80),
}

RULED = "padding:10px 0;border-top:1px solid #e6e8ee"
MUTED = "color:#5b6372"
HEADING = '<h1 style="margin:0 0 16px;font-size:22px;line-height:1.3"><bdi>{}</bdi></h1>'
TABLE = '<table width="100%" cellpadding="0" cellspacing="0">{}</table>'
ROW = (
    f'<tr valign="top"><td width="36%" style="{RULED};{MUTED}"><bdi>{{}}</bdi></td>'
    f'<td width="12" style="{RULED}"></td><td style="{RULED}"><bdi>{{}}</bdi></td></tr>'
)
ITEM = f'<div style="{RULED}"><b><bdi>{{}}</bdi></b><br><bdi style="{MUTED}">{{}}</bdi></div>'
MORE = f'<div style="{RULED};{MUTED}">{{}}</div>'


def default_message(
    channel: str, context: Mapping[str, Any], words: NullTranslations
) -> dict[str, str]:
    """An email's HTML is a fragment, for a layout to wrap."""
    if context.get("digest", {}).get("count", 1) > 1:
        return _digest(channel, context["events"], context["digest"]["count"], words)
    most_lines, most_characters = (5, 300) if channel in BRIEF_CHANNELS else (25, 1500)
    subject = _title(context["event"])
    fields = _first_fields(context["data"], most_lines)
    content = {
        "subject": subject,
        "text": _cut(_text(channel, subject, _lines(fields)), most_characters),
    }
    if channel == Channel.EMAIL:
        rows = "".join(_filled(ROW, *field) for field in fields)
        content["html"] = _filled(HEADING, subject) + TABLE.format(rows)
    return content


def _digest(
    channel: str, events: Sequence[Mapping[str, Any]], count: int, words: NullTranslations
) -> dict[str, str]:
    subject = words.ngettext("%(count)d new notification", "%(count)d new notifications", count)
    subject %= {"count": count}
    most_events, longest = MOST_DIGESTED.get(channel, (10, 140))
    items = [
        (_title(event), "; ".join(_lines(_first_fields(event["data"], 3))))
        for event in events[:most_events]
    ]
    lines = [
        _cut(f"- {title}: {about}" if about else f"- {title}", longest) for title, about in items
    ]
    ending = ""
    if left := count - len(items):
        more = words.ngettext("and %(count)d more", "and %(count)d more", left) % {"count": left}
        lines.append(more)
        ending = _filled(MORE, more)
    content = {"subject": subject, "text": _text(channel, subject, lines)}
    if channel == Channel.EMAIL:
        listed = "".join(_filled(ITEM, *item) for item in items)
        content["html"] = _filled(HEADING, subject) + listed + ending
    return content


def _filled(markup: str, *texts: str) -> str:
    return markup.format(*map(escape, texts))


def _title(event: Mapping[str, Any]) -> str:
    return readable(event["type"]) + (f" ({event['source']})" if event["source"] else "")


def _text(channel: str, subject: str, lines: list[str]) -> str:
    # An SMS has no subject.
    return "\n".join([subject, *lines] if channel == Channel.SMS or not lines else lines)


def _lines(fields: list[tuple[str, str]]) -> list[str]:
    return [f"{name}: {value}" if name else value for name, value in fields]


def _first_fields(data: Any, most: int) -> list[tuple[str, str]]:
    return [(readable(name), value) for name, value in islice(_fields(data), most)]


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


def readable(name: str) -> str:
    words = re.sub(r"[._\s]+", " ", name[:LONGEST_VALUE]).strip()
    return words[:1].upper() + words[1:]


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
