"""Checks an uploaded file in batches, and stores each row with its value or its errors.

One process keeps the file open between batches. Another can take over: it opens the file and skips
the stored rows. A batch is stored only if `checked_to` has not changed since that batch began.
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
from django.db.models import F, QuerySet
from msgspec import Struct

from notifications.models import Upload, UploadPiece, UploadRow
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.sql import dialect
from notifications.uploads.imports import ImportCheck
from notifications.uploads.reading import BadFile, open_table
from notifications.uploads.row_parser import ParsedRow
from notifications.uploads.sends import SendCheck
from tenants import jsontext

BATCH_SIZE = 500
MAX_BATCH_SECONDS = 0.5
# A file that crashes every worker that opens it fails after this many attempts.
MAX_OPENINGS = 5
# The first lease is this many times longer, because opening a large workbook is slow.
LEASES_TO_OPEN = 4


class _CheckedRow(Struct):
    upload_id: UUID
    number: int
    key: str | None = None
    value: str | None = None
    errors: str | None = None


def _lease_end(now: datetime, count: int = 1) -> datetime:
    return now + timedelta(seconds=settings.TIDINGS_LEASE_SECONDS * count)


def _checking_at(upload: Upload, position: int) -> QuerySet[Upload]:
    return Upload.objects.filter(pk=upload.pk, status=UploadStatus.CHECKING, checked_to=position)


def claim(upload: Upload) -> bool:
    """Takes the lease on the upload's file. Returns False if another worker is reading it."""
    with dialect.queue_transaction() as now:
        free = _checking_at(upload, upload.checked_to).exclude(lease_until__gt=now)
        taken = free.update(lease_until=_lease_end(now, LEASES_TO_OPEN), openings=F("openings") + 1)
    if taken and upload.openings >= MAX_OPENINGS:
        raise BadFile("Reading this file was interrupted several times. Split it, or use CSV.")
    return bool(taken)


class FileCheck:
    """An upload's open file, and how far this process has checked it."""

    def __init__(self, upload: Upload) -> None:
        self.upload, self.position = upload, upload.checked_to
        with ExitStack() as stack:
            file = stack.enter_context(TemporaryFile())
            pieces = UploadPiece.objects.filter(upload=upload).order_by("pk")
            for piece in pieces.values_list("pk", flat=True):
                file.writelines(pieces.filter(pk=piece).values_list("content", flat=True))
            table = stack.enter_context(open_table(file, upload.options))
            check_class = ImportCheck if upload.kind == UploadKind.IMPORT else SendCheck
            self.row_check = check_class(upload, table.columns)
            self.close = stack.pop_all().close
        self.rows = dropwhile(lambda row: row.number <= upload.checked_to, table.rows)
        self.waiting: deque[ParsedRow] = deque()

    def run_batch(self) -> bool:
        """Checks and stores one batch. Returns whether this process should continue the file."""
        wanted = BATCH_SIZE - len(self.waiting)
        parsed = [self.row_check.parser.read(row) for row in islice(self.rows, wanted)]
        self.waiting += parsed
        rows = self._check_waiting_rows()
        ended = len(parsed) < wanted and not self.waiting
        if ended and not rows and not self.position:
            raise BadFile("The file has a header, but no rows under it.")
        return self._store(rows, ended) and not ended

    def _check_waiting_rows(self) -> list[_CheckedRow]:
        self.row_check.prepare(list(self.waiting))
        rows: list[_CheckedRow] = []
        deadline = time.monotonic() + MAX_BATCH_SECONDS
        while self.waiting and not (rows and time.monotonic() > deadline):
            entry = self.waiting.popleft()
            value: Any = None if entry.errors else self.row_check.check(entry)
            row = _CheckedRow(self.upload.pk, entry.number)
            if entry.errors:
                row.errors = jsontext.dumps(entry.errors)
                row.value = jsontext.dumps(entry.searchable_identifiers())
            else:
                row.key, row.value = value.get("id"), jsontext.dumps(value)
            rows.append(row)
        return rows

    def _store(self, rows: list[_CheckedRow], ended: bool) -> bool:
        unchanged = _checking_at(self.upload, self.position)
        self.position = rows[-1].number if rows else self.position
        with dialect.queue_transaction() as now:
            if not unchanged.update(
                status=UploadStatus.CHECKED if ended else UploadStatus.CHECKING,
                columns=self._columns(),
                rows=F("rows") + len(rows),
                bad=F("bad") + sum(row.errors is not None for row in rows),
                checked_to=self.position,
                turn_at=None if ended else now,
                lease_until=None if ended else _lease_end(now),
                openings=0,
            ):
                return False
            dialect.insert(UploadRow, rows)
            if ended:
                self.upload.pieces.all().delete()
        return True

    def _columns(self) -> list[dict[str, str]]:
        parser = self.row_check.parser
        return [
            {
                "header": column.header,
                "read_as": ", ".join(name for name, c in parser.sources.items() if c is column)
                or f"data.{column.key}",
            }
            for column in parser.columns
        ]
