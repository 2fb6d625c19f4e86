"""Templated text and HTML email over SMTP, compared with django-post_office."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from benchmarks import sample_email
from benchmarks.baseline import mailer
from benchmarks.compare import RATE_UNIT
from benchmarks.context import Context
from benchmarks.network import load
from benchmarks.network.arrivals import ArrivalTracker
from benchmarks.network.loop import HOST
from benchmarks.network.receivers import MailReceiver
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings, run_module
from benchmarks.traffic import SETTLE_SECONDS, WARM_UP_COUNT, encode, port_of
from tests.harness import TenantClient
from tests.harness.environment import outside_environment

MAX_LISTED = 1_000


def tidings_rate(
    system: Tidings, tenant: TenantClient, tracker: ArrivalTracker, count: int
) -> float:
    numbers = tracker.reserve(count)
    people = [sample_email.person(number) for number in numbers]
    event = {"type": "statement.ready", "data": sample_email.DATA}
    requests = [
        encode(tenant, "events", event | {"to": people[start : start + MAX_LISTED]})
        for start in range(0, count, MAX_LISTED)
    ]
    started = load.post(port_of(tenant), requests, 4)
    rate = count / (tracker.wait_for(numbers) - started)
    time.sleep(SETTLE_SECONDS)
    system.wait_until_idle()
    return rate


def smtp_tenant(system: Tidings, receiver: MailReceiver, **options: int) -> TenantClient:
    server = {"host": HOST, "port": receiver.port, "security": "none"}
    settings = server | {"from_email": sample_email.SENDER}
    return system.connect("email", "smtp", settings, sample_email.TEMPLATE, **options)


def email_sender(system: Tidings, receiver: MailReceiver) -> Callable[[int], float]:
    """Warm up a new tenant. Return a function that sends `count` emails and returns the rate."""
    send = partial(tidings_rate, system, smtp_tenant(system, receiver), receiver.tracker)
    send(WARM_UP_COUNT)
    return send


def post_office_rate(database_url: str, receiver: MailReceiver, count: int) -> float:
    warm_up, numbers = (receiver.tracker.reserve(WARM_UP_COUNT), receiver.tracker.reserve(count))
    arguments = map(str, (receiver.port, warm_up.start, WARM_UP_COUNT, count))
    env = outside_environment() | {"DATABASE_URL": database_url}
    started = float(run_module(env, mailer.__name__, *arguments))
    return count / (receiver.tracker.wait_for(numbers) - started)


def run(bench: Context) -> Iterator[Row]:
    count = bench.scaled(20_000)
    ours = theirs = None
    with MailReceiver() as receiver, ExitStack() as stack:
        if bench.with_tidings:
            system = stack.enter_context(Tidings(bench.postgres))
            stack.callback(system.wait_until_recorded)
            ours = partial(email_sender(system, receiver), count)
        if bench.with_peer:
            theirs = partial(post_office_rate, bench.postgres.create_database(), receiver, count)
        tidings, post_office = bench.interleave(ours, theirs)
    yield Row(
        f"Email to {count:,} recipients",
        Figure("Tidings", tidings, RATE_UNIT),
        Target("at least", 2),
        Figure("django-post_office", post_office, RATE_UNIT),
        note=f"Tidings: events that list {MAX_LISTED:,} new recipients each. django-post_office:"
        f" send_many in process, then {mailer.PROCESSES} sending processes, {mailer.OPTIONS}.",
    )
