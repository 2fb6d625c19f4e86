"""Renders a delivery's subject, text, HTML, URL and data from its step's template."""

from collections.abc import Mapping
from typing import Any

from channels_app import sms
from channels_app.messages import Channel
from notifications.content import catalogue, html
from notifications.content.catalogue import NO_LAYOUT, VersionContent
from notifications.content.context import EventContext
from notifications.content.default_message import default_message
from notifications.content.language import language_for
from notifications.content.layout import EmailLayout
from notifications.content.liquid import LiquidError, compile_template, render_object
from notifications.rules.steps import Step

PARTS = ("subject", "text", "html", "url", "data")
# A part that a channel does not carry is not rendered, so it cannot fail that delivery.
CHANNEL_PARTS: dict[str, tuple[str, ...]] = {
    Channel.EMAIL: ("subject", "text", "html"),
    Channel.SMS: ("text",),
    Channel.PUSH: ("subject", "text", "url", "data"),
    Channel.WHATSAPP: ("text",),
}
DEFAULT_PARTS = ("subject", "text", "url")


def render_step(step: Step, event: EventContext, context: Mapping[str, Any]) -> dict[str, Any]:
    """Raises LiquidError if the step's template cannot be rendered for this event."""
    channel, required = step.channel, step.required
    if channel == Channel.WEBHOOK:
        return {}
    if step.template:
        if not step.version_id:
            raise LiquidError(f"There is no template called {step.template}.", "no_template")
        layout = catalogue.load_version(step.layout_id) if step.layout_id else None
        return render(catalogue.load_version(step.version_id), layout, channel, context, required)
    if given := event.message.get("content"):
        return _complete({part: given[part] for part in _parts_to_render(channel, given)}, channel)
    language = language_for(context["locale"], context["tenant"]["locale"])
    content = default_message(channel, context, language.translations)
    if channel == Channel.SMS:
        content["text"] = sms.prefer_gsm(content["text"])
    if channel != Channel.EMAIL:
        return content
    return EmailLayout(context, language.tag, required=required).wrap_in_default(content)


def render(
    template: VersionContent,
    layout: VersionContent | None,
    channel: str,
    context: Mapping[str, Any],
    required: bool,
) -> dict[str, Any]:
    locale, sources = template.for_channel(context["locale"], channel)
    content = {
        part: _render_part(part, sources[part], context)
        for part in _parts_to_render(channel, sources)
    }
    content = _complete(content, channel)
    if channel != Channel.EMAIL:
        return content
    if template.layout == NO_LAYOUT or html.is_document(content.get("html", "")):
        if "html" in content:
            content["html"] = html.inline_css(content["html"])
        return content
    email = EmailLayout(context, locale, required=required)
    return email.wrap_in_custom(content, layout) if layout else email.wrap_in_default(content)


def parts_of(channel: str) -> tuple[str, ...]:
    return CHANNEL_PARTS.get(channel, DEFAULT_PARTS)


def _render_part(part: str, source: str | dict[str, str], context: Mapping[str, Any]) -> Any:
    if isinstance(source, dict):
        return render_object(source, context)
    return compile_template(source, html=part == "html").render(context)


def _parts_to_render(channel: str, parts: Mapping[str, Any]) -> list[str]:
    wanted = parts_of(channel)
    if not parts.get("text"):
        wanted = (*wanted, "html" if parts.get("html") else "subject")
    return [part for part in PARTS if part in wanted and parts.get(part)]


def _complete(content: dict[str, Any], channel: str) -> dict[str, Any]:
    """Makes the subject one line, adds text if there is none, and drops the unused parts."""
    if "subject" in content:
        content["subject"] = " ".join(content["subject"].splitlines()).strip()
    if "text" not in content:
        content["text"] = html.to_text(content["html"]) if "html" in content else content["subject"]
    if channel == Channel.SMS:
        content["text"] = sms.prefer_gsm(content["text"])
    kept = parts_of(channel)
    return {part: text for part, text in content.items() if part in kept}
