"""What one message costs in CPU and disk, search index included."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from benchmarks.compare import webhook_traffic
from benchmarks.context import Context
from benchmarks.machine import cpu_seconds
from benchmarks.network.receivers import MailReceiver
from benchmarks.report import Figure, Row
from benchmarks.scenarios.email import email_sender
from benchmarks.systems import Tidings

DISK_USAGE_SQL = """SELECT pg_database_size(current_database()),
    pg_wal_lsn_diff(pg_current_wal_lsn(), '0/0')"""


def resource_usage(tidings: Tidings) -> dict[tuple[str, str], float]:
    [(stored, logged)] = tidings.sql(DISK_USAGE_SQL)
    return {
        ("web", "µs"): cpu_seconds(tidings.processes("web")) * 1e6,
        ("worker", "µs"): cpu_seconds(tidings.processes("worker")) * 1e6,
        ("PostgreSQL and Redis", "µs"): cpu_seconds(tidings.server_processes()) * 1e6,
        ("tables and indexes", "bytes"): float(stored),
        ("write-ahead log", "bytes"): float(logged),
    }


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    for name, batch, count in ("Webhook", 1, 4_000), ("Webhook", 500, 20_000), ("Email", 0, 10_000):
        count = bench.scaled(count)
        costs: dict[tuple[str, str], list[float]] = defaultdict(list)
        with ExitStack() as stack:
            tidings = stack.enter_context(Tidings(bench.postgres))
            send: Callable[[int], float]
            if batch:
                send = stack.enter_context(webhook_traffic(tidings, batch)).rate
            else:
                send = email_sender(tidings, stack.enter_context(MailReceiver()))
            for _ in range(bench.runs):
                before = resource_usage(tidings)
                send(count)
                for kind, amount in resource_usage(tidings).items():
                    costs[kind].append((amount - before[kind]) / count)
        cpu = [each for (_, unit), each in costs.items() if unit == "µs"]
        yield Row(
            f"{name}, {batch or 1_000:,} a request",
            Figure("CPU in all", list(map(sum, zip(*cpu, strict=True))), "µs"),
            None,
            details=tuple(Figure(what, each, unit) for (what, unit), each in costs.items()),
            note=f"Over {count:,} messages, until all of them can be searched.",
        )
