"""Converts WhatsApp templates between our wording and Twilio's content types."""

import mimetypes
from collections.abc import Mapping
from itertools import count
from typing import Any

from yarl import URL

from channels_app.errors import BadContent
from channels_app.messages import WhatsAppContent
from channels_app.whatsapp import wording as wordings
from channels_app.whatsapp.wording import MEDIA_TYPES, OUR_BUTTON_TYPES, Wording, without_blanks

_AUTHENTICATION_TYPE = "whatsapp/authentication"
# Richest first, which is the order in which Twilio chooses among a template's types.
_SENDABLE_TYPES = (
    "whatsapp/card", "twilio/card", "twilio/call-to-action", "twilio/quick-reply", "twilio/media",
    "twilio/text",
)  # fmt: skip


def _header_and_buttons(wording: Wording) -> tuple[dict[str, str], list[dict[str, str]]]:
    """The header and buttons with unique variable names, since Twilio has one set for all parts."""
    header = dict(wording.get("header") or {})
    if header.get("type") in MEDIA_TYPES and not header.get("url"):
        # Only what follows the host may be a variable.
        header["url"] = f"{URL(header['example']).origin()}/{{{{1}}}}"
    buttons = [dict(button) for button in wording.get("buttons", ())]
    used_names = set(wordings.variables(wording["body"]))
    for part in (header, *buttons):
        name = wordings.variable_name(part)
        if name in used_names:
            name = next(str(number) for number in count(1) if str(number) not in used_names)
            field = "text" if part["type"] == "text" else "url"
            part[field] = wordings.fill(part[field], f"{{{{{name}}}}}")
        if name:
            used_names.add(name)
    return header, buttons


def _header_value(header: Mapping[str, str], value: str) -> str:
    if header["type"] not in MEDIA_TYPES:
        return value
    start, _, end = wordings.fill(header["url"], "\n").partition("\n")
    if not (value.startswith(start) and value.endswith(end)):
        raise BadContent(f"With Twilio, this template's {header['type']} must be at {start}…{end}")
    return value.removeprefix(start).removesuffix(end)


def build_parameters(content: WhatsAppContent) -> dict[str, str]:
    """The values that fill in a template's variables for one message."""
    values = dict(content.body)
    if content.wording:
        header, buttons = _header_and_buttons(content.wording)
        if content.header:
            given = content.header.get("url") or content.header["text"]
            if name := wordings.variable_name(header):
                values[name] = _header_value(header, given)
            elif given != wordings.variable_text(header):
                raise BadContent("At Twilio, this template's header is fixed.")
        for button in content.buttons:
            if name := wordings.variable_name(buttons[int(button["index"])]):
                values[name] = button["value"]
    return {name: wordings.to_one_line(value) for name, value in values.items()}


def build_template(wording: Wording) -> dict[str, Any]:
    """The `variables` and `types` of a new Content resource."""
    header, buttons = _header_and_buttons(wording)
    examples = dict(wording.get("examples", {}))
    if wordings.is_authentication(wording):
        action = {"type": "COPY_CODE", "copy_code_text": buttons[0]["text"]}
        return {"variables": examples, "types": {_AUTHENTICATION_TYPE: {"actions": [action]}}}
    if name := wordings.variable_name(header):
        examples[name] = _header_value(header, header["example"])
    examples |= {name: b["example"] for b in buttons if (name := wordings.variable_name(b))}
    card = without_blanks(
        body=wording["body"],
        footer=wording.get("footer"),
        header_text=header.get("text"),
        media=[header["url"]] if "url" in header else None,
        actions=[_build_button(button) for button in buttons],
    )
    kinds = {("body",): "twilio/text", ("body", "media"): "twilio/media"}
    return {"variables": examples, "types": {kinds.get(tuple(card), "whatsapp/card"): card}}


def _build_button(button: Mapping[str, str]) -> dict[str, str]:
    return without_blanks(
        type=wordings.VENDOR_BUTTON_TYPES[button["type"]],
        title=button["text"],
        url=button.get("url"),
        phone=button.get("phone"),
        id=button["text"] if button["type"] == "quick_reply" else None,
    )


def parse_wording(content: Mapping[str, Any]) -> Wording | None:
    """The wording of a listed template, or None if Tidings cannot send its kind."""
    types, examples = content.get("types") or {}, content.get("variables") or {}
    if _AUTHENTICATION_TYPE in types:
        button = {"type": "copy_code", "text": "Copy code"}
        return {"body": "{{1}} is your code.", "examples": {"1": "123456"}, "buttons": [button]}
    if not types or set(types) - set(_SENDABLE_TYPES):
        return None
    card = next(types[kind] for kind in _SENDABLE_TYPES if kind in types)
    body = card.get("body") or card.get("title")
    buttons = [_parse_button(action, examples) for action in card.get("actions") or ()]
    if not body or not all(button.get("type") for button in buttons):
        return None
    return without_blanks(
        body=body,
        examples=wordings.examples_for(body, examples),
        header=_parse_header(card, examples),
        footer=card.get("footer") or card.get("subtitle"),
        buttons=buttons,
    )


def _parse_header(card: Mapping[str, Any], examples: Mapping[str, str]) -> dict[str, str] | None:
    if card.get("media"):
        url = card["media"][0]
        example = wordings.fill(url, wordings.first_example(url, examples))
        kind = (mimetypes.guess_type(example)[0] or "").partition("/")[0]
        return {"type": kind if kind in MEDIA_TYPES else "document", "url": url, "example": example}
    if text := card.get("header_text"):
        example = wordings.first_example(text, examples)
        return without_blanks(type="text", text=text, example=example)
    return None


def _parse_button(action: Mapping[str, str], examples: Mapping[str, str]) -> dict[str, str]:
    # Tidings does not fill a variable in a title or an id, so the recipient would see its example.
    is_sendable = not wordings.variables(f"{action.get('title')}{action.get('id')}")
    return without_blanks(
        type=OUR_BUTTON_TYPES.get(action.get("type") or "QUICK_REPLY") if is_sendable else None,
        text=action.get("title"),
        url=action.get("url"),
        phone=action.get("phone"),
        example=wordings.first_example(action.get("url") or "", examples),
    )
