"""One event to a topic of 20,000 and of 200,000, by email over SMTP."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks import sample_email
from benchmarks.context import Context
from benchmarks.machine import sample_memory
from benchmarks.network.receivers import MailReceiver
from benchmarks.report import Figure, Row, Target
from benchmarks.scenarios.backlog import MAX_MEMORY_RATIO
from benchmarks.scenarios.email import smtp_tenant
from benchmarks.systems import Tidings
from tests.harness import TenantClient

SUBSCRIBE_BATCH_SIZE = 1_000
MAX_IN_FLIGHT = 100


def subscribe(tenant: TenantClient, topic: str, numbers: range) -> None:
    for start in range(0, len(numbers), SUBSCRIBE_BATCH_SIZE):
        people = [
            sample_email.person(number) for number in numbers[start : start + SUBSCRIBE_BATCH_SIZE]
        ]
        tenant.post(f"topics/{topic}/recipients", {"recipients": people}).expect(200)


def send_to_topic(tenant: TenantClient, topic: str) -> str:
    event = {"type": "statement.ready", "data": sample_email.DATA, "to": [{"topic": topic}]}
    return str(tenant.post("events", event).expect(202)["id"])


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    small = bench.scaled(20_000)
    large = small * 10
    peaks: dict[int, list[float]] = {small: [], large: []}
    first_mail: dict[int, list[float]] = {small: [], large: []}
    expanded: dict[int, list[float]] = {small: [], large: []}

    def seconds(count: int) -> float:
        # New processes each time: memory that a large run took would stay for the next small one.
        with MailReceiver() as receiver, Tidings(bench.postgres) as tidings:
            tenant = smtp_tenant(tidings, receiver, max_in_flight=MAX_IN_FLIGHT)
            warm_up, numbers = (receiver.tracker.reserve(300), receiver.tracker.reserve(count))
            subscribe(tenant, "few", warm_up)
            subscribe(tenant, "all", numbers)
            send_to_topic(tenant, "few")
            receiver.tracker.wait_for(warm_up)
            with sample_memory(tidings.processes("worker")) as readings:
                started, event = time.monotonic(), send_to_topic(tenant, "all")
                unfinished = """SELECT 1 FROM notifications_expansion UNION ALL
                    SELECT 1 FROM notifications_event WHERE id = %s AND status = 'received'"""
                while tidings.sql(unfinished, [event]):
                    time.sleep(0.25)
                expanded[count].append(time.monotonic() - started)
                elapsed = receiver.tracker.wait_for(numbers) - started
            first_mail[count].append(min(receiver.tracker.arrivals[n] for n in numbers) - started)
        peaks[count].append(max(readings))
        return elapsed

    short, long = bench.interleave(partial(seconds, small), partial(seconds, large))
    yield Row(
        "Time for a topic ten times the size",
        Figure(f"{large:,} recipients", long, "s"),
        Target("at most", 11),
        Figure(f"{small:,} recipients", short, "s"),
        note=f"The config has max_in_flight = {MAX_IN_FLIGHT}.",
    )
    yield Row(
        "Worker memory for a topic ten times the size",
        Figure(f"peak with {large:,}", peaks[large], "MB"),
        Target("at most", MAX_MEMORY_RATIO),
        Figure(f"peak with {small:,}", peaks[small], "MB"),
    )
    yield Row(
        "The first email, against the end of the expansion",
        Figure(f"first of {large:,}", first_mail[large], "s"),
        Target("under", 1),
        Figure("expansion", expanded[large], "s"),
    )
