"""Describes a rule's step in one line, such as "After 10 minutes, email shipped unless read"."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe

from channels_app.messages import Channel
from tenants.admin.controls.duration import format_duration

ACTIONS: dict[str, str] = {
    Channel.EMAIL: "email {}",
    Channel.SMS: "send {} by SMS",
    Channel.PUSH: "push {}",
    Channel.WHATSAPP: "send {} on WhatsApp",
    Channel.WEBHOOK: "post the event by webhook",
    Channel.CHAT: "post {} to chat",
    Channel.IN_APP: "show {} in the inbox",
}
# Stands for a part that is missing or invalid, because the step is still being typed.
UNKNOWN = "…"


def summarise_step(step: Mapping[str, Any]) -> str:
    """Returns HTML. The step need not be valid."""
    if step.get("channel") not in ACTIONS:
        return ""
    sentence = "".join(_phrases(step))
    return mark_safe(sentence[0].upper() + sentence[1:])


def _phrases(step: Mapping[str, Any]) -> Iterator[str]:
    """Each phrase is escaped."""
    if delay := step.get("delay"):
        yield f"after {_duration(delay)}, "
    template = step.get("whatsapp_template") or step.get("template")
    yield ACTIONS[step["channel"]].format(_name(template) if template else "the default message")
    if config := step.get("config"):
        yield f" through {_name(config)}"
    if app := step.get("app"):
        yield f" for the app {_name(app)}"
    if digest := step.get("digest"):
        yield from _digest_phrases(digest)
    if (unless := step.get("unless")) == "sent":
        yield " unless an earlier step sends"
        if wait := step.get("fallback_after"):
            yield f" within {_duration(wait)}"
    elif unless:
        yield f" unless {escape(unless)}"
    if throttle := step.get("throttle"):
        count = str(throttle.get("count", UNKNOWN))
        times = "once" if count == "1" else f"{escape(count)} times"
        yield f", at most {times} in {_duration(throttle.get('seconds'))}"


def _digest_phrases(digest: Mapping[str, Any]) -> Iterator[str]:
    if at := digest.get("at"):
        day, _, time = at.strip().replace(" at ", " ").rpartition(" ")
        yield escape(f" as a digest {f'on {day.title()} ' if day else ''}at {time}")
    else:
        yield f" as a digest of {_duration(digest.get('window'))}"
    if key := digest.get("key"):
        yield f" for each {_name(key)}"


def _name(text: str) -> str:
    return format_html("<em>{}</em>", text)


def _duration(seconds: Any) -> str:
    return format_duration(seconds) if isinstance(seconds, int) else UNKNOWN
