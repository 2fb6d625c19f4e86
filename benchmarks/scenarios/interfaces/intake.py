"""Each entry point for events, timed from the first request to the last arrival."""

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

from benchmarks.context import Context
from benchmarks.network import load
from benchmarks.network.arrivals import ArrivalTracker
from benchmarks.network.receivers import WebhookReceiver
from benchmarks.report import Row
from benchmarks.scenarios.interfaces.timing import (
    CONNECTIONS,
    is_idle,
    post_in_batches,
    rate_row,
    seconds_until,
)
from benchmarks.systems import Tidings
from benchmarks.traffic import BATCH_SIZE, Traffic, encode, make_event, port_of
from tests.harness import TenantClient, wait_until
from tests.harness.producer import Producer
from tests.harness.rpc import SERVICE, RpcClient

LARGE_REQUESTS = 5

# Sends these numbered events, and returns the time at which it started.
EventSender = Callable[[TenantClient, range], float]


def time_to_receiver(tidings: Tidings, send_events: EventSender, count: int) -> float:
    with WebhookReceiver() as receiver:
        numbers = receiver.tracker.reserve(count)
        started = send_events(tidings.new_webhook_tenant(receiver.url), numbers)
        return receiver.tracker.wait_for(numbers) - started


def post_plain(batch: int, tenant: TenantClient, numbers: range) -> float:
    return Traffic([tenant], ArrivalTracker(), batch).post(numbers)


def post_with_idempotency_key(tenant: TenantClient, numbers: range) -> float:
    def request(number: int) -> bytes:
        headers = {"Authorization": f"Bearer {tenant.api_key}", "Idempotency-Key": str(number)}
        body = make_event(number, to=[{"id": f"u{number}", "email": f"u{number}@example.com"}])
        return load.encode_body(
            port_of(tenant), f"{tenant.prefix}events", headers, json.dumps(body).encode()
        )

    return load.post(port_of(tenant), list(map(request, numbers)), CONNECTIONS)


def post_signed(tenant: TenantClient, numbers: range) -> float:
    def request(number: int) -> bytes:
        body = json.dumps(make_event(number)["data"]).encode()
        headers = {
            "X-Webhook-Signature": hmac.digest(tenant.ingest_secret.encode(), body, "sha256").hex()
        }
        return load.encode_body(port_of(tenant), f"/webhooks/{tenant.slug}/ingest", headers, body)

    return load.post(port_of(tenant), list(map(request, numbers)), CONNECTIONS)


def send_by_grpc(rpc: RpcClient, tenant: TenantClient, numbers: range) -> float:
    """As over HTTP, the requests are encoded beforehand, and as many are sent at once."""
    message: Any = GetMessageClass(rpc.methods["SendEvent"].input_type)
    requests = [
        message(
            tenant=tenant.slug, type="order.shipped", data_json=json.dumps(make_event(n)["data"])
        ).SerializeToString()
        for n in numbers
    ]
    call: Any = rpc.channel.unary_unary(f"/{SERVICE}/SendEvent")
    metadata = [("authorization", f"Bearer {tenant.api_key}")]
    started = time.monotonic()
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        list(threads.map(partial(call, metadata=metadata, timeout=60), requests))
    return started


def send_by_broker(producer: Producer, tenant: TenantClient, numbers: range) -> float:
    started = time.monotonic()
    for number in numbers:
        producer.publish(tenant, make_event(number))
    return started


def replay_dead_letters(tenant: TenantClient, numbers: range) -> float:
    """Post the events while the tenant has no active config, then replay the dead letters."""
    tenant.request("PATCH", "channel-configs/main", {"active": False}).expect(200)
    post_plain(BATCH_SIZE, tenant, numbers)
    count = partial(tenant.post, "deliveries/replay", {"dry_run": True})
    wait_until(lambda: count().expect(200)["replayed"] == len(numbers), interval=0.2)
    tenant.request("PATCH", "channel-configs/main", {"active": True}).expect(200)
    started = time.monotonic()
    tenant.post("deliveries/replay", {}).expect(200)
    return started


def time_digests(tidings: Tidings, count: int) -> float:
    """Send ten events to each recipient. The time includes the digest window of one second."""
    tenant = tidings.connect("email", "capture", {})
    steps = [{"channel": "email", "digest": {"window": 1}}]
    tenant.request("PATCH", "rules/main", {"steps": steps}).expect(200)
    started = post_in_batches(
        tenant, [make_event(n, to=[{"email": f"u{n // 10}@example.com"}]) for n in range(count)]
    )
    return seconds_until(started, lambda: is_idle(tenant))


def time_large_events(tidings: Tidings, kilobytes: int) -> float:
    """Send a few webhook events whose data has this size in total."""

    def send_events(tenant: TenantClient, numbers: range) -> float:
        lines = [
            {"sku": f"{n:08}", "note": "x" * 72} for n in range(kilobytes * 10 // len(numbers))
        ]
        events = [make_event(n) | {"data": {"number": n, "lines": lines}} for n in numbers]
        return load.post(port_of(tenant), [encode(tenant, "events", each) for each in events], 2)

    return time_to_receiver(tidings, send_events, LARGE_REQUESTS)


def time_attachments(tidings: Tidings, kilobytes: int) -> float:
    """Send a few emails over SMTP whose attachments have this size in total."""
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
        elapsed = seconds_until(started, lambda: is_idle(tenant))
    assert len(tenant.list("deliveries?status=sent")) == LARGE_REQUESTS
    return elapsed


def rows(bench: Context, tidings: Tidings, producer: Producer) -> Iterator[Row]:
    tidings.install.spawn("grpc")
    with RpcClient(tidings.install) as rpc:
        senders: dict[str, EventSender] = {
            "Events with an idempotency key and a new recipient": post_with_idempotency_key,
            "Signed ingest": post_signed,
            "gRPC": partial(send_by_grpc, rpc),
            "RabbitMQ": partial(send_by_broker, producer),
            "Replay": replay_dead_letters,
        }
        for name, send_events in senders.items():
            yield rate_row(bench, name, partial(time_to_receiver, tidings, send_events))
    yield rate_row(bench, "Events into digests", partial(time_digests, tidings))
    for name, work in (
        ("Large events, KB", time_large_events),
        ("Attachments, KB", time_attachments),
    ):
        yield rate_row(bench, name, partial(work, tidings), 500, 20_000)


def embedded_rows(bench: Context, embedded: Tidings) -> Iterator[Row]:
    for name, batch in ("Embedded, one event a request", 1), ("Embedded, batches", BATCH_SIZE):
        yield rate_row(bench, name, partial(time_to_receiver, embedded, partial(post_plain, batch)))
