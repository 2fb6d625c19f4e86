"""Converts WhatsApp templates between our wording and Meta's components."""

from collections.abc import Mapping
from typing import Any

from channels_app.messages import WhatsAppContent
from channels_app.whatsapp import wording as wordings
from channels_app.whatsapp.wording import MEDIA_TYPES, Wording, without_blanks


def _text_parameter(value: str, name: str = "1") -> dict[str, str]:
    extra = {} if name.isdigit() else {"parameter_name": name}
    return {"type": "text", "text": wordings.to_one_line(value), **extra}


def _by_position(values: Mapping[str, str]) -> list[tuple[str, str]]:
    """Sort by number, so that "10" follows "9": Meta matches these values by position."""
    return sorted(values.items(), key=lambda pair: (len(pair[0]), pair[0]))


def build_parameters(content: WhatsAppContent) -> list[dict[str, Any]]:
    """The components that fill in a template's variables for one message."""
    components: list[dict[str, Any]] = []
    if header := content.header:
        kind = header["type"]
        parameter: dict[str, Any]
        if kind in MEDIA_TYPES:
            filename = header.get("filename") if kind == "document" else None
            parameter = {"type": kind, kind: without_blanks(link=header["url"], filename=filename)}
        else:
            name = wordings.variable_name(content.wording.get("header", {})) or "1"
            parameter = _text_parameter(header["text"], name)
        components.append({"type": "header", "parameters": [parameter]})
    if content.body:
        parameters = [_text_parameter(value, name) for name, value in _by_position(content.body)]
        components.append({"type": "body", "parameters": parameters})
    buttons = content.buttons
    if wordings.is_authentication(content.wording):
        buttons = ({"type": "url", "index": "0", "value": content.body["1"]},)
    return components + [_button_parameter(button, content.wording) for button in buttons]


def _button_parameter(button: Mapping[str, str], wording: Wording) -> dict[str, Any]:
    kind, value, index = button["type"], button["value"], str(button["index"])
    parameter = {"type": "payload", "payload": value}
    if kind == "url":
        names = dict(enumerate(map(wordings.variable_name, wording.get("buttons", ()))))
        parameter = _text_parameter(value, names.get(int(index)) or "1")
    return {"type": "button", "sub_type": kind, "index": index, "parameters": [parameter]}


def number_buttons(wording: Wording) -> Wording:
    """Rename each button's variable to {{1}}, which suits a template of either format."""
    buttons = [
        {**button, "url": wordings.fill(button["url"], "{{1}}")} if "url" in button else button
        for button in wording.get("buttons", ())
    ]
    return {**wording, **without_blanks(buttons=buttons)}


def build_template(wording: Wording, handle: str) -> dict[str, Any]:
    """The fields of a new template. `handle` is the uploaded example of a media header."""
    buttons = number_buttons(wording).get("buttons", ())
    if wordings.is_authentication(wording):
        copy_button = {"type": "OTP", "otp_type": "COPY_CODE", "text": buttons[0]["text"]}
        return {"components": [{"type": "BODY"}, {"type": "BUTTONS", "buttons": [copy_button]}]}
    header, footer = wording.get("header"), wording.get("footer")
    examples = {name: wording["examples"][name] for name in wordings.variables(wording["body"])}
    header_variable = wordings.variable_name(header or {}) or "1"
    is_named = not all(name.isdigit() for name in [*examples, header_variable])
    positional = {"body_text": [[value for _, value in _by_position(examples)]]}
    example = _named_examples("body", examples) if is_named else positional
    components = [
        header and _build_header(header, handle, is_named),
        without_blanks(type="BODY", text=wording["body"], example=examples and example),
        footer and {"type": "FOOTER", "text": footer},
        buttons and {"type": "BUTTONS", "buttons": [_build_button(button) for button in buttons]},
    ]
    return {
        "parameter_format": "NAMED" if is_named else "POSITIONAL",
        "components": [component for component in components if component],
    }


def _named_examples(part: str, examples: Mapping[str, str]) -> dict[str, Any]:
    params = [{"param_name": name, "example": value} for name, value in examples.items()]
    return {f"{part}_text_named_params": params}


def _build_header(header: Mapping[str, str], handle: str, is_named: bool) -> dict[str, Any]:
    component = {"type": "HEADER", "format": header["type"].upper()}
    if header["type"] in MEDIA_TYPES:
        return {**component, "example": {"header_handle": [handle]}}
    if not (name := wordings.variable_name(header)):
        return {**component, "text": header["text"]}
    if is_named:
        text, example = header["text"], _named_examples("header", {name: header["example"]})
    else:
        text, example = wordings.fill(header["text"], "{{1}}"), {"header_text": [header["example"]]}
    return {**component, "text": text, "example": example}


def _build_button(button: Mapping[str, str]) -> dict[str, Any]:
    url = button.get("url", "")
    return without_blanks(
        type=wordings.VENDOR_BUTTON_TYPES[button["type"]],
        text=button["text"],
        phone_number=button.get("phone"),
        url=url,
        example=wordings.variable_name(button) and [wordings.fill(url, button["example"])],
    )


def parse_wording(template: Mapping[str, Any]) -> Wording | None:
    """The wording of a listed template, or None if Tidings cannot send its kind."""
    parts = {part["type"].upper(): part for part in template.get("components", ())}
    if "BODY" not in parts or set(parts) - {"HEADER", "BODY", "FOOTER", "BUTTONS"}:
        return None
    buttons = [_parse_button(button) for button in parts.get("BUTTONS", {}).get("buttons", ())]
    if template["category"] == "AUTHENTICATION":
        buttons = [{"type": "copy_code", "text": each.get("text", "Copy code")} for each in buttons]
    header = _parse_header(parts["HEADER"]) if "HEADER" in parts else {}
    has_known_header = header.get("type") in (None, "text", *MEDIA_TYPES)
    if not (has_known_header and all("type" in button for button in buttons)):
        return None
    body = parts["BODY"].get("text") or "{{1}}"
    return without_blanks(
        body=body,
        examples=wordings.examples_for(body, _parse_examples(parts["BODY"], "body")),
        header=header,
        footer=parts.get("FOOTER", {}).get("text"),
        buttons=buttons,
    )


def _parse_examples(component: Mapping[str, Any], part: str) -> dict[str, str]:
    example = component.get("example") or {}
    positional = example.get("header_text") or (example.get("body_text") or [[]])[0]
    params = example.get(f"{part}_text_named_params", ())
    by_name = {param["param_name"]: param["example"] for param in params}
    return {str(number): value for number, value in enumerate(positional, 1)} | by_name


def _parse_header(header: Mapping[str, Any]) -> dict[str, str]:
    if header["format"] != "TEXT":
        # In a listing, `header_handle` holds the example's URL instead of the upload handle.
        [example, *_] = (header.get("example") or {}).get("header_handle") or [""]
        return without_blanks(type=header["format"].lower(), example=example)
    example = wordings.first_example(header["text"], _parse_examples(header, "header"))
    return without_blanks(type="text", text=header["text"], example=example)


def _parse_button(button: Mapping[str, Any]) -> dict[str, str]:
    url = button.get("url", "")
    [example, *_] = button.get("example") or ["example"]
    return without_blanks(
        type=wordings.OUR_BUTTON_TYPES.get(button["type"]),
        text=button.get("text"),
        phone=button.get("phone_number"),
        url=url,
        example=wordings.variables(url) and example.removeprefix(wordings.fill(url, "")),
    )
