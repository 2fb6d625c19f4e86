"""A step's `parameters`: Liquid for each variable of a WhatsApp template."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from channels_app.messages import WhatsAppContent
from channels_app.whatsapp import wording as words
from channels_app.whatsapp.wording import MEDIA, Wording
from notifications.content.liquid import LiquidError, compile_template
from tenants.api.serializers import Strict

MAX_SOURCE = 4096
MOST_VARIABLES = 100


class _Source(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_SOURCE, **options)

    def to_internal_value(self, data: Any) -> str:
        source = super().to_internal_value(data)
        try:
            compile_template(source)
        except LiquidError as error:
            raise serializers.ValidationError(str(error), code=error.code) from None
        return source


class _Places(serializers.DictField):
    """By name or number. A list stands for 1, 2, 3 and so on."""

    child = _Source()

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, list | dict) and len(data) > MOST_VARIABLES:
            raise serializers.ValidationError(f"The limit is {MOST_VARIABLES}.")
        if isinstance(data, list):
            data = {str(number): source for number, source in enumerate(data, 1)}
        return super().to_internal_value(data)


class WhatsAppParametersSerializer(Strict):
    body = _Places(required=False)
    header = _Source(required=False, help_text="The URL of its media, or its text's variable.")
    filename = _Source(required=False, help_text="What a document header is called.")
    buttons = _Places(required=False, help_text="By the button's number, from 1.")


def sources(parameters: Mapping[str, Any]) -> dict[str, str]:
    """Each parameter's Liquid under one flat name, such as `body.1`."""
    flat = {name: parameters[name] for name in ("header", "filename") if name in parameters}
    for part in ("body", "buttons"):
        flat |= {f"{part}.{name}": source for name, source in parameters.get(part, {}).items()}
    return flat


def places(wording: Wording) -> dict[str, bool]:
    """The parameters that a wording takes, each with whether it must be given."""
    found = {f"body.{name}": True for name in words.variables(wording["body"])}
    header = wording.get("header", {})
    if words.variable(header) or header.get("type") in MEDIA:
        found["header"] = bool(words.variable(header)) or "url" not in header
    if header.get("type") == "document":
        found["filename"] = False
    for number, button in enumerate(wording.get("buttons", ()), 1):
        if words.variable(button) or button["type"] == "quick_reply":
            found[f"buttons.{number}"] = button["type"] == "url"
    return found


def values_for(
    wording: Wording, parameters: Mapping[str, Any], context: Mapping[str, Any]
) -> dict[str, str]:
    """Raises a LiquidError that names the parameter."""
    given, values = sources(parameters), {}
    for name, is_needed in places(wording).items():
        try:
            value = words.one_line(compile_template(given.get(name, "")).render(context))
        except LiquidError as error:
            raise LiquidError(f"Parameter {name}: {error}", error.code) from None
        if value:
            values[name] = value
        elif is_needed:
            problem = "is empty" if name in given else "is not given"
            raise LiquidError(f"Parameter {name} {problem}.", "missing_parameter")
    return values


def filled(
    name: str, language: str, provider_id: str, wording: Wording, values: Mapping[str, str]
) -> WhatsAppContent:
    names = sorted(words.variables(wording["body"]), key=lambda n: int(n) if n.isdigit() else 0)
    buttons = tuple(
        {"type": button["type"], "index": str(index), "value": value}
        for index, button in enumerate(wording.get("buttons", ()))
        if (value := values.get(f"buttons.{index + 1}"))
    )
    body = {each: values[f"body.{each}"] for each in names}
    header = _header(wording.get("header", {}), values)
    return WhatsAppContent(name, language, provider_id, body, header, buttons, wording)


def _header(header: Mapping[str, str], values: Mapping[str, str]) -> dict[str, str] | None:
    if header.get("type") in MEDIA:
        url = values.get("header") or header["url"]
        return words.without_blanks(type=header["type"], url=url, filename=values.get("filename"))
    return {"type": "text", "text": values["header"]} if "header" in values else None


def as_text(content: WhatsAppContent) -> str:
    """The body as the recipient reads it."""
    return words.VARIABLE.sub(lambda found: content.body[found[1]], content.wording["body"])
