"""From a delivery's step to the words that are sent."""

from collections.abc import Mapping
from typing import Any

from inscriptis import get_text
from markupsafe import Markup

from channels_app.messages import Channel
from notifications.content import catalogue
from notifications.content.context import Occasion
from notifications.content.default import default_message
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
    channel, event = step["channel"], occasion.row
    if channel == Channel.WEBHOOK:
        return {}
    if "template" in step:
        return render(step, channel, context)
    if given := occasion.message.get("content"):
        return _completed({part: given[part] for part in _wanted(channel, given)}, channel)
    return default_message(channel, event.type, event.source, occasion.data)


def render(pin: Mapping[str, Any], channel: str, context: Mapping[str, Any]) -> dict[str, str]:
    if "version_id" not in pin:
        raise LiquidError("no_template", f"There is no template called {pin['template']}.")
    _, sources = catalogue.version(pin["version_id"]).for_locale(context["locale"])
    content = {
        part: compile_template(sources[part], html=part == "html").render(context)
        for part in _wanted(channel, sources)
    }
    content = _completed(content, channel)
    if "html" in content and "layout_id" in pin:
        _, layout = catalogue.version(pin["layout_id"]).for_locale(context["locale"])
        wrapper = compile_template(layout.get("html") or "{{ content }}", html=True)
        content["html"] = wrapper.render({**context, "content": Markup(content["html"])})
    return content


def _wanted(channel: str, parts: Mapping[str, str]) -> list[str]:
    wanted = CARRIED.get(channel, USUALLY_CARRIED)
    if not parts.get("text"):
        wanted = (*wanted, "html" if parts.get("html") else "subject")
    return [part for part in PARTS if part in wanted and parts.get(part)]


def _completed(content: dict[str, str], channel: str) -> dict[str, str]:
    """Every message has text, and a subject is one line."""
    if "subject" in content:
        content["subject"] = " ".join(content["subject"].splitlines()).strip()
    if "text" not in content:
        content["text"] = (
            get_text(content["html"]).strip() if "html" in content else content["subject"]
        )
    carried = CARRIED.get(channel, USUALLY_CARRIED)
    return {part: text for part, text in content.items() if part in carried}
