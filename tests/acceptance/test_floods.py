"""A flood keeps nobody else waiting. These tests check order, since a busy machine spoils times."""

import json
import select
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from config.http.concurrency import MAX_REQUESTS_PER_TENANT
from tests.acceptance.guards.steps import start_small
from tests.acceptance.steps import add_config, forward_to
from tests.fakes.http import HANG, Receiver
from tests.harness import wait_until

# Scheduled, so that the flood is only routed and not sent.
STEPS = [{"channel": "email", "delay": 3600}] * 20
CLIENTS = 64

pytestmark = pytest.mark.slow


@pytest.fixture
def install(new_install):
    env = {"TIDINGS_MAX_TURN_WAIT_SECONDS": "1", "TIDINGS_MAX_PROVIDER_SECONDS": "120"}
    return start_small(new_install(env=env))


def test_a_code_that_is_urgent_by_its_rule_overtakes_unrouted_events(install):
    with Receiver() as receiver:
        tenant = forward_to(receiver, install)
        tenant.request("PATCH", "rules/all", {"event_type": "code", "priority": "urgent"}).expect(
            200
        )
        tenant.post("rules", {"key": "news", "event_type": "news", "steps": STEPS}).expect(201)
        news = {"type": "news", "to": [{"email": f"u{n}@example.com"} for n in range(10)]}
        backlog = tenant.post("events/batch", {"events": [news] * 1000}).expect(202)["events"]

        tenant.post("events", {"type": "code"}).expect(202)
        wait_until(lambda: receiver.requests)

    assert tenant.get(f"events/{backlog[500]['id']}").expect(200)["status"] == "received"


def test_a_request_overtakes_another_tenants_batches(install):
    noisy, quiet = install.create_tenant(), install.create_tenant()
    body = json.dumps({"events": [{"type": "t", "data": {"n": 1}}] * 1000})
    headers = {"Authorization": f"Bearer {noisy.api_key}", "Content-Type": "application/json"}
    with ExitStack() as stack:
        clients = [HTTPConnection("127.0.0.1", install.port, timeout=60) for _ in range(CLIENTS)]
        for client in clients:
            stack.enter_context(closing(client))
            client.request("POST", f"{noisy.prefix}events/batch", body, headers)

        def unanswered():
            return CLIENTS - len(select.select([client.sock for client in clients], [], [], 0)[0])

        ahead = unanswered()
        quiet.post("events", {"type": "t"}).expect(202)
        noisy.post("events", {"type": "t"}).expect(202)

        assert unanswered() > ahead / 2
        # Intake is not refused, however long it waits.
        assert {client.getresponse().status for client in clients} == {202}


def test_a_message_overtakes_another_tenants_large_event(install):
    noisy = install.create_tenant()
    for key in "abcde":
        noisy.post("rules", {"key": key, "steps": STEPS}).expect(201)
    to = [{"email": f"u{n}@example.com"} for n in range(1000)]
    with Receiver() as receiver:
        quiet = forward_to(receiver, install)
        event = noisy.post("events", {"type": "t", "to": to}).expect(202)["id"]
        wait_until(lambda: noisy.get("deliveries?limit=1").expect(200)["results"])

        quiet.post("events", {"type": "t"}).expect(202)
        wait_until(lambda: receiver.requests)

    assert noisy.get(f"events/{event}").expect(200)["more_to_come"]


def test_two_tenants_slow_requests_leave_a_slot_for_a_third(install):
    *slow, quiet = (install.create_tenant() for _ in range(3))
    count = MAX_REQUESTS_PER_TENANT + 1
    with ThreadPoolExecutor(2 * count) as clients, Receiver(HANG) as receiver:
        for tenant in slow:
            add_config(tenant, "webhook", "webhook", {"url": receiver.url})
        floods = [
            [clients.submit(tenant.post, "channel-configs/webhook/test", {}) for _ in range(count)]
            for tenant in slow
        ]
        # A refusal shows that the tenant has all the slots that it can get.
        wait_until(lambda: all(any(each.done() for each in flood) for flood in floods))

        quiet.get("rules").expect(200)
