"""Formats values, tables and links as HTML for the admin. Every function escapes its input."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

from django.contrib.admin.utils import quote
from django.db.models import Model
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, format_html_join

from tenants.admin.field_controls import label_of

_BLANK: tuple[Any, ...] = (None, "", [], {})
STATUS_TONES = {
    **dict.fromkeys(("sent", "delivered", "routed", "active", "approved", "matched"), "good"),
    **dict.fromkeys(("failed", "bounced", "rejected", "failing", "suspended"), "bad"),
    **dict.fromkeys(("pending", "sending", "received", "paused", "held", "test mode"), "wait"),
}


@dataclass(frozen=True, slots=True)
class Panel:
    """A titled box on a page. It shows whichever parts it is given."""

    title: str
    note: str = ""
    problems: Sequence[str] = ()
    facts: Sequence[tuple[str, str]] = ()
    head: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    # Numbered instructions. If `steps_done`, they are folded away.
    steps: Sequence[str] = ()
    steps_done: bool = False
    # Labelled text that keeps its line breaks.
    texts: Sequence[tuple[str, str]] = ()
    # Labelled text with a button that copies it.
    copyable: Sequence[tuple[str, str]] = ()
    # Untrusted, and shown only in a sandboxed frame.
    html: str = ""
    more: str = ""

    @property
    def labelled_rows(self) -> list[list[tuple[str, str]]]:
        """Each cell with its column's heading, which a phone shows above the cell."""
        return [list(zip_longest(self.head, row, fillvalue="")) for row in self.rows]


def format_value(value: Any) -> str:
    if value in _BLANK:
        return "—"
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, datetime):
        return format_html("<time>{}</time>", f"{value:%Y-%m-%d %H:%M:%S} UTC")
    if isinstance(value, Mapping):
        return format_html_join("; ", "{}: {}", ((k, format_value(v)) for k, v in value.items()))
    if isinstance(value, list):
        return format_html_join(", ", "{}", ((format_value(each),) for each in value))
    if isinstance(value, Model):
        return link(url_of(type(value), value.pk), value)
    return conditional_escape(value)


def facts(values: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Labelled values, without the blank ones."""
    return [(label_of(k), format_value(v)) for k, v in values.items() if v not in _BLANK]


def table(title: str, head: Sequence[str], rows: Iterable[Iterable[Any]], **more: Any) -> Panel:
    cells = [[format_value(cell) for cell in row] for row in rows]
    return Panel(title, head=head, rows=cells, **{"note": "" if cells else "None.", **more})


def badge(status: str, tone: str = "") -> str:
    tone = tone or STATUS_TONES.get(status, "")
    return format_html('<span class="t-badge {}">{}</span>', tone, status.replace("_", " "))


def link(url: str, text: Any) -> str:
    return format_html('<a class="t-link" href="{}">{}</a>', url, text)


def url_of(model: type[Model], pk: Any = None, page: str = "", **query: Any) -> str:
    """The admin URL of a model's list or, given a primary key, of one row."""
    page = page or ("changelist" if pk is None else "change")
    name = f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}"
    url = reverse(name, args=[] if pk is None else [quote(str(pk))])
    return f"{url}?{urlencode(query)}" if query else url
