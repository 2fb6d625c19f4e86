"""How long good messages wait behind bad ones of the same config."""

import asyncio
import time
from collections.abc import Iterator
from functools import partial

from benchmarks import sample_email
from benchmarks.context import Context
from benchmarks.network import load
from benchmarks.network.arrivals import ArrivalTracker
from benchmarks.network.receivers import (
    MailReceiver,
    SmtpProtocol,
    WebhookProtocol,
    WebhookReceiver,
)
from benchmarks.report import Figure, Row, Target
from benchmarks.scenarios.email import smtp_tenant
from benchmarks.systems import Tidings
from benchmarks.traffic import encode, make_event, port_of

GOOD_WEBHOOKS = 30
HANGING_DOMAIN = "hangs.example"
# One call's default time limit, and five seconds for the good mail itself.
MAX_MAIL_SECONDS = 20


class RefusingProtocol(WebhookProtocol):
    def __init__(self, tracker: ArrivalTracker, status: int) -> None:
        super().__init__(tracker, 0)
        self.status = status

    def message_received(self, message: bytes) -> None:
        if b"order.refused" in message:
            self.transport.write(b"HTTP/1.1 %d No\r\nContent-Length: 0\r\n\r\n" % self.status)
        else:
            super().message_received(message)


class RefusingReceiver(WebhookReceiver):
    """Answers every `order.refused` event with this status."""

    def __init__(self, status: int) -> None:
        super().__init__()
        self.status = status

    def protocol(self) -> asyncio.Protocol:
        return RefusingProtocol(self.tracker, self.status)


class HangingProtocol(SmtpProtocol):
    def handle_command(self, line: bytes) -> bytes:
        return b"" if HANGING_DOMAIN.encode() in line else super().handle_command(line)


class HangingMailReceiver(MailReceiver):
    """Never answers RCPT for HANGING_DOMAIN."""

    def protocol(self) -> asyncio.Protocol:
        return HangingProtocol(self.tracker)


def webhook_seconds(tidings: Tidings, bad_count: int, status: int) -> float:
    with RefusingReceiver(status) as receiver:
        tenant = tidings.new_webhook_tenant(receiver.url)
        bad = encode(tenant, "events", {"type": "order.refused"})
        load.post(port_of(tenant), [bad] * bad_count, 1)
        numbers = receiver.tracker.reserve(GOOD_WEBHOOKS)
        good = [encode(tenant, "events", make_event(number)) for number in numbers]
        started = load.post(port_of(tenant), good, 1)
        seconds = receiver.tracker.wait_for(numbers) - started
        tenant.post("channel-configs/main/pause").expect(200)
    return seconds


def mail_seconds(tidings: Tidings, hangs: list[bool]) -> float:
    """Send one mail for each item, in order, and time the ones that do not hang."""
    with HangingMailReceiver() as receiver:
        tenant = smtp_tenant(tidings, receiver)
        numbers = receiver.tracker.reserve(hangs.count(False))
        good = map(sample_email.person, numbers)
        people = [
            {"email": f"p{place}@{HANGING_DOMAIN}", "name": "Person"} if is_bad else next(good)
            for place, is_bad in enumerate(hangs)
        ]
        started = time.monotonic()
        event = {"type": "statement.ready", "data": sample_email.DATA, "to": people}
        tenant.post("events", event).expect(202)
        seconds = receiver.tracker.wait_for(numbers) - started
        tenant.post("channel-configs/main/pause").expect(200)
    return seconds


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    with Tidings(bench.postgres) as tidings:
        for count, status in ((20, 500), (300, 500), (20, 429), (300, 429)):
            (seconds,) = bench.interleave(partial(webhook_seconds, tidings, count, status))
            name = f"{GOOD_WEBHOOKS} good webhooks behind {count} that are answered {status}"
            yield Row(name, Figure("Tidings", seconds, "s"), Target("at most", 5))
        mixes = {
            "950 good mails among 50": [place % 20 == 0 for place in range(1000)],
            "100 good mails behind 40": [True] * 40 + [False] * 100,
        }
        for name, hangs in mixes.items():
            (seconds,) = bench.interleave(partial(mail_seconds, tidings, hangs))
            target = Target("at most", MAX_MAIL_SECONDS)
            yield Row(f"{name} to a domain that hangs", Figure("Tidings", seconds, "s"), target)
