"""Failover, the circuit breaker, bad credentials, pauses, rate limits and leases."""

from datetime import timedelta

from django.db.models import F

from notifications import tasks
from notifications.delivery.worker.capacity import WorkerCapacity
from notifications.delivery.worker.claim import claim
from notifications.models import Delivery, Lane
from tests.fakes.http import Answer
from tests.fakes.smtp import MailServer
from tests.fixtures import work, work_until
from tests.harness import free_port
from tests.tenants.helpers import member

ADA = {"email": "ada@example.com"}


def people(count):
    return [{"email": f"p{n}@example.com"} for n in range(count)]


def route():
    tasks.DRAIN_TASKS["route"]()


def test_a_config_that_is_down_opens_its_circuit_breaker_and_fails_over(tenant, mail_server):
    down = MailServer(port=free_port())
    tenant.smtp(down, key="first", retry={"initial_delay": 20})
    tenant.smtp(mail_server, key="second", rank=1)
    tenant.send("email", people(100))

    ended = tenant.settle()

    assert {(row["status"], row["config"]) for row in ended} == {("sent", "second")}
    assert len(mail_server.messages) == 100
    assert 10 <= sum(row["attempt_count"] - 1 for row in ended) < 30


def test_a_config_with_an_open_circuit_breaker_is_probed_and_used_again(tenant, mail_server):
    first = MailServer(port=free_port())
    tenant.smtp(first, key="first")
    tenant.smtp(mail_server, key="second", rank=1)
    tenant.send("email", people(20))
    tenant.settle()

    with first:
        work_until(lambda: tenant.send("email", [ADA]) and first.messages)
        tenant.settle()
        event = tenant.send("email", people(20))
        tenant.settle()

    assert {row["config"] for row in tenant.deliveries(event=event)} == {"first"}


def test_failover_stays_within_a_scope_and_spares_a_named_config(tenant, mail_server):
    down = MailServer(port=free_port())
    once = {"max_attempts": 1}
    tenant.smtp(down, key="shop", source="shop", retry=once)
    tenant.smtp(down, key="named", retry=once)
    tenant.smtp(mail_server, key="general", rank=1)
    tenant.send("email", [ADA], source="shop")
    tenant.send("email", [ADA], config="named")

    assert [row["status"] for row in tenant.settle()] == ["failed", "failed"]


def test_with_every_config_failing_a_delivery_backs_off_and_ends(tenant):
    for rank in range(2):
        tenant.smtp(
            MailServer(port=free_port()),
            key=f"c{rank}",
            rank=rank,
            retry={"initial_delay": 0.01, "max_attempts": 2},
        )
    tenant.send("email", [ADA])

    tenant.settle()

    assert [attempt["config"] for attempt in tenant.delivery()["attempts"]] == ["c0", "c1"] * 2


def test_bad_credentials_hold_the_lane_and_mail_the_owners_until_fixed(tenant, mailoutbox):
    member(tenant, "owner", "owner@example.com")
    mailoutbox.clear()
    with MailServer(login=("user", "right")) as server:
        wrong = server.settings(password="wrong")
        tenant.config("email", "smtp", wrong, key="mail", retry={"max_attempts": 1})
        tenant.send("email", people(30))
        work()
        tasks.sweep()
        tasks.sweep()
        assert {(row["status"], row["reason"]) for row in tenant.deliveries()} == {
            ("pending", "bad_config")
        }
        assert "535" in tenant.get("channel-configs/mail").json()["problem"]
        assert [(mail.to, "535" in mail.body) for mail in mailoutbox] == [
            (["owner@example.com"], True)
        ]

        fixed = tenant.patch("channel-configs/mail", {"settings": {"password": "right"}}).expect(
            200
        )
        work()

    assert (fixed["problem"], len(server.messages)) == ("", 30)


def test_what_a_provider_has_held_up_for_three_days_fails(tenant, receiver):
    tenant.webhook(receiver)
    receiver.script(Answer(429, headers={"Retry-After": "600"}))
    tenant.send("webhook")
    work()
    tasks.tidy()
    assert tenant.delivery()["status"] == "pending"

    Delivery.objects.update(due_at=F("due_at") - timedelta(days=3))
    tasks.tidy()
    assert tenant.delivery()["status"] == "pending", "an old row, but a new hold"
    Lane.objects.update(breaker_opened_at=F("breaker_opened_at") - timedelta(days=3))
    tasks.tidy()

    assert (tenant.delivery()["status"], tenant.delivery()["reason"]) == ("failed", "held_too_long")


def test_a_paused_config_holds_its_deliveries_and_their_ttl_still_runs(tenant, receiver):
    tenant.webhook(receiver, key="hook")
    tenant.post("channel-configs/hook/pause").expect(200)
    tenant.send("webhook")
    tenant.send("webhook", ttl=60, send_at="2020-01-01T00:00:00Z")
    work()
    tasks.sweep()
    assert [row["reason"] for row in tenant.deliveries()] == ["paused", "expired"]

    tenant.post("channel-configs/hook/resume").expect(200)

    assert [row["status"] for row in tenant.settle()] == ["sent", "failed"]


def test_deliveries_leave_a_deleted_config_for_the_next(tenant, mail_server):
    tenant.smtp(mail_server, key="old")
    tenant.post("channel-configs/old/pause").expect(200)
    tenant.send("email", [ADA])
    work()
    tenant.smtp(mail_server, key="new")

    tenant.delete("channel-configs/old").expect(204)

    assert [(row["status"], row["config"]) for row in tenant.settle()] == [("sent", "new")]


def test_a_rate_limit_is_a_moving_window(tenant, receiver):
    tenant.webhook(receiver, rate_limit={"count": 5, "seconds": 1})
    tenant.rule("webhook")
    tenant.events(11)

    tenant.settle()

    claimed = sorted(row["ended_at"] for row in tenant.deliveries())
    times = sorted(request.arrived_at for request in receiver.requests)
    assert len(claimed) == len(times) == 11
    assert times[10] - times[0] > 1.5 and min(times[n + 5] - times[n] for n in range(6)) > 0.5


def test_max_in_flight_counts_what_other_workers_hold(tenant, receiver):
    tenant.webhook(receiver, max_in_flight=3)
    tenant.rule("webhook")
    tenant.events(10)
    route()
    (batch,) = claim("webhook", WorkerCapacity()).lane_batches

    work()

    assert (len(batch.rows), receiver.requests) == (3, [])


def test_a_dead_workers_sends_are_taken_over_and_spend_an_attempt(tenant, receiver, settings):
    settings.TIDINGS_LEASE_SECONDS = 0.2
    tenant.webhook(receiver)
    tenant.send("webhook")
    route()
    claim("webhook", WorkerCapacity())

    tenant.settle()

    lost, sent = tenant.delivery()["attempts"]
    assert (lost["outcome"], sent["outcome"]) == ("outcome_unknown", "sent")
    assert Lane.objects.get().in_flight == 0


def test_beat_repairs_a_lane(tenant, receiver):
    tenant.webhook(receiver, max_in_flight=1)
    tenant.send("webhook")
    route()
    Lane.objects.update(due_at=None, in_flight=1)
    work()
    assert receiver.requests == []

    tasks.tidy()

    assert tenant.settle()[0]["status"] == "sent"


def test_cancel_stops_an_event_before_routing_in_the_queue_and_between_retries(
    tenant, receiver, settings
):
    settings.TIDINGS_LEASE_SECONDS = 0.2
    tenant.webhook(receiver)
    in_flight = tenant.send("webhook")
    route()
    claim("webhook", WorkerCapacity())
    queued = tenant.send("webhook")
    route()
    unrouted = tenant.send("webhook")

    answers = [tenant.post(f"events/{e}/cancel").expect(200) for e in (in_flight, queued, unrouted)]

    assert [(a["cancelled"], a["too_late"]) for a in answers] == [(0, 1), (1, 0), (0, 0)]
    assert [row["status"] for row in tenant.settle()] == ["cancelled"] * 2
    assert receiver.requests == []


def test_cancel_by_filter_stops_only_what_matches(tenant):
    for channel in ("email", "webhook"):
        tenant.send(channel, [ADA], send_at="2999-01-01T00:00:00Z")
    route()

    assert tenant.post("deliveries/cancel", {"dry_run": True}).expect(200)["cancelled"] == 2
    assert tenant.post("deliveries/cancel?channel=email").expect(200)["cancelled"] == 1
    assert [row["reason"] for row in tenant.deliveries()] == ["cancelled", "scheduled"]


def test_failover_does_not_loop_when_every_config_is_down_and_rate_limited(tenant):
    for rank in range(2):
        down = MailServer(port=free_port())
        # Two of the fourteen are reserved for urgent messages.
        tenant.smtp(down, rank=rank, max_in_flight=12, rate_limit={"count": 14, "seconds": 3600})
    tenant.send("email", people(30))

    work()

    assert sum(row["attempt_count"] for row in tenant.deliveries()) == 24


def test_a_fast_provider_never_has_more_than_max_in_flight(tenant, receiver):
    receiver.delay = 0.005
    tenant.webhook(receiver, max_in_flight=3)
    tenant.rule("webhook")
    tenant.events(150)

    tenant.settle()

    times = sorted(request.arrived_at for request in receiver.requests)
    assert len(times) == 150 and min(b - a for a, b in zip(times, times[3:], strict=False)) > 0.003
    assert Lane.objects.get().in_flight == 0


def test_prefetched_rows_do_not_wait_for_a_send_that_hangs(tenant, receiver):
    tenant.webhook(receiver, max_in_flight=2)
    tenant.rule("webhook")
    receiver.script(*[200] * 20, Answer(delay=2))
    tenant.events(80)

    tenant.settle()

    slow, *rest = receiver.requests[20:]
    assert len(rest) == 59 and rest[-1].arrived_at < slow.arrived_at + 2
    assert Lane.objects.get().in_flight == 0
