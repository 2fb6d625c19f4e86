"""Streams an admin list as a CSV file."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

EXPORT_BATCH_SIZE = 1000
# Matches where a spreadsheet could read a formula: at the start of a cell, or after a semicolon,
# tab or line break, where some spreadsheets start a new cell.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[^\S\t\r\n]*"*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def format_cell(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return "" if value is None else _FORMULA.sub(r"\1'", str(value))


def _format_rows(rows: Iterable[Iterable[Any]]) -> str:
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(map(format_cell, row) for row in rows)
    return out.getvalue()


def csv_response(
    name: str, head: Sequence[str], rows: QuerySet[Any], cells_of: Callable[[Any], Iterable[Any]]
) -> StreamingHttpResponse:
    def stream() -> Iterator[str]:
        # The byte order mark makes Excel read the file as UTF-8.
        yield "\ufeff" + _format_rows([head])
        rest = newest = rows.order_by("-pk")
        while batch := list(rest[:EXPORT_BATCH_SIZE]):
            yield _format_rows(map(cells_of, batch))
            rest = newest.filter(pk__lt=batch[-1].pk)

    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingHttpResponse(stream(), content_type="text/csv; charset=utf-8", headers=headers)
