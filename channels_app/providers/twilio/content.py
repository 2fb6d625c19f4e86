"""Between our wording and Twilio's content types."""

import mimetypes
from collections.abc import Mapping
from itertools import count
from typing import Any

from yarl import URL

from channels_app.errors import BadContent
from channels_app.messages import WhatsAppContent
from channels_app.whatsapp import wording as words
from channels_app.whatsapp.wording import MEDIA, Wording, without_blanks

_ACTIONS = {"url": "URL", "quick_reply": "QUICK_REPLY", "phone": "PHONE_NUMBER"}
_BUTTONS = {theirs: ours for ours, theirs in _ACTIONS.items()}
_CODE = "whatsapp/authentication"
# Richest first, which is the order in which Twilio chooses among a template's types.
_SENDABLE = (
    "whatsapp/card", "twilio/card", "twilio/call-to-action", "twilio/quick-reply", "twilio/media",
    "twilio/text",
)  # fmt: skip


def _parts(wording: Wording) -> tuple[dict[str, str], list[dict[str, str]]]:
    """The header and buttons, with variables that differ: Twilio has one set for all parts."""
    header = dict(wording.get("header") or {})
    if header.get("type") in MEDIA and not header.get("url"):
        # Only what follows the host may be a variable.
        header["url"] = f"{URL(header['example']).origin()}/{{{{1}}}}"
    buttons = [dict(button) for button in wording.get("buttons", ())]
    taken = set(words.variables(wording["body"]))
    for part in (header, *buttons):
        name = words.variable(part)
        if name in taken:
            name = next(str(number) for number in count(1) if str(number) not in taken)
            field = "text" if part["type"] == "text" else "url"
            part[field] = words.fill(part[field], f"{{{{{name}}}}}")
        if name:
            taken.add(name)
    return header, buttons


def _header_value(header: Mapping[str, str], value: str) -> str:
    if header["type"] not in MEDIA:
        return value
    start, _, end = words.fill(header["url"], "\n").partition("\n")
    if not (value.startswith(start) and value.endswith(end)):
        raise BadContent(f"With Twilio, this template's {header['type']} must be at {start}…{end}")
    return value.removeprefix(start).removesuffix(end)


def values_of(content: WhatsAppContent) -> dict[str, str]:
    values = dict(content.body)
    if content.wording:
        header, buttons = _parts(content.wording)
        if content.header:
            given = content.header.get("url") or content.header["text"]
            if name := words.variable(header):
                values[name] = _header_value(header, given)
            elif given != words.pattern(header):
                raise BadContent("At Twilio, this template's header is fixed.")
        for button in content.buttons:
            if name := words.variable(buttons[int(button["index"])]):
                values[name] = button["value"]
    return {name: words.one_line(value) for name, value in values.items()}


def content_of(wording: Wording) -> dict[str, Any]:
    """The `variables` and `types` of a new Content resource."""
    header, buttons = _parts(wording)
    samples = dict(wording.get("examples", {}))
    if words.is_code(wording):
        action = {"type": "COPY_CODE", "copy_code_text": buttons[0]["text"]}
        return {"variables": samples, "types": {_CODE: {"actions": [action]}}}
    if name := words.variable(header):
        samples[name] = _header_value(header, header["example"])
    samples |= {words.variable(b): b["example"] for b in buttons if words.variable(b)}
    card = without_blanks(
        body=wording["body"],
        footer=wording.get("footer"),
        header_text=header.get("text"),
        media=[header["url"]] if "url" in header else None,
        actions=[_action(button) for button in buttons],
    )
    kinds = {("body",): "twilio/text", ("body", "media"): "twilio/media"}
    return {"variables": samples, "types": {kinds.get(tuple(card), "whatsapp/card"): card}}


def _action(button: Mapping[str, str]) -> dict[str, str]:
    return without_blanks(
        type=_ACTIONS[button["type"]],
        title=button["text"],
        url=button.get("url"),
        phone=button.get("phone"),
        id=button["text"] if button["type"] == "quick_reply" else None,
    )


def wording_of(content: Mapping[str, Any]) -> Wording | None:
    types, samples = content.get("types") or {}, content.get("variables") or {}
    if _CODE in types:
        button = {"type": "copy_code", "text": "Copy code"}
        return {"body": "{{1}} is your code.", "examples": {"1": "123456"}, "buttons": [button]}
    if not types or set(types) - set(_SENDABLE):
        return None
    card = next(types[kind] for kind in _SENDABLE if kind in types)
    body = card.get("body") or card.get("title")
    buttons = [_button(action, samples) for action in card.get("actions") or ()]
    if not body or not all(button.get("type") for button in buttons):
        return None
    return without_blanks(
        body=body,
        examples={name: samples.get(name) or name for name in words.variables(body)},
        header=_header(card, samples),
        footer=card.get("footer") or card.get("subtitle"),
        buttons=buttons,
    )


def _sample(text: str, samples: Mapping[str, str]) -> str:
    return next((samples.get(name) or name for name in words.variables(text)), "")


def _header(card: Mapping[str, Any], samples: Mapping[str, str]) -> dict[str, str] | None:
    if card.get("media"):
        url = card["media"][0]
        example = words.fill(url, _sample(url, samples))
        kind = (mimetypes.guess_type(example)[0] or "").partition("/")[0]
        return {"type": kind if kind in MEDIA else "document", "url": url, "example": example}
    if text := card.get("header_text"):
        return without_blanks(type="text", text=text, example=_sample(text, samples))
    return None


def _button(action: Mapping[str, str], samples: Mapping[str, str]) -> dict[str, str]:
    return without_blanks(
        # A variable that we would not fill would show its sample.
        type=None
        if words.variables(f"{action.get('title')}{action.get('id')}")
        else _BUTTONS.get(action.get("type") or "QUICK_REPLY"),
        text=action.get("title"),
        url=action.get("url"),
        phone=action.get("phone"),
        example=_sample(action.get("url") or "", samples),
    )
