"""The ways in for events, from the first request to the last arrival."""

import base64
import hmac
import json
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from google.protobuf.message_factory import GetMessageClass

from benchmarks.bench import Bench
from benchmarks.report import Row
from benchmarks.scenarios.interfaces.timing import (
    CONNECTIONS,
    in_batches,
    is_settled,
    rate_row,
    until,
)
from benchmarks.systems import Tidings
from benchmarks.traffic import BATCH, Traffic, encode, event, port_of
from benchmarks.wire import load
from benchmarks.wire.ledger import Ledger
from benchmarks.wire.receivers import WebhookReceiver
from tests.harness import TenantClient, wait_until
from tests.harness.producer import Producer
from tests.harness.rpc import SERVICE, RpcClient

LARGE_REQUESTS = 5

# Puts these numbered events in, and answers when it began.
Entrance = Callable[[TenantClient, range], float]


def to_receiver(tidings: Tidings, enter: Entrance, count: int) -> float:
    with WebhookReceiver() as receiver:
        numbers = receiver.ledger.issue(count)
        started = enter(tidings.forward_to(receiver.url), numbers)
        return receiver.ledger.wait_for(numbers) - started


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
    """Encoded beforehand, and as many at once, as over HTTP."""
    message: Any = GetMessageClass(rpc.methods["SendEvent"].input_type)
    requests = [
        message(
            tenant=tenant.slug, type="order.shipped", data_json=json.dumps(event(n)["data"])
        ).SerializeToString()
        for n in numbers
    ]
    call: Any = rpc.channel.unary_unary(f"/{SERVICE}/SendEvent")
    metadata = [("authorization", f"Bearer {tenant.api_key}")]
    started = time.monotonic()
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        list(threads.map(partial(call, metadata=metadata, timeout=60), requests))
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
    return until(started, lambda: is_settled(tenant))


def large_bodies(tidings: Tidings, kilobytes: int) -> float:
    """A few webhook events, whose data comes to this much in all."""

    def enter(tenant: TenantClient, numbers: range) -> float:
        lines = [
            {"sku": f"{n:08}", "note": "x" * 72} for n in range(kilobytes * 10 // len(numbers))
        ]
        events = [event(n) | {"data": {"number": n, "lines": lines}} for n in numbers]
        return load.post(port_of(tenant), [encode(tenant, "events", each) for each in events], 2)

    return to_receiver(tidings, enter, LARGE_REQUESTS)


def attachments(tidings: Tidings, kilobytes: int) -> float:
    """A few emails over SMTP, whose attachments come to this much in all."""
    from tests.fakes.smtp import MailServer

    content = base64.b64encode(os.urandom(kilobytes * 1000 // LARGE_REQUESTS)).decode()
    send = {
        "channel": "email",
        "to": [{"email": "ada@example.com"}],
        "content": {"subject": "Your report", "text": "It is attached."},
        "attachments": [{"filename": "report.pdf", "content": content}],
    }
    with MailServer() as server:
        tenant = tidings.connect("email", "smtp", server.settings())
        started = load.post(port_of(tenant), [encode(tenant, "send", send)] * LARGE_REQUESTS, 2)
        taken = until(started, lambda: is_settled(tenant))
    assert len(tenant.list("deliveries?status=sent")) == LARGE_REQUESTS
    return taken


def rows(bench: Bench, tidings: Tidings, producer: Producer) -> Iterator[Row]:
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
            yield rate_row(bench, name, partial(to_receiver, tidings, enter))
    yield rate_row(bench, "Events into digests", partial(digested, tidings))
    for name, work in ("Large events, KB", large_bodies), ("Attachments, KB", attachments):
        yield rate_row(bench, name, partial(work, tidings), 500, 20_000)


def embedded_rows(bench: Bench, embedded: Tidings) -> Iterator[Row]:
    for name, batch in ("Embedded, one event a request", 1), ("Embedded, batches", BATCH):
        yield rate_row(bench, name, partial(to_receiver, embedded, partial(plain, batch)))
