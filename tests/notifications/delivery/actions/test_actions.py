"""What a cancel does to an event and its digests, and how replays and cancels are audited."""

import pytest

from notifications.delivery.actions import changes
from notifications.delivery.worker.capacity import WorkerCapacity
from notifications.delivery.worker.claim import claim
from notifications.models import Delivery, Event
from tenants.admin.display import url_of
from tenants.models import AuditEntry
from tests.admin.browsing import member_of
from tests.fixtures import work
from tests.harness import wait_until
from tests.notifications.routing.test_timing import (
    ADA,
    HOUR,
    digest_rule,
    route,
    subjects,
    time_passes,
)

LATER = "2999-01-01T00:00:00Z"


def cancel(tenant, event):
    """How many were stopped, how many were too late, and the event's status afterwards."""
    answer = tenant.post(f"events/{event}/cancel").expect(200)
    return answer["cancelled"], answer["too_late"], tenant.get(f"events/{event}").json()["status"]


def audit_trail():
    entries = AuditEntry.objects.filter(kind__in=["delivery", "event"]).order_by("pk")
    return list(entries.values_list("action", "kind", "subject", "fields"))


def test_an_event_is_cancelled_only_if_something_of_it_was_stopped(tenant):
    tenant.config("email")
    tenant.rule("email", {"channel": "email", "delay": HOUR}, event_type="twice")
    sent, unmatched = tenant.send("email", [ADA]), tenant.event()
    half = tenant.event("twice", to=[ADA])
    work()
    in_flight = tenant.send("email", [ADA])
    route()
    wait_until(lambda: claim("email", WorkerCapacity()).lane_batches)

    assert cancel(tenant, sent) == (0, 1, "routed")
    assert cancel(tenant, in_flight) == (0, 1, "routed")
    assert cancel(tenant, unmatched) == (0, 0, "unmatched")
    assert cancel(tenant, half) == (1, 1, "cancelled")
    assert cancel(tenant, tenant.event()) == (0, 0, "cancelled")


def by_event(tenant, event):
    return cancel(tenant, event)[0]


def by_body(tenant, event):
    return tenant.post("deliveries/cancel", {"event": event}).expect(200)["cancelled"]


def by_query(tenant, event):
    return tenant.post(f"deliveries/cancel?event={event}").expect(200)["cancelled"]


@pytest.mark.parametrize(("one", "other"), [(by_event, by_body), (by_query, by_event)])
def test_an_event_leaves_a_digest_once_however_it_is_cancelled(tenant, one, other):
    digest_rule(tenant, window=HOUR)
    opener, second, _ = tenant.events(3, to=[ADA])
    route()

    assert [cancel_by(tenant, opener) for cancel_by in (one, other, one)] == [1, 0, 0]
    assert other(tenant, second) == 1
    time_passes()

    assert subjects(tenant) == ["1:2,"]
    assert cancel(tenant, opener)[:2] == (0, 0)


@pytest.mark.parametrize(("one", "other"), [(by_event, by_body), (by_body, by_event)])
def test_a_digest_is_cancelled_with_its_last_event(tenant, one, other):
    digest_rule(tenant, window=HOUR)
    first, second = tenant.events(2, to=[ADA])
    route()

    assert (one(tenant, first), other(tenant, second)) == (1, 1)
    assert tenant.delivery()["status"] == "cancelled"


def test_a_digest_in_flight_is_retried_without_the_cancelled_event(tenant, settings):
    settings.TIDINGS_LEASE_SECONDS = 0.2
    digest_rule(tenant, window=HOUR)
    first, _ = tenant.events(2, to=[ADA])
    route()
    changes.make_due_now(Delivery.objects.all())
    wait_until(lambda: claim("email", WorkerCapacity()).lane_batches)

    assert cancel(tenant, first) == (0, 1, "routed")
    tenant.settle()

    assert subjects(tenant) == ["1:1,"]


def test_replays_and_cancels_are_audited_without_addresses(tenant):
    tenant.send("email", [ADA])
    (failed,) = tenant.settle()
    event = tenant.send("email", [ADA], send_at=LATER)

    tenant.post("deliveries/replay", {"dry_run": True}).expect(200)
    tenant.post(f"deliveries/{failed['id']}/replay").expect(202)
    tenant.post(f"deliveries/{failed['id']}/replay").expect(409)
    tenant.post("deliveries/cancel?recipient=ada", {"until": LATER}).expect(200)
    tenant.post("deliveries/replay").expect(200)
    cancel(tenant, event)

    assert audit_trail() == [
        ("replayed", "delivery", failed["id"], []),
        ("cancelled", "delivery", "by filter", ["recipient", "until"]),
        ("replayed", "delivery", "all", []),
        ("cancelled", "event", event, []),
    ]


def test_a_cancel_in_the_admin_is_audited_too(tenant):
    event = tenant.event()

    member_of("acme", "editor").save(url_of(Event, event, "cancel"))

    assert audit_trail() == [("cancelled", "event", event, [])]


@pytest.mark.parametrize("action", ["cancel", "replay"])
def test_a_null_or_empty_filter_is_refused_and_changes_nothing(tenant, action):
    tenant.send("sms", [{"phone": "+14155550123"}])
    tenant.settle()
    tenant.config("email")
    tenant.rule({"channel": "email", "delay": HOUR})
    tenant.event(to=[ADA])
    route()
    path = f"deliveries/{action}"

    for name in ("event", "recipient", "channel", "status", "reason", "config", "since", "until"):
        replies = [tenant.post(path, {name: value}) for value in (None, "", " ", [])]
        replies += [tenant.post(f"{path}?{name}{rest}") for rest in ("", "=", "=%20")]
        assert {reply.expect(400)["errors"][0]["field"] for reply in replies} == {name}
    tenant.post(path, body=b"null").expect(400)

    assert [row["status"] for row in tenant.deliveries()] == ["failed", "pending"]
    assert audit_trail() == []
