"""What counts against a step's throttle."""

from unittest.mock import Mock

import pytest

from notifications.content import render
from notifications.delivery.actions.changes import make_due_now
from notifications.models import Delivery
from tests.fakes.http import RESET
from tests.fixtures import work

ADA = {"id": "ada", "email": "ada@example.com"}
ONCE = {"count": 1, "seconds": 3600}


def reasons(tenant):
    return [row["reason"] for row in tenant.settle()]


@pytest.mark.parametrize("channel", ["email", "in_app"])
def test_a_message_that_cannot_be_rendered_does_not_count(tenant, channel):
    tenant.config("email")
    tenant.template("t", subject="{{ data.n }}")
    tenant.rule({"channel": channel, "template": "t", "throttle": ONCE})
    tenant.event(to=[ADA])
    tenant.events(2, to=[ADA])

    assert sorted(reasons(tenant)) == ["", "missing_variable", "throttled"]


def test_a_refused_message_leaves_its_place_to_one_that_waited(tenant, mail_server):
    tenant.smtp(mail_server)
    mail_server.script("DATA", "554 5.6.0 No")
    tenant.rule("in_app", {"channel": "email", "throttle": ONCE})
    tenant.events(3, to=[ADA])

    tenant.settle()

    emails = tenant.deliveries(channel="email")
    assert sorted(row["reason"] for row in emails) == ["", "bad_content", "throttled"]
    assert len(mail_server.messages) == 1


def test_a_message_is_not_rendered_again_while_it_waits(tenant, mail_server, monkeypatch):
    monkeypatch.setattr("notifications.delivery.worker.loop.MAX_IDLE_SECONDS", 0.05)
    tenant.smtp(mail_server, retry={"initial_delay": 600})
    mail_server.script("DATA", "451 4.3.0 Try later")
    tenant.rule({"channel": "email", "throttle": ONCE})
    retrying = tenant.event(to=[ADA])
    work()
    waiting = tenant.event(to=[ADA])
    work()
    spy = Mock(wraps=render.render_step)
    monkeypatch.setattr("notifications.delivery.worker.messages.render_step", spy)

    make_due_now(Delivery.objects.filter(event=waiting))
    work()

    assert tenant.delivery(event=waiting)["reason"] == "waiting_for_earlier"
    assert spy.call_count == 0
    tenant.post(f"events/{retrying}/cancel").expect(200)
    assert reasons(tenant) == ["cancelled", ""]


def test_a_message_that_is_cancelled_between_attempts_does_not_count(tenant, receiver):
    tenant.webhook(receiver, retry={"initial_delay": 600})
    receiver.script(503)
    tenant.rule({"channel": "webhook", "throttle": ONCE})
    first = tenant.event()
    work()
    tenant.post(f"events/{first}/cancel").expect(200)
    tenant.event()

    assert reasons(tenant) == ["cancelled", ""]


def test_a_failed_message_that_may_have_arrived_counts(tenant, receiver):
    tenant.webhook(receiver, retry={"max_attempts": 1})
    receiver.answer = RESET
    tenant.rule({"channel": "webhook", "throttle": ONCE})
    tenant.event()
    tenant.settle()
    tenant.event()

    assert reasons(tenant) == ["attempts_exhausted", "throttled"]


def test_a_replay_cannot_pass_a_throttle_that_another_message_has_used_up(tenant, mail_server):
    tenant.smtp(mail_server)
    mail_server.script("DATA", "554 5.6.0 No")
    tenant.rule({"channel": "email", "throttle": ONCE})
    for _ in range(2):
        tenant.event(to=[ADA])
        tenant.settle()

    tenant.post("deliveries/replay", {"channel": "email"}).expect(200)

    assert reasons(tenant) == ["throttled", ""]
