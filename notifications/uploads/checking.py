"""Checks a file a batch at a time, and stores each row with its verdict.

The file stays open in one process between turns. Another may take over by opening it and passing
the rows already stored; a batch is stored only if the upload is still where that batch began.
"""

import time
from collections import deque
from contextlib import ExitStack
from datetime import datetime, timedelta
from itertools import dropwhile, islice
from tempfile import TemporaryFile
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import F
from msgspec import Struct

from notifications.models import Upload, UploadPiece, UploadRow
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.sql import dialect
from notifications.uploads.entries import Entry
from notifications.uploads.imports import ImportCheck
from notifications.uploads.reading import Unreadable, open_table
from notifications.uploads.sends import SendCheck
from tenants import jsontext

BATCH = 500
MOST_SECONDS = 0.5
# A file that stops every worker which opens it must not go on doing so.
MOST_OPENINGS = 5
# Opening a large workbook takes longer than a turn.
LEASES_TO_OPEN = 4


class _Checked(Struct):
    upload_id: UUID
    number: int
    key: str | None
    value: str | None
    errors: str | None


def _lease(now: datetime, count: int = 1) -> datetime:
    return now + timedelta(seconds=settings.TIDINGS_LEASE_SECONDS * count)


def claim(upload: Upload) -> bool:
    """Take a file that nobody is reading."""
    with dialect.working() as now:
        free = Upload.objects.filter(pk=upload.pk, status=UploadStatus.CHECKING)
        free = free.filter(checked_to=upload.checked_to).exclude(lease_until__gt=now)
        taken = free.update(lease_until=_lease(now, LEASES_TO_OPEN), openings=F("openings") + 1)
    if taken and upload.openings >= MOST_OPENINGS:
        raise Unreadable("Reading this file was cut short several times. Split it, or use CSV.")
    return bool(taken)


class Check:
    def __init__(self, upload: Upload) -> None:
        self.upload, self.position = upload, upload.checked_to
        with ExitStack() as stack:
            file = stack.enter_context(TemporaryFile())
            pieces = UploadPiece.objects.filter(upload=upload).order_by("pk")
            for piece in pieces.values_list("pk", flat=True):
                file.writelines(pieces.filter(pk=piece).values_list("content", flat=True))
            table = stack.enter_context(open_table(file, upload.options))
            kind = ImportCheck if upload.kind == UploadKind.IMPORT else SendCheck
            self.rules = kind(upload, table.columns)
            self.close = stack.pop_all().close
        self.rows = dropwhile(lambda row: row.number <= upload.checked_to, table.rows)
        self.waiting: deque[Entry] = deque()

    def step(self) -> bool:
        """Check some rows; answer whether this process should go on with the file."""
        wanted = BATCH - len(self.waiting)
        read = [self.rules.entries.read(row) for row in islice(self.rows, wanted)]
        self.waiting += read
        rows = self._judged()
        ended = len(read) < wanted and not self.waiting
        if ended and not rows and not self.position:
            raise Unreadable("The file has a header, but no rows under it.")
        return self._store(rows, ended) and not ended

    def _judged(self) -> list[_Checked]:
        self.rules.prepare(list(self.waiting))
        rows: list[_Checked] = []
        deadline = time.monotonic() + MOST_SECONDS
        while self.waiting and not (rows and time.monotonic() > deadline):
            entry = self.waiting.popleft()
            value: Any = None if entry.errors else self.rules.judge(entry)
            verdict: tuple[str | None, str | None, str | None]
            if entry.errors:
                verdict = (None, None, jsontext.dumps(entry.errors))
            else:
                verdict = (value.get("id"), jsontext.dumps(value), None)
            rows.append(_Checked(self.upload.pk, entry.number, *verdict))
        return rows

    def _store(self, rows: list[_Checked], ended: bool) -> bool:
        began, self.position = self.position, rows[-1].number if rows else self.position
        here = Upload.objects.filter(
            pk=self.upload.pk, status=UploadStatus.CHECKING, checked_to=began
        )
        with dialect.working() as now:
            if not here.update(
                status=UploadStatus.CHECKED if ended else UploadStatus.CHECKING,
                columns=self._columns(),
                rows=F("rows") + len(rows),
                bad=F("bad") + sum(row.errors is not None for row in rows),
                checked_to=self.position,
                turn_at=None if ended else now,
                lease_until=None if ended else _lease(now),
                openings=0,
            ):
                return False
            dialect.insert(UploadRow, rows)
            if ended:
                self.upload.pieces.all().delete()
        return True

    def _columns(self) -> list[dict[str, str]]:
        entries = self.rules.entries
        return [
            {
                "header": column.header,
                "read_as": ", ".join(name for name, c in entries.sources.items() if c is column)
                or f"data.{column.key}",
            }
            for column in entries.columns
        ]
