"""One event to a topic of 20,000 and of 200,000, by email over SMTP."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks import mailshot
from benchmarks.bench import Bench
from benchmarks.machine import watching_memory
from benchmarks.report import Figure, Row, Target
from benchmarks.scenarios.backlog import FLAT
from benchmarks.systems import Tidings
from benchmarks.wire.loop import HOST
from benchmarks.wire.receivers import MailReceiver
from tests.harness import TenantClient

LISTED = 1_000
IN_FLIGHT = 100


def subscribe(tenant: TenantClient, topic: str, numbers: range) -> None:
    for start in range(0, len(numbers), LISTED):
        people = [mailshot.person(number) for number in numbers[start : start + LISTED]]
        tenant.post(f"topics/{topic}/recipients", {"recipients": people}).expect(200)


def announce(tenant: TenantClient, topic: str) -> str:
    event = {"type": "statement.ready", "data": mailshot.DATA, "to": [{"topic": topic}]}
    made: str = tenant.post("events", event).expect(202)["id"]
    return made


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    small = bench.size(20_000)
    large = small * 10
    peaks: dict[int, list[float]] = {small: [], large: []}
    first_mail: dict[int, list[float]] = {small: [], large: []}
    expanded: dict[int, list[float]] = {small: [], large: []}

    def seconds(count: int) -> float:
        # New processes each time: memory that a large run took would stay for the next small one.
        with MailReceiver() as receiver, Tidings(bench.postgres) as tidings:
            server = {"host": HOST, "port": receiver.port, "security": "none"}
            settings = server | {"from_email": mailshot.SENDER}
            tenant = tidings.connect(
                "email", "smtp", settings, mailshot.TEMPLATE, max_in_flight=IN_FLIGHT
            )
            warm_up, numbers = receiver.ledger.issue(300), receiver.ledger.issue(count)
            subscribe(tenant, "few", warm_up)
            subscribe(tenant, "all", numbers)
            announce(tenant, "few")
            receiver.ledger.wait_for(warm_up)
            with watching_memory(tidings.processes("worker")) as readings:
                started, event = time.monotonic(), announce(tenant, "all")
                unfinished = """SELECT 1 FROM notifications_expansion UNION ALL
                    SELECT 1 FROM notifications_event WHERE id = %s AND status = 'received'"""
                while tidings.sql(unfinished, [event]):
                    time.sleep(0.25)
                expanded[count].append(time.monotonic() - started)
                taken = receiver.ledger.wait_for(numbers) - started
            first_mail[count].append(min(receiver.ledger.arrivals[n] for n in numbers) - started)
        peaks[count].append(max(readings))
        return taken

    short, long = bench.in_turns(partial(seconds, small), partial(seconds, large))
    yield Row(
        "Time for a topic ten times the size",
        Figure(f"{large:,} recipients", long, "s"),
        Target("at most", 11),
        Figure(f"{small:,} recipients", short, "s"),
        note=f"The config has max_in_flight = {IN_FLIGHT}.",
    )
    yield Row(
        "Worker memory for a topic ten times the size",
        Figure(f"peak with {large:,}", peaks[large], "MB"),
        Target("at most", FLAT),
        Figure(f"peak with {small:,}", peaks[small], "MB"),
    )
    yield Row(
        "The first email, against the end of the expansion",
        Figure(f"first of {large:,}", first_mail[large], "s"),
        Target("under", 1),
        Figure("expansion", expanded[large], "s"),
    )
