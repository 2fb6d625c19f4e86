"""A list as a CSV file, written as it is read."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

CHUNK = 1000
# Where a formula could start: a cell's beginning, or where a spreadsheet that splits at
# semicolons or tabs would begin one.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[^\S\t\r\n]*"*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def cell(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return "" if value is None else _FORMULA.sub(r"\1'", str(value))


def _lines(rows: Iterable[Iterable[Any]]) -> str:
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(map(cell, row) for row in rows)
    return out.getvalue()


def as_csv(
    name: str, head: Sequence[str], rows: QuerySet[Any], read: Callable[[Any], Iterable[Any]]
) -> StreamingHttpResponse:
    def pieces() -> Iterator[str]:
        # The mark makes Excel read it as UTF-8.
        yield "\ufeff" + _lines([head])
        rest = newest = rows.order_by("-pk")
        while chunk := list(rest[:CHUNK]):
            yield _lines(map(read, chunk))
            rest = newest.filter(pk__lt=chunk[-1].pk)

    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingHttpResponse(pieces(), content_type="text/csv; charset=utf-8", headers=headers)
