"""Each limit, just under and far over, at each entry point, with every process's memory capped.

The limits are the defaults, except those in LOWERED, which would take minutes to reach.
"""

import gzip
import hmac
import json
import time
from base64 import b64encode
from collections import namedtuple
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import partial

import grpc
import pytest
from django.utils import timezone

from notifications import tasks
from notifications.models import IdempotencyKey
from tests.acceptance.guards.steps import (
    add_template,
    ended,
    memory_cap,
    processes_of,
    start_small,
)
from tests.acceptance.steps import add_config
from tests.fakes.http import ENDLESS, HANG, Answer, Receiver
from tests.harness import Install, wait_until
from tests.harness.producer import Producer
from tests.harness.rpc import SERVICE, RpcClient
from tests.notifications.uploads import steps as uploads

KB, MB = 1024, 1024**2
CAP = 1024 * MB
LOWERED = {
    "TIDINGS_MAX_TOPIC_RECIPIENTS": "1500",
    "TIDINGS_MAX_UPLOAD_ROWS": "1500",
    "TIDINGS_MAX_UNPACKED_BYTES": str(20 * MB),
    "TIDINGS_MAX_PROVIDER_SECONDS": "3",
}
# Processor time, which does not grow when the machine is busy.
QUICK_SECONDS = 3
# The checks are the same in both modes. Here each kind of process has its own cap.
production = pytest.mark.production


def sized(size):
    return b'{"a":"' + b"x" * (size - 8) + b'"}'


def nested(levels):
    return b'{"a":' * levels + b"1" + b"}" * levels


def dense(item):
    """Return JSON that is within a request's limit, but many times larger once parsed."""
    return b'{"a":[' + (item + b",") * (24 * MB // (len(item) + 1)) + b"0]}"


Event = namedtuple("Event", "data people", defaults=[lambda: b"{}", 0])
# What is accepted, what is refused, and the error's text. The event's envelope counts as one
# level, and a batch's as two more.
EVENT_LIMITS = {
    "data": (Event(lambda: sized(5 * MB)), Event(lambda: sized(20 * MB)), "5,242,880"),
    "nesting": (Event(lambda: nested(61)), Event(lambda: nested(500_000)), "64 levels"),
    "recipients": (Event(people=1000), Event(people=100_000), "1,000 entries"),
}


def body_of(event):
    to = json.dumps([f"u{n}" for n in range(event.people)]).encode()
    return b'{"type":"t","to":%s,"data":%s}' % (to, event.data())


def chunked(body):
    return (body[start : start + MB] for start in range(0, len(body), MB))


def error_in(reply):
    """Return the error's text, or "" if the request was accepted."""
    assert reply.status in (202, 400, 413), reply.body[:500]
    return "" if reply.status == 202 else reply.json()["detail"]


def by_rest(tenant, event, form=bytes):
    return error_in(tenant.post("events", body=form(body_of(event))))


def by_batch(tenant, event):
    return error_in(tenant.post("events/batch", body=b'{"events":[%s]}' % body_of(event)))


def by_send(tenant, event):
    return error_in(tenant.post("send", body=b'{"channel":"webhook",' + body_of(event)[1:]))


def by_ingest(tenant, event):
    return error_in(tenant.ingest(event.data(), "t"))


def by_source(tenant, event):
    """Post in chunks, with no Content-Length."""
    tenant.post("sources", {"key": "hub", "kind": "github", "secret": "s"})
    body = event.data()
    headers = {
        "X-Hub-Signature-256": f"sha256={hmac.digest(b's', body, 'sha256').hex()}",
        "X-GitHub-Event": "push",
        "X-GitHub-Delivery": str(len(body)),
    }
    path = f"/webhooks/{tenant.slug}/ingest/hub"
    return error_in(tenant.anonymous().post(path, body=chunked(body), headers=headers))


def by_grpc(tenant, event):
    to = [{"id": f"u{n}"} for n in range(event.people)]
    try:
        with RpcClient(tenant.install) as rpc:
            rpc.call("SendEvent", tenant, type="t", to=to, data_json=event.data().decode())
    except grpc.RpcError as error:
        return error.details()
    return ""


ENTRY_POINTS = {
    "rest": by_rest,
    "chunked": partial(by_rest, form=chunked),
    "batch": by_batch,
    "send": by_send,
    "ingest": by_ingest,
    "source": by_source,
    "grpc": by_grpc,
}


@pytest.fixture(scope="module")
def install(postgres):
    with Install(postgres, env=LOWERED) as own:
        start_small(own, "grpc")
        RpcClient(own).channel.close()
        with memory_cap(own, CAP):
            yield own


@pytest.fixture(scope="module")
def tenant(install):
    made = install.create_tenant()
    made.install = install
    add_config(made, "sms", "capture", {})
    return made


@contextmanager
def quickly(install, *names):
    processes = processes_of(install, *names)
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    yield
    assert sum(sum(process.cpu_times()[:2]) for process in processes) - before < QUICK_SECONDS


def newest_event(tenant):
    return [event["id"] for event in tenant.get("events?limit=1").expect(200)["results"]]


@production
@pytest.mark.parametrize(
    ("entrance", "limit"),
    [
        (entrance, limit)
        for entrance in ENTRY_POINTS
        for limit in EVENT_LIMITS
        if not (limit == "recipients" and entrance in ("ingest", "source"))
    ],
)
def test_an_event_just_under_a_limit_is_stored_and_one_far_over_is_not(tenant, entrance, limit):
    under, over, named = EVENT_LIMITS[limit]
    before = newest_event(tenant)

    with quickly(tenant.install, "web", "grpc"):
        assert named in ENTRY_POINTS[entrance](tenant, over)
    assert newest_event(tenant) == before
    assert ENTRY_POINTS[entrance](tenant, under) == ""
    assert newest_event(tenant) != before


@production
@pytest.mark.parametrize("item", [b"[]", b"1e1"])
def test_json_that_grows_when_parsed_is_refused_within_the_memory_cap(tenant, item):
    with quickly(tenant.install, "web", "grpc"):
        for entrance in (by_rest, by_grpc):
            assert "3,000,000 values" in entrance(tenant, Event(lambda: dense(item)))


@production
def test_the_densest_event_and_a_batch_of_commas_in_text_are_within_the_limit_on_values(tenant):
    assert by_rest(tenant, Event(lambda: b'{"a":[' + b"0," * (5 * MB // 2 - 5) + b"0]}")) == ""
    text = {"type": "t", "data": {"text": '\\",[{' * 600_000}}
    tenant.post("events/batch", {"events": [text] * 2}).expect(202)


@production
def test_routes_that_need_no_token_take_only_small_bodies(install):
    with quickly(install, "web"):
        assert "65,536" in error_in(install.client.post("/api/v1/auth/login", body=dense(b"[]")))


@production
def test_a_batch_holds_1000_events(tenant):
    def post(count):
        return error_in(tenant.post("events/batch", {"events": [{"type": "t"}] * count}))

    with quickly(tenant.install, "web"):
        assert "1,000 entries" in post(500_000)
    assert post(1000) == ""


@production
def test_a_request_holds_25_mb(tenant):
    file = {"filename": "a", "content": b64encode(bytes(25 * MB // 4 * 3 - KB)).decode()}
    send = {"channel": "email", "to": [{"email": "a@example.com"}], "content": {"text": "Hi"}}
    tenant.post("send", send | {"attachments": [file]}).expect(202)

    assert "26214400" in by_grpc(tenant, Event(lambda: sized(100 * MB)))
    for path in ("send", "uploads", "/admin/login/", f"/webhooks/{tenant.slug}/ingest"):
        with quickly(tenant.install, "web"):
            assert "26,214,400" in error_in(tenant.post(path, body=iter([bytes(MB)] * 100)))
    more_than_the_cap = iter([bytes(MB)] * 1100)
    try:
        assert "26,214,400" in error_in(tenant.post("events", body=more_than_the_cap))
    except ConnectionError:
        # On a slow machine, the server closes the connection before the whole body is sent.
        tenant.get("rules").expect(200)


@production
def test_a_gzipped_request_is_not_inflated(tenant):
    bomb = gzip.compress(b" " * 10 * MB) * 200
    with quickly(tenant.install, "web"):
        reply = tenant.post("events", body=bomb, headers={"Content-Encoding": "gzip"})
        assert (
            reply.expect(400)["code"] == tenant.ingest(bomb, "t").json()["code"] == "invalid_json"
        )


@production
def test_a_gzipped_call_is_not_inflated_past_the_limit(install):
    def peak():
        (server,) = processes_of(install, "grpc")
        with open(f"/proc/{server.pid}/status") as status:
            return next(int(line.split()[1]) * KB for line in status if line.startswith("VmHWM"))

    before = peak()
    with RpcClient(install) as rpc, pytest.raises(grpc.RpcError):
        call = rpc.channel.unary_unary(f"/{SERVICE}/SendEvent")
        call(bytes(500 * MB), compression=grpc.Compression.Gzip, timeout=60)
    assert peak() - before < 100 * MB


@production
@pytest.mark.needs("rabbitmq-server")
def test_queued_events_far_over_a_limit_are_parked_and_the_rest_stored(install, rabbit):
    tenant = install.create_tenant()
    with Producer(rabbit) as producer, ExitStack() as stack:
        install.env |= producer.env
        consumer = install.spawn("consume")
        stack.callback(consumer.kill)
        consumer.wait_for(lambda: "Consuming" in consumer.log())
        stack.enter_context(memory_cap(install, CAP))
        for under, over, _ in EVENT_LIMITS.values():
            producer.publish(tenant, body_of(over))
            producer.publish(tenant, body_of(under))
        producer.publish(tenant, body_of(Event(lambda: sized(60 * MB))))
        wait_until(lambda: producer.waiting(".dead") == 4)
        details = [each.headers["X-Error-Detail"] for each in producer.take_parked()]

    names = [*(named for *_, named in EVENT_LIMITS.values()), "26,214,400"]
    assert all(named in detail for named, detail in zip(names, details, strict=True)), details
    assert len(tenant.list("events")) == 3


@production
def test_the_recipients_of_a_file_and_of_a_topic_are_limited(tenant):
    def checked(content, **options):
        upload = uploads.post_file(tenant, content, **options).expect(202)
        return uploads.settled(tenant, upload, wait_until)

    upload = uploads.start(tenant, checked(uploads.people(1500), topic="all")).expect(202)
    assert uploads.settled(tenant, upload, wait_until)["processed"] == 1500
    more = {"recipients": [{"id": f"more{n}"} for n in range(1000)]}
    assert "at most 1,500" in error_in(tenant.post("topics/all/recipients", more))
    assert tenant.get("topics/all").expect(200)["size"] == 1500

    bomb = gzip.compress(b"id\n") + gzip.compress(b"a\n" * 5 * MB) * 200
    with quickly(tenant.install, "worker"):
        assert "limit of 1,500 rows" in checked(uploads.people(500_000))["detail"]
        assert "limit of 20,971,520 bytes" in checked(bomb)["detail"]


def rendered(tenant, source, **data):
    key = f"t{time.monotonic_ns()}"
    add_template(tenant, key, source).expect(201)
    send = {"channel": "in_app", "to": [{"id": "ada"}], "template": key, "data": data}
    return ended(tenant, tenant.post("send", send).expect(202)["id"])


def loop(times, body):
    return f"{{% for i in (1..{times}) %}}{body}{{% endfor %}}"


@production
def test_a_templates_source_holds_256_kb(tenant):
    assert rendered(tenant, "x" * 256 * KB)["status"] == "delivered"
    with quickly(tenant.install, "web"):
        assert "262,144" in error_in(add_template(tenant, "big", "{{ a }}" * 3 * MB))


@production
@pytest.mark.parametrize(
    ("under", "over", "named"),
    [
        (loop(1024, "{{ data.kb }}"), loop(99_999, "{{ data.kb }}" * 99), "1,048,576 bytes"),
        (loop(100_000, "") + "x", loop(99_999, loop(99_999, "")), "100,000"),
        (
            "{% assign s = data.kb %}" + loop(9, "{% assign s = s | append: s %}") + "x",
            "{% assign s = data.kb %}" + loop(99, "{% assign s = s | append: s %}"),
            "1,048,576 bytes",
        ),
    ],
    ids=["output", "loop turns", "a growing string"],
)
def test_a_render_just_under_a_limit_is_delivered_and_one_far_over_fails(
    tenant, under, over, named
):
    assert rendered(tenant, under, kb="x" * KB)["status"] == "delivered"
    failed = rendered(tenant, over, kb="x" * KB)
    assert failed["reason"] == "template_limit" and named in failed["detail"]


@production
def test_a_template_cannot_call_itself(tenant):
    for tag in ("include", "render"):
        assert tag in error_in(add_template(tenant, "self", f"{{% {tag} 'self' %}}"))
    assert "nesting" in error_in(add_template(tenant, "deep", "{% if a %}" * 20_000))


@production
def test_a_provider_call_times_out_and_4_kb_of_its_reply_are_kept(install):
    tenant = install.create_tenant()
    with Receiver() as receiver:
        add_config(tenant, "webhook", "webhook", {"url": receiver.url}, retry={"max_attempts": 1})

        def attempt(answer):
            receiver.script(answer)
            sent = tenant.post("send", {"channel": "webhook"}).expect(202)
            return ended(tenant, sent["id"])["attempts"][0]

        prompt, endless, late = map(attempt, (Answer(body="x" * 4 * KB, delay=1), ENDLESS, HANG))

    assert [prompt["reply"].count("x" * KB), endless["reply"].count("x" * KB)] == [4, 4]
    assert "3 s (TIDINGS_MAX_PROVIDER_SECONDS)" in late["detail"]


@pytest.mark.embedded
def test_an_idempotency_key_is_remembered_for_24_hours(new_tenant):
    tenant = new_tenant()

    def post_after(age):
        IdempotencyKey.objects.update(created_at=timezone.now() - age)
        tasks.tidy()
        return tenant.post("events", {"type": "t"}, headers={"Idempotency-Key": "k"}).expect(202)

    first = post_after(timedelta(0))
    assert post_after(timedelta(hours=23, minutes=59)) == first
    assert post_after(timedelta(days=2)) != first
