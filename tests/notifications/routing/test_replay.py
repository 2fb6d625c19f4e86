"""Replaying an event whose routing failed."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from notifications.models import DigestEntry, Event
from notifications.privacy.sensitive_events import erase_sensitive_data
from notifications.routing import audience, expander, plan
from notifications.routing.router import Router
from tenants.models import AuditEntry
from tests.fixtures import work
from tests.tenants.helpers import member

EVERYONE = [f"u{n}" for n in range(10)]
NEWS = {"topic": "news"}


@pytest.fixture
def tenant(tenant, monkeypatch):
    monkeypatch.setattr(audience, "FIRST_CHUNK_SIZE", 0)
    monkeypatch.setattr(audience, "CHUNK_SIZE", 3)
    tenant.config("email")
    people = [{"id": key, "email": f"{key}@example.com"} for key in EVERYONE]
    tenant.post("topics/news/recipients", {"recipients": people}).expect(200)
    return tenant


def fail_after(batches):
    """Route that many batches, the first by the router, and fail the next."""
    steps = [Router().run_once, *[expander.Expander().run_once] * batches]
    for step in steps[:-1]:
        step()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan.Plan, "build_rows", lambda *_: 1 / 0)
        steps[-1]()


def replay(api, event):
    return api.post(f"events/{event}/replay")


def reached(tenant):
    work()
    return Counter((row["channel"], row["recipient"]) for row in tenant.settle())


def test_a_failed_event_is_listed_replayed_once_and_audited(tenant, new_tenant):
    tenant.rule("email")
    event = tenant.event(to=["u1"])
    fail_after(0)
    assert [row["id"] for row in tenant.list("events?status=failed")] == [event]
    replay(new_tenant(), event).expect(404)
    replay(member(tenant), event).expect(403)

    shown = replay(tenant, event).expect(202)

    assert (shown["status"], shown["reason"], shown["decisions"]) == ("received", "", [])
    assert replay(tenant, event).expect(409)["code"] == "not_failed"
    assert reached(tenant) == {("email", "u1"): 1}
    assert replay(tenant, event).expect(409)["code"] == "not_failed"
    entry = AuditEntry.objects.get(action="replayed")
    assert (entry.kind, entry.subject) == ("event", event)


@pytest.mark.parametrize("failures", [[1], [4], [4, 0, 6]])
def test_a_replay_reaches_the_rest_of_a_topic_and_nobody_twice(tenant, receiver, failures):
    tenant.webhook(receiver)
    tenant.rule("email", "webhook")
    tenant.rule("in_app")
    event = tenant.event(to=["u8", NEWS])

    for batches in failures:
        fail_after(batches)
        assert tenant.get(f"events/{event}").json()["reason"] == "routing_error"
        replay(tenant, event).expect(202)

    expected = [(channel, key) for channel in ("email", "in_app") for key in EVERYONE]
    assert reached(tenant) == Counter([*expected, ("webhook", None)])
    shown = tenant.get(f"events/{event}").expect(200)
    assert (shown["status"], shown["reason"], len(shown["rules"])) == ("routed", "", 2)


def test_a_direct_send_to_a_topic_is_resumed(tenant):
    event = tenant.send("email", [NEWS])
    fail_after(2)
    assert len(reached(tenant)) == 3
    replay(tenant, event).expect(202)
    assert reached(tenant) == {("email", key): 1 for key in EVERYONE}


def test_a_rule_added_since_does_not_repeat_what_was_sent(tenant):
    tenant.rule("email")
    event = tenant.event(to=[NEWS])
    fail_after(2)
    tenant.rule("email")
    replay(tenant, event).expect(202)
    assert reached(tenant) == {("email", key): 1 for key in EVERYONE}


def test_a_failure_that_kept_no_decisions_is_resumed_too(tenant):
    """Version 0.2.0 replaced the rules' decisions with the failure."""
    tenant.rule("email")
    event = tenant.event(to=[NEWS])
    fail_after(2)
    Event.objects.update(decisions=Event.objects.get().decisions[:1])
    replay(tenant, event).expect(202)
    assert reached(tenant) == {("email", key): 1 for key in EVERYONE}


def test_a_replayed_event_joins_each_digest_once(tenant):
    tenant.rule({"channel": "email", "digest": {"window": 3600}})
    event = tenant.event(to=[NEWS])
    fail_after(2)
    replay(tenant, event).expect(202)
    work()
    assert DigestEntry.objects.count() == len(tenant.deliveries()) == 10


def test_an_event_that_is_erased_or_about_to_be_is_not_replayed(tenant):
    sensitive = tenant.send("email", ["u1"], sensitive=True)
    old = tenant.send("email", ["u2"])
    named = tenant.send("email", ["u3", "u4"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "MAX_PLAN_BYTES", 1)
        work()
    erase_sensitive_data()
    tenant.patch("", {"retention_days": 30}).expect(200)
    Event.objects.filter(pk=old).update(created_at=timezone.now() - timedelta(days=31))
    tenant.post("recipients/u3/erase").expect(200)

    for event in (sensitive, old, named):
        assert replay(tenant, event).expect(409)["code"] == "erased"

    assert len(tenant.list("events?status=failed")) == 3
