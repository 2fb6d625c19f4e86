"""How values are shown. Everything here escapes what it is given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django.contrib.admin.utils import quote
from django.db.models import Model
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, format_html_join

from tenants.admin.derive import label_of

TONES = {
    **dict.fromkeys(("sent", "delivered", "routed", "active", "approved", "matched"), "good"),
    **dict.fromkeys(("failed", "bounced", "rejected", "failing", "suspended"), "bad"),
    **dict.fromkeys(("pending", "sending", "received", "paused", "held", "test mode"), "wait"),
}


@dataclass(frozen=True, slots=True)
class Panel:
    """A titled box on a page. It shows whichever parts it is given."""

    title: str
    note: str = ""
    facts: Sequence[tuple[str, str]] = ()
    head: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    # Labelled text that keeps its line breaks.
    texts: Sequence[tuple[str, str]] = ()
    # Untrusted, and shown only in a sandboxed frame.
    html: str = ""
    more: str = ""


def shown(value: Any) -> str:
    if value in (None, "", [], {}):
        return "—"
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, datetime):
        return format_html("<time>{}</time>", f"{value:%Y-%m-%d %H:%M:%S} UTC")
    if isinstance(value, Mapping):
        return format_html_join("; ", "{}: {}", ((k, shown(v)) for k, v in value.items()))
    if isinstance(value, list):
        return format_html_join(", ", "{}", ((shown(each),) for each in value))
    if isinstance(value, Model):
        return link(url_of(type(value), value.pk), value)
    return conditional_escape(value)


def facts(values: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Labelled values, without the blank ones."""
    return [(label_of(k), shown(v)) for k, v in values.items() if v not in (None, "", [], {})]


def table(title: str, head: Sequence[str], rows: Iterable[Iterable[Any]], **more: Any) -> Panel:
    cells = [[shown(cell) for cell in row] for row in rows]
    return Panel(title, head=head, rows=cells, **{"note": "" if cells else "None.", **more})


def badge(word: str, tone: str = "") -> str:
    tone = tone or TONES.get(word, "")
    return format_html('<span class="t-badge {}">{}</span>', tone, word.replace("_", " "))


def link(url: str, text: Any) -> str:
    return format_html('<a class="t-link" href="{}">{}</a>', url, text)


def url_of(model: type[Model], pk: Any = None, page: str = "", **query: Any) -> str:
    """A model's list or, given a primary key, one of its rows."""
    page = page or ("changelist" if pk is None else "change")
    name = f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}"
    url = reverse(name, args=[] if pk is None else [quote(str(pk))])
    return f"{url}?{urlencode(query)}" if query else url
