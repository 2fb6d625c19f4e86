"""Imports and sends from CSV and xlsx files, which have five columns for each person."""

import io
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from openpyxl import Workbook

from benchmarks.context import Context
from benchmarks.report import Row
from benchmarks.scenarios.interfaces import timing
from benchmarks.systems import Tidings
from tests.harness import TenantClient, wait_until

TEMPLATE = {"subject": "Hello {{ data.name }}", "text": "You are on {{ data.plan }}."}


def table(count: int) -> Iterator[tuple[str, ...]]:
    yield "id", "email", "phone", "name", "plan"
    for n in range(count):
        yield f"u{n}", f"u{n}@example.com", f"+1415{2_000_000 + n}", f"Ada {n}", "gold"


def as_csv(count: int) -> bytes:
    return "\n".join(map(",".join, table(count))).encode()


def as_xlsx(count: int) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in table(count):
        sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def wait_for_status(tenant: TenantClient, upload: Any, status: str) -> Any:
    def check() -> Any:
        found = tenant.get(f"uploads/{upload['id']}").expect(200)
        assert found["status"] != "failed" and not found["bad"], found
        return found["status"] == status and found

    return wait_until(check, 900, interval=0.1)


def upload_and_process(tenant: TenantClient, file: bytes, count: int, **options: str) -> Any:
    from tests.notifications.uploads import steps

    upload = wait_for_status(
        tenant, steps.post_file(tenant, file, **options).expect(202), "checked"
    )
    upload = wait_for_status(tenant, steps.start(tenant, upload).expect(202), "done")
    assert upload["processed"] == count
    return upload


def time_import(tidings: Tidings, write: Callable[[int], bytes], count: int) -> float:
    return timing.time_call(
        partial(upload_and_process, tidings.new_tenant(), write(count), count, topic="all")
    )


def time_send_and_cancel(tidings: Tidings, count: int) -> tuple[float, float]:
    """The config is paused, so every message is still there to be cancelled."""
    tenant, file = tidings.connect("email", "capture", {}, TEMPLATE), as_csv(count)
    tenant.post("channel-configs/main/pause").expect(200)
    started = time.monotonic()
    upload = upload_and_process(tenant, file, count, kind="send", channel="email", template="main")
    queued = timing.seconds_until(
        started, lambda: timing.are_empty(tenant, "events?status=received")
    )
    started = time.monotonic()
    tenant.post(f"uploads/{upload['id']}/cancel")
    assert wait_for_status(tenant, upload, "cancelled")["cancelled"] == count
    return queued, time.monotonic() - started


def rows(bench: Context, tidings: Tidings) -> Iterator[Row]:
    for name, write in ("CSV", as_csv), ("xlsx", as_xlsx):
        work = partial(time_import, tidings, write)
        yield timing.rate_row(bench, f"{name} import, checked and stored", work, 2000, 20_000)
    sizes = bench.scaled(2000), bench.scaled(20_000)
    times = [[time_send_and_cancel(tidings, size) for _ in range(bench.runs)] for size in sizes]
    for part, name in enumerate(("CSV send, checked and routed", "CSV send, cancelled")):
        yield timing.compare_sizes(name, sizes, [[run[part] for run in runs] for runs in times])
