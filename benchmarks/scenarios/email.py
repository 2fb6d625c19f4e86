"""Templated text and HTML email over SMTP, beside django-post_office."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from benchmarks import mailshot
from benchmarks.baseline import mailer
from benchmarks.bench import Bench
from benchmarks.compare import RATE
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings, run_module
from benchmarks.traffic import SETTLE_SECONDS, WARM_UP, encode, port_of
from benchmarks.wire import load
from benchmarks.wire.ledger import Ledger
from benchmarks.wire.loop import HOST
from benchmarks.wire.receivers import MailReceiver
from tests.harness import TenantClient
from tests.harness.environment import outside_environment

LISTED = 1_000


def through_tidings(system: Tidings, tenant: TenantClient, ledger: Ledger, count: int) -> float:
    numbers = ledger.issue(count)
    people = [mailshot.person(number) for number in numbers]
    event = {"type": "statement.ready", "data": mailshot.DATA}
    requests = [
        encode(tenant, "events", event | {"to": people[start : start + LISTED]})
        for start in range(0, count, LISTED)
    ]
    started = load.post(port_of(tenant), requests, 4)
    rate = count / (ledger.wait_for(numbers) - started)
    time.sleep(SETTLE_SECONDS)
    system.catch_up()
    return rate


def mailing(system: Tidings, receiver: MailReceiver) -> Callable[[int], float]:
    """A function that sends so many emails from a new, warmed-up tenant, and returns the rate."""
    server = {"host": HOST, "port": receiver.port, "security": "none"}
    settings = server | {"from_email": mailshot.SENDER}
    tenant = system.connect("email", "smtp", settings, mailshot.TEMPLATE)
    send = partial(through_tidings, system, tenant, receiver.ledger)
    send(WARM_UP)
    return send


def through_post_office(database_url: str, receiver: MailReceiver, count: int) -> float:
    warm_up, numbers = receiver.ledger.issue(WARM_UP), receiver.ledger.issue(count)
    arguments = map(str, (receiver.port, warm_up.start, WARM_UP, count))
    env = outside_environment() | {"DATABASE_URL": database_url}
    started = float(run_module(env, mailer.__name__, *arguments))
    return count / (receiver.ledger.wait_for(numbers) - started)


def run(bench: Bench) -> Iterator[Row]:
    count = bench.size(20_000)
    ours = theirs = None
    with MailReceiver() as receiver, ExitStack() as stack:
        if bench.with_tidings:
            system = stack.enter_context(Tidings(bench.postgres))
            stack.callback(system.settle)
            ours = partial(mailing(system, receiver), count)
        if bench.with_peer:
            theirs = partial(through_post_office, bench.postgres.create_database(), receiver, count)
        tidings, post_office = bench.in_turns(ours, theirs)
    yield Row(
        f"Email to {count:,} recipients",
        Figure("Tidings", tidings, RATE),
        Target("at least", 2),
        Figure("django-post_office", post_office, RATE),
        note=f"Tidings: events that list {LISTED:,} new recipients each. django-post_office:"
        f" send_many in process, then {mailer.PROCESSES} sending processes, {mailer.OPTIONS}.",
    )
