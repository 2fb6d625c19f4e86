"""Scheduling, digests, throttles and escalation."""

from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from notifications import tasks
from notifications.delivery.actions import changes
from notifications.models import Delivery
from tests.fixtures import work, work_until

ADA = {"id": "ada", "email": "ada@example.com", "phone": "+14155552671"}
BO = {"id": "bo", "email": "bo@example.com"}
LIST = "{{ digest.count }}:{% for e in events %}{{ e.data.n }},{% endfor %}"
HOUR = 3600


def route():
    tasks.DRAIN_TASKS["route"]()


def time_passes():
    """Make every waiting delivery due now."""
    changes.make_due_now(Delivery.objects.all())
    work()


def digest_rule(tenant, **digest):
    tenant.config("email")
    tenant.template("list", subject=LIST)
    tenant.rule({"channel": "email", "template": "list", "digest": digest})


def subjects(tenant):
    rows = tenant.deliveries(status="sent")
    return [tenant.get(f"deliveries/{row['id']}").json()["content"]["subject"] for row in rows]


def test_send_at_and_delay_add_up_and_nothing_goes_early(tenant):
    tenant.config("email")
    tenant.rule("email", {"channel": "email", "delay": 600})
    at = datetime.now(UTC) + timedelta(days=2)
    tenant.event(to=[ADA], send_at=at.isoformat())

    work()

    waiting = [
        (row["reason"], datetime.fromisoformat(row["due_at"]) - at) for row in tenant.deliveries()
    ]
    assert waiting == [("scheduled", timedelta(0)), ("scheduled", timedelta(seconds=600))]


@pytest.mark.parametrize("key", ["{{ data.key }}", "data.key"])
def test_each_digest_key_gets_one_message_with_its_own_events(tenant, key):
    digest_rule(tenant, window=HOUR, key=key)
    events = [tenant.event(data={"n": n, "key": key}, to=[ADA]) for n, key in enumerate("ABAB")]
    work()
    assert [row["reason"] for row in tenant.deliveries()] == ["digesting"] * 2

    time_passes()

    assert subjects(tenant) == ["2:0,2,", "2:1,3,"]
    assert tenant.delivery(event=events[2])["id"] == tenant.delivery(event=events[0])["id"]


def test_events_delayed_to_one_instant_share_a_digest_but_not_with_an_earlier_one(tenant):
    digest_rule(tenant, window=HOUR)
    tenant.event(data={"n": 0}, to=[ADA], send_at="2999-01-01T00:00:00Z")
    at = (datetime.now(UTC) + timedelta(seconds=0.7)).isoformat()
    last = [tenant.event(data={"n": n}, to=[ADA], send_at=at) for n in (1, 2)][-1]

    work_until(lambda: tenant.deliveries(event=last))
    time_passes()

    assert subjects(tenant) == ["2:1,2,"]


def test_max_events_cuts_the_list_and_keeps_the_count(tenant):
    digest_rule(tenant, window=HOUR, max_events=2)
    tenant.events(5, to=[ADA])
    route()

    time_passes()

    assert subjects(tenant) == ["5:0,1,"]


@pytest.mark.parametrize(
    "at", ["Mondays at 9:00", "mon 09:00", {"weekday": "monday", "time": "09:00"}]
)
def test_a_digest_at_a_local_time_closes_in_the_recipients_zone(tenant, at):
    digest_rule(tenant, at=at)
    tenant.event(data={"n": 0}, to=[{**ADA, "timezone": "Asia/Riyadh"}])

    route()

    due = datetime.fromisoformat(tenant.delivery()["due_at"]).astimezone(ZoneInfo("Asia/Riyadh"))
    assert due.strftime("%A %H:%M") == "Monday 09:00"


def test_cancelling_an_event_takes_only_it_out_of_its_digest(tenant):
    digest_rule(tenant, window=HOUR)
    first, _ = tenant.events(2, to=[ADA])
    (alone,) = tenant.events(1, to=[BO])
    route()

    answers = [tenant.post(f"events/{event}/cancel").expect(200) for event in (first, alone)]
    tenant.event(data={"n": 9}, to=[BO])
    route()
    time_passes()

    assert answers == [{"cancelled": 1, "too_late": 0}] * 2
    assert subjects(tenant) == ["1:1,", "1:9,"]


def test_a_missing_digest_key_fails_that_event_by_name(tenant):
    digest_rule(tenant, window=HOUR, key="{{ data.project }}")
    tenant.event(to=[ADA])

    (failed,) = tenant.settle()

    assert failed["reason"] == "missing_variable" and "data.project" in failed["detail"]


def test_a_webhooks_digest_lists_its_events(tenant, receiver):
    tenant.webhook(receiver)
    tenant.rule({"channel": "webhook", "digest": {"window": HOUR}})
    ids = tenant.events(2)
    route()

    time_passes()

    (request,) = receiver.requests
    listed = [(event["id"], event["data"]) for event in request.json()["data"]["events"]]
    assert listed == [(ids[0], {"n": 0}), (ids[1], {"n": 1})]
    assert tenant.delivery()["content"]["body"].encode() == request.body


@settings(derandomize=True, deadline=None, max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(["A", "B", route, time_passes]), min_size=4, max_size=12))
def test_each_event_is_in_exactly_one_digest(new_tenant, moves):
    tenant, numbers, posted = new_tenant(), count(), {}
    digest_rule(tenant, window=HOUR, key="{{ data.key }}")
    for move in [*moves, route, time_passes]:
        if callable(move):
            move()
        else:
            posted[number := next(numbers)] = move
            tenant.event(data={"n": number, "key": move}, to=[ADA])

    digests = [[int(n) for n in line.split(":")[1].split(",")[:-1]] for line in subjects(tenant)]

    assert sorted(n for digest in digests for n in digest) == list(posted)
    assert all(len({posted[n] for n in digest}) == 1 for digest in digests)


def test_a_throttle_counts_each_recipient_and_not_their_retries(tenant, mail_server):
    tenant.smtp(mail_server)
    mail_server.script("DATA", "451 4.3.0 Try later")
    tenant.rule({"channel": "email", "throttle": {"count": 2, "seconds": HOUR}})
    tenant.events(3, to=[ADA])
    tenant.event(to=[BO])

    assert [row["reason"] for row in tenant.settle()] == ["", "", "throttled", ""]


def test_a_throttle_opens_again_as_its_window_moves(tenant):
    tenant.config("email")
    tenant.rule({"channel": "email", "throttle": {"count": 1, "seconds": 1}})

    work_until(lambda: tenant.event(to=[ADA]) and len(tenant.deliveries(status="sent")) == 2)

    first, second = (
        datetime.fromisoformat(row["ended_at"]) for row in tenant.deliveries(status="sent")
    )
    assert second - first > timedelta(seconds=0.8)


def test_an_escalation_stops_for_whoever_has_read(tenant):
    tenant.config("email")
    tenant.rule("in_app", {"channel": "email", "delay": 600, "unless": "read"})
    tenant.event(to=[ADA, BO])
    work()

    tenant.post("recipients/ada/inbox/read", {"all": True}).expect(200)
    time_passes()

    assert [row["reason"] for row in tenant.deliveries(channel="email")] == ["already_read", ""]


def test_a_digest_unless_read_lists_only_the_unread(tenant):
    tenant.config("email")
    tenant.template("list", subject=LIST)
    tenant.rule(
        "in_app",
        {"channel": "email", "template": "list", "digest": {"window": HOUR}, "unless": "read"},
    )
    tenant.events(3, to=[ADA])
    work()

    read = tenant.deliveries(channel="in_app")[0]["notification"]
    tenant.post("recipients/ada/inbox/read", {"ids": [read]}).expect(200)
    time_passes()

    assert subjects(tenant) == ["2:1,2,"]


@pytest.mark.parametrize("fallback", ["sms", "webhook"])
@pytest.mark.parametrize(
    ("last", "statuses"), [(None, ["sent", "skipped"]), ("554 5.6.0 No", ["failed", "sent"])]
)
def test_unless_sent_waits_for_the_earlier_step_to_end(
    tenant, mail_server, fallback, last, statuses
):
    tenant.smtp(mail_server, retry={"initial_delay": 0.3})
    tenant.config(fallback)
    mail_server.script("DATA", "451 4.3.0 Try later", last)
    tenant.rule("email", {"channel": fallback, "unless": "sent"})
    tenant.event(to=[ADA])

    tenant.settle()

    assert [
        tenant.delivery(channel=channel)["status"] for channel in ("email", fallback)
    ] == statuses
    assert (
        tenant.delivery(channel=fallback)["ended_at"] > tenant.delivery(channel="email")["ended_at"]
    )


def test_what_is_skipped_costs_none_of_the_rate_limit(tenant):
    tenant.config("email", rate_limit={"count": 1, "seconds": HOUR})
    tenant.post("suppressions", {"channel": "email", "address": ADA["email"]}).expect(201)
    for person in (ADA, ADA, BO, BO):
        tenant.send("email", [person])

    work()

    assert [row["reason"] for row in tenant.deliveries()] == [
        "suppressed",
        "suppressed",
        "",
        "rate_limited",
    ]


def test_a_replay_keeps_its_version_unless_asked_for_the_current_one(tenant):
    tenant.config("email")
    tenant.template("t", subject="{{ data.typo }}")
    tenant.send("email", [ADA], template="t")
    (delivery,) = tenant.settle()
    tenant.patch("templates/t", {"content": {"en": {"subject": "Mended"}}}).expect(200)

    tenant.post(f"deliveries/{delivery['id']}/replay").expect(202)
    assert tenant.settle()[0]["status"] == "failed"
    tenant.post("deliveries/replay", {"current_template": True}).expect(200)
    tenant.settle()

    assert subjects(tenant) == ["Mended"]


@pytest.mark.parametrize(
    ("steps", "field"),
    [
        ([{"channel": "email", "unless": "sent"}], "steps[0].unless"),
        ([{"channel": "sms"}, {"channel": "email", "unless": "read"}], "steps[1].unless"),
        (
            [{"channel": "sms"}, {"channel": "email", "fallback_after": 5}],
            "steps[1].fallback_after",
        ),
        ([{"channel": "email", "digest": {}}], "steps[0].digest"),
        ([{"channel": "email", "digest": {"at": "someday 09:00"}}], "steps[0].digest.at"),
        ([{"channel": "email", "digest": {"window": 1, "key": "{{ a"}}], "steps[0].digest.key"),
        ([{"channel": "email", "throttle": {"count": 1}}], "steps[0].throttle.seconds"),
    ],
)
def test_bad_timing_is_refused_by_field(tenant, steps, field):
    assert (
        tenant.post("rules", {"key": "r", "steps": steps}).expect(400)["errors"][0]["field"]
        == field
    )


def test_an_event_that_expires_in_a_digest_does_not_take_the_others_along(tenant):
    digest_rule(tenant, window=HOUR)
    tenant.event(data={"n": 0}, to=[ADA, BO], ttl=1, send_at="2020-01-01T00:00:00Z")
    tenant.event(data={"n": 1}, to=[ADA])
    route()
    tasks.sweep()

    time_passes()

    assert subjects(tenant) == ["1:1,"]
    assert tenant.delivery(recipient="bo")["reason"] == "expired"


def test_cancelling_deliveries_by_event_spares_the_rest_of_a_digest(tenant):
    digest_rule(tenant, window=HOUR)
    first, _ = tenant.events(2, to=[ADA])
    route()

    assert tenant.post("deliveries/cancel", {"event": first}).expect(200)["cancelled"] == 1
    time_passes()

    assert subjects(tenant) == ["1:1,"]


def test_a_delayed_push_goes_to_the_devices_that_there_are_when_it_is_due(tenant):
    tenant.config("push")
    tenant.put("recipients/u", {}).expect(201)
    tenant.post("recipients/u/devices", {"token": "old"}).expect(201)
    tenant.rule({"channel": "push", "delay": HOUR})
    tenant.event(to=["u"])
    route()
    tenant.delete("recipients/u/devices/old").expect(204)
    for token in ("new", "tablet"):
        tenant.post("recipients/u/devices", {"token": token}).expect(201)

    time_passes()

    assert [(row["address"], row["status"]) for row in tenant.settle()] == [
        ("new", "sent"),
        ("tablet", "sent"),
    ]
