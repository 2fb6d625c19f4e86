"""The message of a step that has no template: the event's type, then its data as a list."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from gettext import NullTranslations
from typing import Any

from markupsafe import escape

from channels_app.messages import Channel
from notifications.content.highlights import (
    MAIN_LINK,
    MAX_LINK_LENGTH,
    MAX_NAME_LENGTH,
    Field,
    highlights,
)

SHORT_CHANNELS = (Channel.SMS, Channel.PUSH)
MAX_VALUE_LENGTH = 200
# A line is left out if it has less room than this after its name.
MIN_TEXT_LENGTH = 20
# The room that other lines keep, however long the link is.
MIN_ROOM = 100
# Three full stops, because the ellipsis character would make an SMS UCS-2.
ELLIPSIS = "..."
LINK = re.compile(r"https?://\S++")
# For each channel: how many events a digest lists, and the maximum length of each line.
DIGEST_LIMITS: dict[str, tuple[int, int]] = {
    Channel.EMAIL: (100, 400),
    Channel.SMS: (3, 80),
    Channel.PUSH: (3, 80),
}

LINE = "padding:10px 0;border-top:1px solid #e6e8ee"
GREY = "color:#5b6372"
WRAP = "white-space:pre-line;word-break:break-word"
HEADING = '<h1 style="margin:0 0 16px;font-size:22px;line-height:1.3"><bdi>{}</bdi></h1>'
TABLE = '<table width="100%" cellpadding="0" cellspacing="0">{}</table>'
ROW = (
    f'<tr valign="top"><td width="36%" style="{LINE};{GREY}"><bdi>{{}}</bdi></td>'
    f'<td width="12" style="{LINE}"></td><td style="{LINE};{WRAP}"><bdi>{{}}</bdi></td></tr>'
)
ITEM = f'<div style="{LINE}"><b><bdi>{{}}</bdi></b><br><bdi style="{GREY}">{{}}</bdi></div>'
MORE = f'<div style="{LINE};{GREY}">{{}}</div>'


def default_message(
    channel: str, context: Mapping[str, Any], translations: NullTranslations
) -> dict[str, str]:
    """Returns the message's parts. An email's HTML is a fragment, which a layout then wraps."""
    if context.get("digest", {}).get("count", 1) > 1:
        return _digest(channel, context["events"], context["digest"]["count"], translations)
    max_lines, max_length = (5, 300) if channel in SHORT_CHANNELS else (25, 1500)
    subject = _title(context["event"])
    fields = _shown_fields(context["event"]["type"], context["data"], max_lines, max_length // 2)
    room = max_length - (len(subject) + 1 if channel == Channel.SMS else 0)
    content = {"subject": subject, "text": _text(channel, subject, _fit(fields, room))}
    if channel == Channel.EMAIL:
        rows = "".join(_format_html(ROW, name, text) for name, text, _ in fields)
        content["html"] = _format_html(HEADING, subject) + TABLE.format(rows)
    return content


def _digest(
    channel: str, events: Sequence[Mapping[str, Any]], count: int, translations: NullTranslations
) -> dict[str, str]:
    ngettext = translations.ngettext
    subject = ngettext("%(count)d new notification", "%(count)d new notifications", count)
    subject %= {"count": count}
    max_events, max_length = DIGEST_LIMITS.get(channel, (10, 140))
    items = [
        (_title(event), _summary(event, max_length - len(_title(event)) - len("- : ")))
        for event in events[:max_events]
    ]
    lines = [f"- {title}: {details}" if details else f"- {title}" for title, details in items]
    lines = [_truncate(line, max_length) for line in lines]
    ending = ""
    if left := count - len(items):
        more = ngettext("and %(count)d more", "and %(count)d more", left) % {"count": left}
        lines.append(more)
        ending = _format_html(MORE, more)
    content = {"subject": subject, "text": _text(channel, subject, lines)}
    if channel == Channel.EMAIL:
        listed = "".join(_format_html(ITEM, *item) for item in items)
        content["html"] = _format_html(HEADING, subject) + listed + ending
    return content


def _format_html(markup: str, *texts: str) -> str:
    return markup.format(*map(escape, texts))


def _title(event: Mapping[str, Any]) -> str:
    return humanise(event["type"]) + (f" ({event['source']})" if event["source"] else "")


def _text(channel: str, subject: str, lines: list[str]) -> str:
    # An SMS has no subject.
    return "\n".join([subject, *lines] if channel == Channel.SMS or not lines else lines)


def _shown_fields(event_type: str, data: Any, count: int, max_prose_length: int) -> list[Field]:
    shown = []
    for name, text, rank in highlights(event_type, data, count):
        if rank < MAIN_LINK:
            text = _truncate(text.strip(), max_prose_length)
        elif len(text) > MAX_VALUE_LENGTH:
            text = _truncate(text, MAX_LINK_LENGTH if LINK.fullmatch(text) else MAX_VALUE_LENGTH)
        if text != ELLIPSIS:
            shown.append((humanise(name), text, rank))
    return shown


def _lines(fields: list[Field]) -> list[str]:
    return [f"{name}: {text}" if name else text for name, text, _ in fields]


def _fit(fields: list[Field], room: int) -> list[str]:
    """The lines that fit. The main link is always among them, even if it alone is too long."""
    lines = _lines(fields)
    if sum(map(len, lines)) + len(lines) <= room:
        return lines
    pairs = list(zip(fields, lines, strict=True))
    room -= sum(len(line) + 1 for (_, _, rank), line in pairs if rank == MAIN_LINK)
    room = max(room, MIN_ROOM)
    fitted = []
    for (name, text, rank), line in pairs:
        if rank != MAIN_LINK:
            if len(line) > room and (room < len(name) + MIN_TEXT_LENGTH or LINK.match(text)):
                continue
            line = _truncate(line, room)
            room -= len(line) + 1
        fitted.append(line)
    return fitted


def _summary(event: Mapping[str, Any], room: int) -> str:
    """An event's first fields, on one line. A link that does not fit is left out."""
    fields = _shown_fields(event["type"], event["data"], 3, MAX_VALUE_LENGTH)
    summary = ""
    for (_, text, _), line in zip(fields, _lines(fields), strict=True):
        longer = f"{summary}; {line}" if summary else line
        if len(longer) <= room or not LINK.match(text):
            summary = longer
    return " ".join(summary.split())


def humanise(name: str) -> str:
    """Converts `order.was_shipped` to `Order was shipped`."""
    return _humanise(name[:MAX_NAME_LENGTH])


@lru_cache(4096)
def _humanise(name: str) -> str:
    text = re.sub(r"[._\s]+", " ", name).strip()
    return text[:1].upper() + text[1:]


def _truncate(text: str, max_length: int) -> str:
    """Cuts a long text, but never inside a link."""
    if len(text) <= max_length:
        return text
    end = max_length - len(ELLIPSIS)
    # Look a little past the cut, which may fall inside "https://".
    for link in LINK.finditer(text, 0, end + len("https://")):
        if link.start() < end <= link.end():
            end = link.start()
    return text[:end] + ELLIPSIS
