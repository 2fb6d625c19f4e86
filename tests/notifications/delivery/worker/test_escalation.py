"""A webhook or chat step's `unless` looks at all of the rule's recipients, however many."""

import pytest

from notifications import tasks
from tests.notifications.delivery.worker.test_fallback import (
    SENT,
    WAITING,
    after,
    paused,
    states,
    workers_do_not_idle,  # noqa: F401
)


def subscribe(tenant, count):
    """Only the last subscriber has a phone."""
    people = [{"id": f"u{n:04}"} for n in range(count)]
    people[-1]["phone"] = "+14155552671"
    for start in range(0, count, 1000):
        batch = {"recipients": people[start : start + 1000]}
        tenant.post("topics/all/recipients", batch).expect(200)
    return people[-1]["id"]


def run(*queues):
    for queue in queues:
        tasks.DRAIN_TASKS[queue]()


@pytest.mark.parametrize("unless", ["sent", "delivered", "read"])
def test_it_waits_until_every_subscriber_is_routed(tenant, unless):
    subscribe(tenant, 201)
    tenant.config("chat")
    tenant.rule("in_app", {"channel": "chat", "unless": unless})
    tenant.event(to=[{"topic": "all"}])

    run("route", "deliver_chat")

    assert states(tenant, channel="chat") == [WAITING]


@pytest.mark.parametrize("count", [2, 201, 1100])
@pytest.mark.parametrize("digest", [None, {"window": 5}])
def test_a_fallback_is_skipped_if_only_the_last_subscriber_is_reached(tenant, count, digest):
    subscribe(tenant, count)
    paused(tenant, "sms")
    tenant.config("chat")
    tenant.rule({"channel": "sms", "digest": digest}, {"channel": "chat", "unless": "sent"})
    tenant.event(to=[{"topic": "all"}])

    run("route", "deliver_chat")
    after(60)
    assert states(tenant, channel="chat") == [WAITING]
    tenant.post("channel-configs/sms/resume").expect(200)
    run("deliver_sms")
    after(60)

    assert states(tenant, channel="chat") == [("skipped", "already_sent")]


def test_a_fallback_goes_once_the_last_subscriber_has_had_their_time(tenant):
    subscribe(tenant, 201)
    paused(tenant, "sms")
    tenant.config("chat")
    tenant.rule("sms", {"channel": "chat", "unless": "sent"})
    tenant.event(to=[{"topic": "all"}])
    run("route", "expand")

    after(280)
    assert states(tenant, channel="chat") == [WAITING]
    after(20)

    assert states(tenant, channel="chat") == [SENT]


@pytest.mark.parametrize("is_read", [True, False])
def test_one_reader_is_enough(tenant, is_read):
    last = subscribe(tenant, 201)
    tenant.config("chat")
    tenant.rule("in_app", {"channel": "chat", "unless": "read", "delay": 60})
    tenant.event(to=[{"topic": "all"}])
    after(0)
    if is_read:
        tenant.post(f"recipients/{last}/inbox/read", {"all": True}).expect(200)

    after(60)

    assert states(tenant, channel="chat") == [("skipped", "already_read") if is_read else SENT]


def test_it_does_not_wait_for_later_steps_or_for_other_rules(tenant):
    subscribe(tenant, 201)
    tenant.config("chat")
    tenant.rule("webhook", {"channel": "chat", "unless": "sent"}, "sms")
    tenant.rule("sms")
    tenant.event(to=[{"topic": "all"}])

    run("route", "deliver_webhook", "deliver_chat")

    assert states(tenant, channel="chat") == [SENT]
