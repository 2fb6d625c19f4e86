"""What surrounds an email's own words: the default layout or a tenant's, and the footer."""

import re
import secrets
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from markupsafe import Markup, escape

from notifications.content import html
from notifications.content.brand import Brand
from notifications.content.catalogue import Version
from notifications.content.language import direction, language_for
from notifications.content.liquid import LiquidError, compile_template
from tenants.profile import CACHED_TENANTS

PRINTS_CONTENT = re.compile(r"(\{\{-?|\becho\s)\s*content\b")
# Marks where each message's own values go in HTML that is rendered once.
_SLOT = secrets.token_hex(16)


class Frame:
    """The surroundings of one email, in the language of its content."""

    def __init__(self, context: Mapping[str, Any], locale: str, *, required: bool) -> None:
        self.context, self.locale = context, locale
        self.brand = Brand.of(context["tenant"])
        self.link = "" if required else context.get("unsubscribe_url") or ""

    def default(self, content: dict[str, str]) -> dict[str, str]:
        framed = {**content, "text": self._signed(content["text"])}
        if "html" in content:
            start, middle, end = _default(self.brand, self.locale, bool(self.link))
            body = html.inlined(content["html"])
            framed["html"] = "".join((start, body, middle, escape(self.link), end))
        return framed

    def custom(self, content: dict[str, str], layout: Version) -> dict[str, str]:
        _, sources = layout.for_channel(self.locale, "email")
        variables = {
            **self.context,
            "subject": content.get("subject", ""),
            "lang": self.locale,
            "dir": direction(self.locale),
            "unsubscribe_url": self.link or None,
        }
        framed = {**content, "text": self._signed(content["text"])}
        if sources.get("text"):
            framed["text"] = _wrapped(sources["text"], variables, content["text"])
        if "html" in content:
            body = Markup(content["html"])
            if variables["dir"] == "rtl":
                body = Markup('<div dir="rtl" lang="{}">{}</div>').format(self.locale, body)
            footer = _footer(self.brand, self.locale, bool(self.link))
            variables["footer"] = Markup(footer.replace(_SLOT, escape(self.link)))
            source = sources.get("html") or "{{ content }}{{ footer }}"
            framed["html"] = html.inlined(_wrapped(source, variables, body))
        return framed

    def _signed(self, text: str) -> str:
        lines = [self.brand.footer] if self.brand.footer else []
        if self.link and self.link not in text:
            lines.append(f"{_link_label(self.locale)}: {self.link}")
        return "\n".join([text.rstrip(), "", "-- ", *lines]) if lines else text


def _wrapped(source: str, variables: dict[str, Any], content: str) -> str:
    template = compile_template(source, html=isinstance(content, Markup))
    whole = template.render({**variables, "content": content})
    if content.strip() not in whole:
        raise LiquidError("The layout did not print {{ content }} unchanged.")
    return whole


@lru_cache(512)
def _link_label(locale: str) -> str:
    return language_for(locale).words.gettext("Unsubscribe or manage preferences")


@lru_cache(CACHED_TENANTS)
def _footer(brand: Brand, locale: str, linked: bool) -> str:
    values = {"brand": brand, "link": linked and _SLOT, "label": _link_label(locale)}
    return render_to_string("email/footer.html", values)


@lru_cache(CACHED_TENANTS)
def _default(brand: Brand, locale: str, linked: bool) -> tuple[str, str, str]:
    """The HTML before the content, between it and the unsubscribe link, and after that."""
    values = {
        "brand": brand,
        "lang": locale,
        "dir": direction(locale),
        "content": _SLOT,
        "footer": _footer(brand, locale, linked),
    }
    start, _, rest = render_to_string("email/layout.html", values).partition(_SLOT)
    middle, _, end = rest.partition(_SLOT)
    return start, middle, end
