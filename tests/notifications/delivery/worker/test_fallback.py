"""A step with `unless: sent` replaces an earlier one that is unable to send."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db.models import F

from notifications import tasks
from notifications.delivery.worker.capacity import WorkerCapacity
from notifications.delivery.worker.claim import claim
from notifications.delivery.worker.record import record
from notifications.delivery.worker.results import Decision, Result
from notifications.delivery.worker.waiting import waiting_since
from notifications.models import Attempt, Delivery, DigestEntry, Event, Lane
from tests.fixtures import work

ADA = {"id": "ada", "email": "ada@example.com", "phone": "+14155552671"}
EMAIL = {"channel": "email", "unless": "sent"}
WAITING = ("pending", "waiting_for_earlier")
FELL_BACK = ("cancelled", "fell_back")
PAUSED = ("pending", "paused")
SENT = ("sent", "")


@pytest.fixture(autouse=True)
def workers_do_not_idle(monkeypatch):
    """So that `work` returns while a fallback waits."""
    monkeypatch.setattr("notifications.delivery.worker.loop.MAX_IDLE_SECONDS", 0.05)


def after(seconds):
    """Move every stored time back, as if that long had passed, and work."""
    times = {
        Event: ["created_at"],
        Delivery: ["created_at", "due_at", "expires_at", "ended_at"],
        DigestEntry: ["joins_at", "expires_at"],
        Attempt: ["started_at"],
        Lane: ["due_at"],
    }
    tasks.DRAIN_TASKS["route"]()
    for model, names in times.items():
        model.objects.update(**{name: F(name) - timedelta(seconds=seconds) for name in names})
    for row in Delivery.objects.filter(reason="waiting_for_earlier"):
        since = waiting_since(row.reason, row.detail)
        earlier = since - timedelta(seconds=seconds)
        row.detail = row.detail.replace(since.isoformat(), earlier.isoformat())
        row.save(update_fields=["detail"])
    work()


def states(tenant, **filters):
    return [(row["status"], row["reason"]) for row in tenant.deliveries(**filters)]


def paused(tenant, channel):
    tenant.config(channel, key=channel)
    tenant.post(f"channel-configs/{channel}/pause").expect(200)


@pytest.mark.parametrize(
    ("ttl", "fallback_after", "seconds"),
    [(200, None, 100), (3600, None, 300), (None, None, 300), (600, 450, 450), (200, 450, 100)],
)
def test_a_fallback_replaces_a_step_in_a_held_lane(tenant, ttl, fallback_after, seconds):
    paused(tenant, "sms")
    tenant.config("email")
    tenant.rule("sms", EMAIL | {"fallback_after": fallback_after}, ttl=ttl)
    tenant.event(to=[ADA])

    after(seconds - 20)
    assert states(tenant) == [PAUSED, WAITING]
    after(20)
    tenant.post("channel-configs/sms/resume").expect(200)
    work()

    assert states(tenant) == [FELL_BACK, SENT]


def test_a_fallback_replaces_a_step_whose_provider_keeps_failing(tenant, mail_server):
    tenant.smtp(mail_server, retry={"initial_delay": 200})
    mail_server.script("DATA", *["451 4.3.0 Try later"] * 9)
    tenant.config("sms")
    tenant.rule("email", {"channel": "sms", "unless": "sent"}, ttl=600)
    tenant.event(to=[ADA])
    work()

    after(300)
    after(2)

    assert states(tenant) == [FELL_BACK, SENT]
    assert "Try later" in tenant.delivery(channel="email")["detail"]


@pytest.mark.parametrize(
    ("outcome", "ends"),
    [
        (Decision("sent"), [SENT, ("skipped", "already_sent")]),
        (Decision("pending", "temporary"), [FELL_BACK, SENT]),
    ],
)
def test_a_fallback_waits_for_a_send_in_flight_which_is_not_retried(tenant, outcome, ends):
    tenant.config("sms")
    tenant.config("email")
    tenant.rule("sms", EMAIL)
    tenant.event(to=[ADA])
    tasks.DRAIN_TASKS["route"]()
    (batch,) = claim("sms", WorkerCapacity()).lane_batches

    after(300)
    assert states(tenant, channel="email") == [WAITING]
    record([Result(batch.rows[0], batch.lane.version, outcome, batch)])
    after(2)

    assert states(tenant) == ends


@pytest.mark.parametrize("obstacle", ["paused", "no_channel_config", "missing_variable"])
def test_a_fallback_that_cannot_go_stops_nothing(tenant, obstacle):
    paused(tenant, "sms")
    if obstacle == "paused":
        paused(tenant, "email")
    elif obstacle == "missing_variable":
        tenant.config("email")
    tenant.template("t", subject="{{ data.typo }}")
    tenant.rule("sms", EMAIL | {"template": "t"})
    tenant.event(to=[ADA])

    after(300)

    assert [reason for _, reason in states(tenant)] == ["paused", obstacle]


def test_a_delay_does_not_count_as_being_unable_to_send(tenant):
    paused(tenant, "sms")
    tenant.config("email")
    tenant.rule({"channel": "sms", "delay": 1000}, EMAIL)
    tenant.event(to=[ADA])

    after(1200)
    assert states(tenant) == [PAUSED, WAITING]
    after(100)

    assert states(tenant) == [FELL_BACK, SENT]


@pytest.mark.parametrize("wait", [{"delay": 1000}, {"digest": {"window": 1000}}])
@pytest.mark.parametrize("digest", [None, {"window": 10}])
def test_the_ttl_of_a_fallback_starts_when_the_earlier_step_is_due(tenant, wait, digest):
    paused(tenant, "sms")
    tenant.config("email")
    tenant.rule({"channel": "sms", **wait}, EMAIL | {"digest": digest}, ttl=200)
    tenant.event(to=[ADA])
    after(10)

    after(1070)
    tasks.sweep()
    assert states(tenant, channel="email") == [WAITING]
    after(30)

    assert states(tenant) == [FELL_BACK, SENT]


def test_a_fallback_expires_when_the_earlier_step_would(tenant):
    paused(tenant, "sms")
    tenant.config("email")
    tenant.rule({"channel": "sms", "delay": 1000}, EMAIL, ttl=200)
    tenant.event(to=[ADA])
    work()

    after(1201)

    assert states(tenant, channel="email") == [("failed", "expired")]


def test_waiting_for_a_throttle_counts_against_a_digest(tenant, mail_server):
    tenant.smtp(mail_server, retry={"initial_delay": 9000, "max_delay": 9000})
    mail_server.script("DATA", "451 4.3.0 Try later")
    tenant.config("sms")
    digest = {"channel": "email", "digest": {"window": 1}, "throttle": {"count": 1, "seconds": 900}}
    tenant.rule(digest, {"channel": "sms", "unless": "sent", "fallback_after": 60})
    retrying = tenant.event(to=[ADA])
    after(1)
    tenant.post("deliveries/cancel", {"event": retrying, "channel": "sms"}).expect(200)
    throttled = tenant.event(to=[ADA])
    after(1)

    after(40)
    assert states(tenant, event=throttled) == [WAITING, WAITING]
    after(40)

    assert states(tenant, event=throttled) == [FELL_BACK, SENT]


@pytest.mark.parametrize(
    ("ttl", "ends"),
    [(None, [("pending", "quiet_hours"), WAITING]), (600, [FELL_BACK, ("delivered", "")])],
)
def test_quiet_hours_count_only_if_they_outlast_the_ttl(tenant, ttl, ends):
    start, end = (f"{datetime.now(UTC) + timedelta(hours=hours):%H:%M}" for hours in (-2, 2))
    person = {"phone": ADA["phone"], "quiet_hours": {"start": start, "end": end}}
    tenant.put("recipients/ada", person).expect(201)
    tenant.config("sms")
    tenant.rule("sms", {"channel": "in_app", "unless": "sent"}, ttl=ttl)
    tenant.event(to=["ada"])
    work()

    after(400)

    assert states(tenant) == ends


def test_each_fallback_in_a_chain_gets_its_own_time(tenant):
    paused(tenant, "whatsapp")
    paused(tenant, "sms")
    tenant.config("email")
    tenant.rule("whatsapp", {"channel": "sms", "unless": "sent", "fallback_after": 100}, EMAIL)
    tenant.event(to=[ADA])

    after(380)
    assert states(tenant) == [PAUSED, PAUSED, WAITING]
    after(20)

    assert states(tenant) == [FELL_BACK, FELL_BACK, SENT]


def test_a_fallback_takes_only_its_own_event_out_of_a_digest(tenant):
    paused(tenant, "sms")
    tenant.config("email")
    tenant.rule({"channel": "sms", "digest": {"window": 1000}}, EMAIL)
    with_email = tenant.event(to=[ADA])
    without = tenant.event(to=[ADA])
    after(1200)
    tenant.post("deliveries/cancel", {"event": without, "channel": "email"}).expect(200)
    assert states(tenant, event=with_email, channel="email") == [WAITING]

    after(100)
    tenant.post("channel-configs/sms/resume").expect(200)
    work()

    assert sorted(states(tenant, event=with_email)) == [FELL_BACK, SENT]
    assert states(tenant, event=without, channel="sms") == [SENT]


def test_a_fallback_that_is_a_digest_stops_the_earlier_step_of_each_event(tenant):
    paused(tenant, "sms")
    tenant.config("email")
    tenant.rule("sms", EMAIL | {"digest": {"window": 60}})
    tenant.events(2, to=[ADA])

    after(300)

    assert sorted(states(tenant)) == [FELL_BACK, FELL_BACK, SENT]


@pytest.mark.parametrize(("first", "second"), [("sms", "chat"), ("chat", "sms")])
def test_a_fallback_does_not_stop_a_message_to_someone_else(tenant, first, second):
    paused(tenant, first)
    tenant.config(second)
    tenant.rule(first, {"channel": second, "unless": "sent", "fallback_after": 10})
    tenant.event(to=[ADA])

    after(11)

    assert states(tenant, channel=second) == [SENT]
    assert states(tenant, channel=first) == [PAUSED]
