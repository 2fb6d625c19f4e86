"""Wraps an email's content in the default layout or a tenant's own, and adds the footer."""

import re
import secrets
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from markupsafe import Markup, escape

from notifications.content import html
from notifications.content.brand import Brand
from notifications.content.catalogue import VersionContent
from notifications.content.language import language_for, text_direction
from notifications.content.liquid import LiquidError, compile_template
from tenants.profile import MAX_CACHED_TENANTS

PRINTS_CONTENT = re.compile(r"(\{\{-?|\becho\s)\s*content\b")
# The layout's HTML is rendered once and cached. This marks where each message's values go.
_PLACEHOLDER = secrets.token_hex(16)


class EmailLayout:
    """Wraps one email in a layout, in its content's language. `link` is the unsubscribe URL."""

    def __init__(self, context: Mapping[str, Any], locale: str, *, required: bool) -> None:
        self.context, self.locale = context, locale
        self.brand = Brand.of(context["tenant"])
        self.link = "" if required else context.get("unsubscribe_url") or ""

    def wrap_in_default(self, content: dict[str, str]) -> dict[str, str]:
        wrapped = {**content, "text": self._add_text_footer(content["text"])}
        if "html" in content:
            start, middle, end = _default_layout(self.brand, self.locale, bool(self.link))
            body = html.inline_css(content["html"])
            wrapped["html"] = "".join((start, body, middle, escape(self.link), end))
        return wrapped

    def wrap_in_custom(self, content: dict[str, str], layout: VersionContent) -> dict[str, str]:
        _, sources = layout.for_channel(self.locale, "email")
        variables = {
            **self.context,
            "subject": content.get("subject", ""),
            "lang": self.locale,
            "dir": text_direction(self.locale),
            "unsubscribe_url": self.link or None,
        }
        wrapped = {**content, "text": self._add_text_footer(content["text"])}
        if sources.get("text"):
            wrapped["text"] = _render_layout(sources["text"], variables, content["text"])
        if "html" in content:
            body = Markup(content["html"])
            if variables["dir"] == "rtl":
                body = Markup('<div dir="rtl" lang="{}">{}</div>').format(self.locale, body)
            footer = _html_footer(self.brand, self.locale, bool(self.link))
            variables["footer"] = Markup(footer.replace(_PLACEHOLDER, escape(self.link)))
            source = sources.get("html") or "{{ content }}{{ footer }}"
            wrapped["html"] = html.inline_css(_render_layout(source, variables, body))
        return wrapped

    def _add_text_footer(self, text: str) -> str:
        lines = [self.brand.footer] if self.brand.footer else []
        if self.link and self.link not in text:
            lines.append(f"{_link_label(self.locale)}: {self.link}")
        return "\n".join([text.rstrip(), "", "-- ", *lines]) if lines else text


def _render_layout(source: str, variables: dict[str, Any], content: str) -> str:
    template = compile_template(source, html=isinstance(content, Markup))
    output = template.render({**variables, "content": content})
    if content.strip() not in output:
        raise LiquidError("The layout did not print {{ content }} unchanged.")
    return output


@lru_cache(512)
def _link_label(locale: str) -> str:
    return language_for(locale).translations.gettext("Unsubscribe or manage preferences")


@lru_cache(MAX_CACHED_TENANTS)
def _html_footer(brand: Brand, locale: str, has_link: bool) -> str:
    values = {"brand": brand, "link": has_link and _PLACEHOLDER, "label": _link_label(locale)}
    return render_to_string("email/footer.html", values)


@lru_cache(MAX_CACHED_TENANTS)
def _default_layout(brand: Brand, locale: str, has_link: bool) -> tuple[str, str, str]:
    """The HTML before the content, between it and the unsubscribe URL, and after that URL."""
    values = {
        "brand": brand,
        "lang": locale,
        "dir": text_direction(locale),
        "content": _PLACEHOLDER,
        "footer": _html_footer(brand, locale, has_link),
    }
    start, _, rest = render_to_string("email/layout.html", values).partition(_PLACEHOLDER)
    middle, _, end = rest.partition(_PLACEHOLDER)
    return start, middle, end
