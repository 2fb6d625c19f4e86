"""From a delivery's step to the words that are sent."""

from collections.abc import Mapping
from typing import Any

from channels_app.messages import Channel
from notifications.content import catalogue, html
from notifications.content.catalogue import NO_LAYOUT, Version
from notifications.content.context import Occasion
from notifications.content.default import default_message
from notifications.content.language import language_for
from notifications.content.layout import Frame
from notifications.content.liquid import LiquidError, compile_template

PARTS = ("subject", "text", "html", "url")
# A part that a channel does not carry is not rendered, so it cannot fail that delivery.
CARRIED: dict[str, tuple[str, ...]] = {
    Channel.EMAIL: ("subject", "text", "html"),
    Channel.SMS: ("text",),
    Channel.WHATSAPP: ("text",),
}
USUALLY_CARRIED = ("subject", "text", "url")


def content_of(
    step: Mapping[str, Any], occasion: Occasion, context: Mapping[str, Any]
) -> dict[str, str]:
    """Raises LiquidError if the step's template cannot be rendered for this event."""
    channel, required = step["channel"], step.get("required", False)
    if channel == Channel.WEBHOOK:
        return {}
    if "template" in step:
        if "version_id" not in step:
            raise LiquidError(f"There is no template called {step['template']}.", "no_template")
        layout = catalogue.version(step["layout_id"]) if "layout_id" in step else None
        return render(catalogue.version(step["version_id"]), layout, channel, context, required)
    if given := occasion.message.get("content"):
        return _completed({part: given[part] for part in _wanted(channel, given)}, channel)
    language = language_for(context["locale"], context["tenant"]["locale"])
    content = default_message(channel, context, language.words)
    if channel != Channel.EMAIL:
        return content
    return Frame(context, language.tag, required=required).default(content)


def render(
    template: Version,
    layout: Version | None,
    channel: str,
    context: Mapping[str, Any],
    required: bool,
) -> dict[str, str]:
    locale, sources = template.for_channel(context["locale"], channel)
    content = {
        part: compile_template(sources[part], html=part == "html").render(context)
        for part in _wanted(channel, sources)
    }
    content = _completed(content, channel)
    if channel != Channel.EMAIL:
        return content
    if template.layout == NO_LAYOUT or html.is_document(content.get("html", "")):
        return {**content, "html": html.inlined(content["html"])} if "html" in content else content
    frame = Frame(context, locale, required=required)
    return frame.custom(content, layout) if layout else frame.default(content)


def carried(channel: str) -> tuple[str, ...]:
    return CARRIED.get(channel, USUALLY_CARRIED)


def _wanted(channel: str, parts: Mapping[str, str]) -> list[str]:
    wanted = carried(channel)
    if not parts.get("text"):
        wanted = (*wanted, "html" if parts.get("html") else "subject")
    return [part for part in PARTS if part in wanted and parts.get(part)]


def _completed(content: dict[str, str], channel: str) -> dict[str, str]:
    """Every message has text, and a subject is one line."""
    if "subject" in content:
        content["subject"] = " ".join(content["subject"].splitlines()).strip()
    if "text" not in content:
        content["text"] = html.text_of(content["html"]) if "html" in content else content["subject"]
    kept = carried(channel)
    return {part: text for part, text in content.items() if part in kept}
