"""Between our wording and Meta's components."""

from collections.abc import Mapping
from typing import Any

from channels_app.messages import WhatsAppContent
from channels_app.whatsapp import wording as words
from channels_app.whatsapp.wording import MEDIA, Wording, without_blanks

_BUTTONS = {"URL": "url", "QUICK_REPLY": "quick_reply", "PHONE_NUMBER": "phone"}


def _text(value: str, name: str = "1") -> dict[str, str]:
    named = {} if name.isdigit() else {"parameter_name": name}
    return {"type": "text", "text": words.one_line(value), **named}


def _in_order(values: Mapping[str, str]) -> list[tuple[str, str]]:
    """Positional values are matched by their place, so "10" must follow "9"."""
    return sorted(values.items(), key=lambda pair: (len(pair[0]), pair[0]))


def filled(content: WhatsAppContent) -> list[dict[str, Any]]:
    """The components of a send."""
    components: list[dict[str, Any]] = []
    if header := content.header:
        kind = header["type"]
        parameter: dict[str, Any]
        if kind in MEDIA:
            filename = header.get("filename") if kind == "document" else None
            parameter = {"type": kind, kind: without_blanks(link=header["url"], filename=filename)}
        else:
            name = words.variable(content.wording.get("header", {})) or "1"
            parameter = _text(header["text"], name)
        components.append({"type": "header", "parameters": [parameter]})
    if content.body:
        parameters = [_text(value, name) for name, value in _in_order(content.body)]
        components.append({"type": "body", "parameters": parameters})
    buttons = content.buttons
    if words.is_code(content.wording):
        buttons = ({"type": "url", "index": "0", "value": content.body["1"]},)
    return components + [_pressed(button) for button in buttons]


def _pressed(button: Mapping[str, str]) -> dict[str, Any]:
    kind, value = button["type"], button["value"]
    parameter = _text(value) if kind == "url" else {"type": "payload", "payload": value}
    return {
        "type": "button",
        "sub_type": kind,
        "index": str(button["index"]),
        "parameters": [parameter],
    }


def definition(wording: Wording, handle: str) -> dict[str, Any]:
    """The fields of a new template. `handle` is the uploaded sample of a media header."""
    buttons = wording.get("buttons", ())
    if words.is_code(wording):
        copy = {"type": "OTP", "otp_type": "COPY_CODE", "text": buttons[0]["text"]}
        return {"components": [{"type": "BODY"}, {"type": "BUTTONS", "buttons": [copy]}]}
    header, footer = wording.get("header"), wording.get("footer")
    samples = {name: wording["examples"][name] for name in words.variables(wording["body"])}
    named = not all(name.isdigit() for name in [*samples, words.variable(header or {}) or "1"])
    example = (
        _named("body", samples) if named else {"body_text": [[v for _, v in _in_order(samples)]]}
    )
    components = [
        header and _header(header, handle, named),
        without_blanks(type="BODY", text=wording["body"], example=samples and example),
        footer and {"type": "FOOTER", "text": footer},
        buttons and {"type": "BUTTONS", "buttons": [_button(button) for button in buttons]},
    ]
    return {
        "parameter_format": "NAMED" if named else "POSITIONAL",
        "components": [component for component in components if component],
    }


def _named(part: str, samples: Mapping[str, str]) -> dict[str, Any]:
    return {
        f"{part}_text_named_params": [{"param_name": k, "example": v} for k, v in samples.items()]
    }


def _header(header: Mapping[str, str], handle: str, named: bool) -> dict[str, Any]:
    component = {"type": "HEADER", "format": header["type"].upper()}
    if header["type"] in MEDIA:
        return {**component, "example": {"header_handle": [handle]}}
    if not (name := words.variable(header)):
        return {**component, "text": header["text"]}
    if named:
        return {
            **component,
            "text": header["text"],
            "example": _named("header", {name: header["example"]}),
        }
    text = words.fill(header["text"], "{{1}}")
    return {**component, "text": text, "example": {"header_text": [header["example"]]}}


def _button(button: Mapping[str, str]) -> dict[str, Any]:
    url = button.get("url", "")
    return without_blanks(
        type=next(theirs for theirs, ours in _BUTTONS.items() if ours == button["type"]),
        text=button["text"],
        phone_number=button.get("phone"),
        url=words.fill(url, "{{1}}"),
        example=words.variable(button) and [words.fill(url, button["example"])],
    )


def wording_of(template: Mapping[str, Any]) -> Wording | None:
    parts = {part["type"].upper(): part for part in template.get("components", ())}
    if "BODY" not in parts or set(parts) - {"HEADER", "BODY", "FOOTER", "BUTTONS"}:
        return None
    buttons = [_read_button(button) for button in parts.get("BUTTONS", {}).get("buttons", ())]
    if template["category"] == "AUTHENTICATION":
        buttons = [
            {"type": "copy_code", "text": button.get("text", "Copy code")} for button in buttons
        ]
    header = _read_header(parts["HEADER"]) if "HEADER" in parts else {}
    if not all("type" in button for button in buttons) or header.get("type") not in (
        None,
        "text",
        *MEDIA,
    ):
        return None
    body = parts["BODY"].get("text") or "{{1}}"
    samples = _samples(parts["BODY"], "body")
    return without_blanks(
        body=body,
        examples={name: samples.get(name) or name for name in words.variables(body)},
        header=header,
        footer=parts.get("FOOTER", {}).get("text"),
        buttons=buttons,
    )


def _samples(component: Mapping[str, Any], part: str) -> dict[str, str]:
    example = component.get("example") or {}
    listed = example.get("header_text") or (example.get("body_text") or [[]])[0]
    named = example.get(f"{part}_text_named_params", ())
    return {str(n): v for n, v in enumerate(listed, 1)} | {
        p["param_name"]: p["example"] for p in named
    }


def _read_header(header: Mapping[str, Any]) -> dict[str, str]:
    if header["format"] != "TEXT":
        # In a listing the handle has become the sample's URL.
        [example, *_] = (header.get("example") or {}).get("header_handle") or [""]
        return without_blanks(type=header["format"].lower(), example=example)
    samples = _samples(header, "header")
    example = next((samples.get(name) or name for name in words.variables(header["text"])), "")
    return without_blanks(type="text", text=header["text"], example=example)


def _read_button(button: Mapping[str, Any]) -> dict[str, str]:
    url = button.get("url", "")
    [example, *_] = button.get("example") or ["example"]
    return without_blanks(
        type=_BUTTONS.get(button["type"]),
        text=button.get("text"),
        phone=button.get("phone_number"),
        url=url,
        example=words.variables(url) and example.removeprefix(words.fill(url, "")),
    )
