"""Validates and renders a step's `parameters`: Liquid for each variable of a WhatsApp template."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from channels_app.messages import WhatsAppContent
from channels_app.whatsapp import wording as wordings
from channels_app.whatsapp.wording import MEDIA_TYPES, Wording
from notifications.content.liquid import LiquidError, compile_template
from tenants.api.serializers import Strict

MAX_SOURCE_LENGTH = 4096
MAX_VARIABLES = 100


class _LiquidField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_SOURCE_LENGTH, **options)

    def to_internal_value(self, data: Any) -> str:
        source = super().to_internal_value(data)
        try:
            compile_template(source)
        except LiquidError as error:
            raise serializers.ValidationError(str(error), code=error.code) from None
        return source


class _LiquidDictField(serializers.DictField):
    """Liquid by variable name or number. The items of a list are numbered from 1."""

    child = _LiquidField()

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, list | dict) and len(data) > MAX_VARIABLES:
            raise serializers.ValidationError(f"The limit is {MAX_VARIABLES}.")
        if isinstance(data, list):
            data = {str(number): source for number, source in enumerate(data, 1)}
        return super().to_internal_value(data)


class WhatsAppParametersSerializer(Strict):
    body = _LiquidDictField(required=False)
    header = _LiquidField(required=False, help_text="A media URL, or the text variable's value.")
    filename = _LiquidField(required=False, help_text="The file name of a document header.")
    buttons = _LiquidDictField(required=False, help_text="By the button's number, from 1.")


def flatten_parameters(parameters: Mapping[str, Any]) -> dict[str, str]:
    """Each parameter's Liquid under one flat name, such as `body.1`."""
    flat = {name: parameters[name] for name in ("header", "filename") if name in parameters}
    for part in ("body", "buttons"):
        flat |= {f"{part}.{name}": source for name, source in parameters.get(part, {}).items()}
    return flat


def expected_parameters(wording: Wording) -> dict[str, bool]:
    """The parameters that a wording takes, each with whether it is required."""
    expected = {f"body.{name}": True for name in wordings.variables(wording["body"])}
    header = wording.get("header", {})
    if wordings.variable_name(header) or header.get("type") in MEDIA_TYPES:
        expected["header"] = bool(wordings.variable_name(header)) or "url" not in header
    if header.get("type") == "document":
        expected["filename"] = False
    for number, button in enumerate(wording.get("buttons", ()), 1):
        if wordings.variable_name(button) or button["type"] == "quick_reply":
            expected[f"buttons.{number}"] = button["type"] == "url"
    return expected


def render_values(
    wording: Wording, parameters: Mapping[str, Any], context: Mapping[str, Any]
) -> dict[str, str]:
    """Render each parameter. Raises a LiquidError that names the one that failed."""
    given, values = flatten_parameters(parameters), {}
    for name, is_required in expected_parameters(wording).items():
        try:
            value = wordings.to_one_line(compile_template(given.get(name, "")).render(context))
        except LiquidError as error:
            raise LiquidError(f"Parameter {name}: {error}", error.code) from None
        if value:
            values[name] = value
        elif is_required:
            problem = "is empty" if name in given else "is not given"
            raise LiquidError(f"Parameter {name} {problem}.", "missing_parameter")
    return values


def build_content(
    name: str, language: str, provider_id: str, wording: Wording, values: Mapping[str, str]
) -> WhatsAppContent:
    names = sorted(wordings.variables(wording["body"]), key=lambda n: int(n) if n.isdigit() else 0)
    buttons = tuple(
        {"type": button["type"], "index": str(index), "value": wordings.button_value(button, value)}
        for index, button in enumerate(wording.get("buttons", ()))
        if (value := values.get(f"buttons.{index + 1}"))
    )
    body = {each: values[f"body.{each}"] for each in names}
    header = _build_header(wording.get("header", {}), values)
    return WhatsAppContent(name, language, provider_id, body, header, buttons, wording)


def _build_header(header: Mapping[str, str], values: Mapping[str, str]) -> dict[str, str] | None:
    if header.get("type") in MEDIA_TYPES:
        url, filename = values.get("header") or header["url"], values.get("filename")
        return wordings.without_blanks(type=header["type"], url=url, filename=filename)
    return {"type": "text", "text": values["header"]} if "header" in values else None


def body_text(content: WhatsAppContent) -> str:
    """The body as the recipient reads it."""
    return wordings.VARIABLE.sub(lambda match: content.body[match[1]], content.wording["body"])
