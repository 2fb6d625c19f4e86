"""Digests whose events do not all go in one message."""

import pytest

from notifications import tasks
from notifications.delivery.actions import changes
from notifications.models import Delivery, Event
from tenants.admin.display import url_of
from tests.admin.browsing import member_of

ADA = {"id": "ada", "email": "ada@example.com"}
WINDOW = {"window": 3600}
LIST = "{{ digest.count }}:{% for e in events %}{{ e.data.n }},{% endfor %}"


def close_digests(tenant):
    tasks.DRAIN_TASKS["route"]()
    changes.make_due_now(Delivery.objects.all())
    return tenant.settle()


@pytest.mark.parametrize("throttle", [None, {"count": 1, "seconds": 3600}])
def test_a_webhook_digest_carries_every_event(tenant, receiver, throttle):
    tenant.webhook(receiver)
    tenant.rule({"channel": "webhook", "digest": WINDOW, "throttle": throttle})
    ids = tenant.events(130)

    first, second = close_digests(tenant)

    bodies = sorted((r.json()["data"] for r in receiver.requests), key=lambda data: -data["count"])
    assert [body["count"] for body in bodies] == [100, 30]
    assert [event["id"] for body in bodies for event in body["events"]] == ids
    assert [tenant.delivery(event=ids[n])["id"] for n in (0, -1)] == [first["id"], second["id"]]


def test_each_part_of_a_webhook_digest_is_retried_with_its_own_events(tenant, receiver):
    tenant.webhook(receiver)
    receiver.script(503, 503)
    tenant.rule({"channel": "webhook", "digest": WINDOW | {"max_events": 2}})
    tenant.events(5)

    assert [row["status"] for row in close_digests(tenant)] == ["sent"] * 3

    sent = {
        (r.headers["webhook-id"], tuple(e["data"]["n"] for e in r.json()["data"]["events"]))
        for r in receiver.requests
    }
    assert sorted(numbers for _, numbers in sent) == [(0, 1), (2, 3), (4,)]


def email_digest(tenant, subject, numbers, **digest):
    """Post an event for each number. One whose number is None has no data."""
    tenant.config("email")
    tenant.template("list", subject=subject)
    tenant.rule({"channel": "email", "template": "list", "digest": WINDOW | digest})
    ids = [tenant.event(data={} if n is None else {"n": n}, to=[ADA]) for n in numbers]
    close_digests(tenant)
    return ids


@pytest.mark.parametrize(
    ("subject", "numbers", "max_events", "sent"),
    [
        (LIST, [0, None, 2, 3, None], 100, "3:0,2,3,"),
        ("{{ data.n }} of " + LIST, [None, 1, 2], 100, "1 of 2:1,2,"),
        ("{% if digest.count > 1 %}" + LIST + "{% endif %}", [None, 1, 2], 100, "2:1,2,"),
        (LIST, [None, None, 2, None, 4, 5], 2, "3:2,4,"),
    ],
)
def test_an_event_that_lacks_a_variable_is_left_out(tenant, subject, numbers, max_events, sent):
    ids = email_digest(tenant, subject, numbers, max_events=max_events)

    assert tenant.delivery(status="sent")["content"]["subject"] == sent
    assert [tenant.delivery(event=event)["reason"] for event in ids] == [
        "missing_variable" if n is None else "" for n in numbers
    ]


def test_an_event_that_was_left_out_says_why_and_can_be_replayed(tenant):
    _, bad = email_digest(tenant, LIST, [0, None])

    timeline = member_of("acme", "viewer").get(url_of(Event, bad, "timeline")).text
    assert "It was left out of its digest. The variable e.data.n is missing." in timeline

    tenant.patch("templates/list", {"content": {"en": {"subject": "{{ digest.count }}"}}})
    tenant.post("deliveries/replay", {"event": bad, "current_template": True}).expect(200)
    tenant.settle()
    assert tenant.delivery(event=bad)["content"]["subject"] == "1"


def test_a_digest_stays_whole_if_no_event_can_be_rendered(tenant):
    email_digest(tenant, LIST, [None, None])

    assert tenant.delivery()["reason"] == "missing_variable"


@pytest.mark.parametrize("sources", [("billing", "blog"), ("blog", "billing")])
def test_a_digest_keeps_a_named_config_within_its_source(tenant, receiver, sources):
    tenant.webhook(receiver, key="narrow", source="billing")
    tenant.rule({"channel": "webhook", "config": "narrow", "digest": WINDOW})
    ids = {source: tenant.event(source=source) for source in sources}

    close_digests(tenant)

    sent = [event["id"] for r in receiver.requests for event in r.json()["data"]["events"]]
    assert sent == [ids["billing"]]
    assert tenant.delivery(event=ids["blog"])["reason"] == "config_out_of_scope"


def test_a_webhook_digest_counts_against_a_throttle_if_any_part_was_sent(tenant, receiver):
    tenant.webhook(receiver, retry={"max_attempts": 1}, max_in_flight=1)
    receiver.script(503)
    digest, throttle = WINDOW | {"max_events": 1}, {"count": 1, "seconds": 3600}
    tenant.rule({"channel": "webhook", "digest": digest, "throttle": throttle})
    tenant.events(2)
    assert [row["status"] for row in close_digests(tenant)] == ["failed", "sent"]

    later = tenant.event()
    close_digests(tenant)

    assert tenant.delivery(event=later)["reason"] == "throttled"
