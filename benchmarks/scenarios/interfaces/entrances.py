"""The other ways in and out, each on a small and a large input."""

import hmac
import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlencode, urlsplit

from benchmarks.bench import Bench
from benchmarks.compare import RATE
from benchmarks.report import Figure, Row, Target
from benchmarks.scenarios.providers import fakes
from benchmarks.systems import Tidings
from benchmarks.traffic import BATCH, Traffic, encode, event, port_of
from benchmarks.wire import load
from benchmarks.wire.ledger import Ledger
from benchmarks.wire.receivers import WebhookReceiver
from tests.harness import TenantClient, wait_until
from tests.harness.producer import Producer
from tests.harness.rpc import RpcClient
from tests.harness.servers import RabbitMQ

SMALL, LARGE = 500, 5_000
CONNECTIONS = 32
PHONE = "+14155552671"

# Puts these numbered events in, and answers when it began.
Entrance = Callable[[TenantClient, range], float]


def to_receiver(tidings: Tidings, enter: Entrance, count: int) -> float:
    with WebhookReceiver() as receiver:
        numbers = receiver.ledger.issue(count)
        started = enter(tidings.forward_to(receiver.url), numbers)
        return receiver.ledger.wait_for(numbers) - started


def until(started: float, condition: Callable[[], object]) -> float:
    wait_until(condition, 300, interval=0.05)
    return time.monotonic() - started


def in_batches(tenant: TenantClient, events: list[dict[str, object]]) -> float:
    batches = (events[start : start + BATCH] for start in range(0, len(events), BATCH))
    return load.post(
        port_of(tenant), [encode(tenant, "events/batch", {"events": b}) for b in batches], 4
    )


def plain(batch: int, tenant: TenantClient, numbers: range) -> float:
    return Traffic([tenant], Ledger(), batch).post(numbers)


def keyed(tenant: TenantClient, numbers: range) -> float:
    def request(number: int) -> bytes:
        headers = {"Authorization": f"Bearer {tenant.api_key}", "Idempotency-Key": str(number)}
        body = event(number, to=[{"id": f"u{number}", "email": f"u{number}@example.com"}])
        return load.encode_body(
            port_of(tenant), f"{tenant.prefix}events", headers, json.dumps(body).encode()
        )

    return load.post(port_of(tenant), list(map(request, numbers)), CONNECTIONS)


def signed(tenant: TenantClient, numbers: range) -> float:
    def request(number: int) -> bytes:
        body = json.dumps(event(number)["data"]).encode()
        headers = {
            "X-Webhook-Signature": hmac.digest(tenant.ingest_secret.encode(), body, "sha256").hex()
        }
        return load.encode_body(port_of(tenant), f"/webhooks/{tenant.slug}/ingest", headers, body)

    return load.post(port_of(tenant), list(map(request, numbers)), CONNECTIONS)


def by_grpc(rpc: RpcClient, tenant: TenantClient, numbers: range) -> float:
    def call(number: int) -> None:
        rpc.call(
            "SendEvent", tenant, type="order.shipped", data_json=json.dumps(event(number)["data"])
        )

    started = time.monotonic()
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(call, numbers))
    return started


def by_broker(producer: Producer, tenant: TenantClient, numbers: range) -> float:
    started = time.monotonic()
    for number in numbers:
        producer.publish(tenant, event(number))
    return started


def replayed(tenant: TenantClient, numbers: range) -> float:
    """Dead letters, made while the tenant had no active config."""
    tenant.request("PATCH", "channel-configs/main", {"active": False}).expect(200)
    plain(BATCH, tenant, numbers)
    count = partial(tenant.post, "deliveries/replay", {"dry_run": True})
    wait_until(lambda: count().expect(200)["replayed"] == len(numbers), interval=0.2)
    tenant.request("PATCH", "channel-configs/main", {"active": True}).expect(200)
    started = time.monotonic()
    tenant.post("deliveries/replay", {}).expect(200)
    return started


def digested(tidings: Tidings, count: int) -> float:
    """Ten events for each recipient; the window of one second is part of the time."""
    tenant = tidings.connect("email", "capture", {})
    steps = [{"channel": "email", "digest": {"window": 1}}]
    tenant.request("PATCH", "rules/main", {"steps": steps}).expect(200)
    started = in_batches(
        tenant, [event(n, to=[{"email": f"u{n // 10}@example.com"}]) for n in range(count)]
    )
    waiting = ("events?status=received&limit=1", "deliveries?status=pending&limit=1")
    return until(started, lambda: not any(tenant.get(path).json()["results"] for path in waiting))


def imported(tidings: Tidings, count: int) -> float:
    from tests.notifications.uploads import steps

    tenant, file, wait = tidings.new_tenant(), steps.people(count), wait_until
    started = time.monotonic()
    upload = steps.settled(tenant, steps.post_file(tenant, file, topic="all").expect(202), wait)
    steps.settled(tenant, steps.start(tenant, upload).expect(202), wait)
    return until(started, lambda: tenant.get("topics/all").expect(200)["size"] == count)


def receipts(tidings: Tidings, count: int) -> float:
    from tests.fakes.vendors.twilio import TwilioSms, signature

    with TwilioSms() as vendor:
        tenant = tidings.connect("sms", "twilio", vendor.settings())
        in_batches(tenant, [event(n, to=[{"phone": PHONE}]) for n in range(count)])
        wait_until(lambda: vendor.accepted == count)
        tidings.settle()
    url = tenant.get("channel-configs/main").expect(200)["callback_url"]

    def request(sent: dict[str, str]) -> bytes:
        form = {"MessageSid": sent["sid"], "MessageStatus": "delivered"}
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Twilio-Signature": signature(url, form),
        }
        return load.encode_body(
            port_of(tenant), urlsplit(url).path, headers, urlencode(form).encode()
        )

    started = load.post(port_of(tenant), list(map(request, vendor.messages)), CONNECTIONS)
    return until(
        started, lambda: not tenant.get("deliveries?status=sent&limit=1").json()["results"]
    )


def row(bench: Bench, name: str, seconds: Callable[[int], float]) -> Row:
    sizes = bench.size(SMALL), bench.size(LARGE)
    seconds(20)
    taken = bench.in_turns(*(partial(seconds, size) for size in sizes))
    small, large = ([size / each for each in runs] for size, runs in zip(sizes, taken, strict=True))
    return Row(
        name,
        Figure(f"{sizes[1]:,}", large, RATE),
        Target("at least", 0.8),
        Figure(f"{sizes[0]:,}", small, RATE),
    )


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    with (
        RabbitMQ() as rabbit,
        Producer(rabbit) as producer,
        Tidings(bench.postgres, producer.env) as tidings,
    ):
        # The tests' fakes and steps, imported above on first use, need Django set up.
        fakes(tidings)
        tidings.install.spawn("grpc")
        with RpcClient(tidings.install) as rpc:
            entrances: dict[str, Entrance] = {
                "Events with an idempotency key and a new recipient": keyed,
                "Signed ingest": signed,
                "gRPC": partial(by_grpc, rpc),
                "RabbitMQ": partial(by_broker, producer),
                "Replay": replayed,
            }
            for name, enter in entrances.items():
                yield row(bench, name, partial(to_receiver, tidings, enter))
        for name, work in (
            ("Events into digests", digested),
            ("CSV import", imported),
            ("Receipts", receipts),
        ):
            yield row(bench, name, partial(work, tidings))
    system = Tidings(None)
    began = time.monotonic()
    with system as embedded:
        yield Row(
            "Embedded start, with a first command",
            Figure("once", [time.monotonic() - began], "s"),
            Target("under", 10),
        )
        for name, batch in ("Embedded, one event a request", 1), ("Embedded, batches", BATCH):
            yield row(bench, name, partial(to_receiver, embedded, partial(plain, batch)))
