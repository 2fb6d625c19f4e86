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
from tenants.secret_names import is_secret_name

SHORT_CHANNELS = (Channel.SMS, Channel.PUSH)
MAX_VALUE_LENGTH = 200
# For each channel: how many events a digest lists, and the maximum length of each line.
DIGEST_LIMITS: dict[str, tuple[int, int]] = {
    Channel.EMAIL: (100, 400),
    Channel.SMS: (3, 80),
    Channel.PUSH: (3, 80),
}

LINE = "padding:10px 0;border-top:1px solid #e6e8ee"
GREY = "color:#5b6372"
HEADING = '<h1 style="margin:0 0 16px;font-size:22px;line-height:1.3"><bdi>{}</bdi></h1>'
TABLE = '<table width="100%" cellpadding="0" cellspacing="0">{}</table>'
ROW = (
    f'<tr valign="top"><td width="36%" style="{LINE};{GREY}"><bdi>{{}}</bdi></td>'
    f'<td width="12" style="{LINE}"></td><td style="{LINE}"><bdi>{{}}</bdi></td></tr>'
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
    fields = _first_fields(context["data"], max_lines)
    text = _truncate(_text(channel, subject, _lines(fields)), max_length)
    content = {"subject": subject, "text": text}
    if channel == Channel.EMAIL:
        rows = "".join(_format_html(ROW, *field) for field in fields)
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
        (_title(event), "; ".join(_lines(_first_fields(event["data"], 3))))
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


def _lines(fields: list[tuple[str, str]]) -> list[str]:
    return [f"{name}: {value}" if name else value for name, value in fields]


def _first_fields(data: Any, count: int) -> list[tuple[str, str]]:
    return [(humanise(name), value) for name, value in islice(_fields(data), count)]


def _fields(data: Any) -> Iterator[tuple[str, str]]:
    """Yields each field's name and value, the least nested first. Leaves out secrets."""
    queue = deque([("", data)])
    while queue:
        name, value = queue.popleft()
        if _is_secret(name, value):
            continue
        if isinstance(value, dict):
            queue.extend((f"{name} {key}", inner) for key, inner in islice(value.items(), 100))
        elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value[:20]):
            queue.extend((f"{name} {n}", item) for n, item in enumerate(value[:3], 1))
        elif value not in (None, "", []):
            items = value[:20] if isinstance(value, list) else [value]
            texts = (item if isinstance(item, str) else jsontext.dumps(item) for item in items)
            yield name, _truncate(", ".join(texts), MAX_VALUE_LENGTH)


def _is_secret(name: str, value: Any) -> bool:
    """Whether the name marks a secret. In {"name": …, "value": …}, the inner name counts too."""
    names = [name]
    if isinstance(value, dict) and "value" in value:
        names += [value[key] for key in ("name", "key") if isinstance(value.get(key), str)]
    # The start of a nested name has been checked already, as its parent's name.
    return any(is_secret_name(each[-MAX_VALUE_LENGTH:]) for each in names)


def humanise(name: str) -> str:
    """Converts `order.was_shipped` to `Order was shipped`."""
    text = re.sub(r"[._\s]+", " ", name[:MAX_VALUE_LENGTH]).strip()
    return text[:1].upper() + text[1:]


def _truncate(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
