"""One tenant's load or errors do not affect another tenant."""

from itertools import count

from cryptography.fernet import Fernet
from django.db import connection

from notifications.delivery.lanes.rate_limit import SlidingWindow
from notifications.delivery.worker import claim, prepare
from notifications.delivery.worker.capacity import WorkerCapacity
from notifications.delivery.worker.loop import DeliveryWorker
from notifications.delivery.worker.record import record
from notifications.delivery.worker.results import Decision, Result
from notifications.routing import audience, expander, plan, router
from tests.fixtures import work
from tests.harness import wait_until

ADA = {"email": "ada@example.com"}


def people(many):
    return [{"id": f"u{n}", "email": f"u{n}@example.com"} for n in range(many)]


def test_routing_goes_on_with_the_tenant_that_a_full_batch_did_not_reach(new_tenant, monkeypatch):
    monkeypatch.setattr(router, "MAX_PEOPLE", 5)
    busy, quiet = new_tenant(), new_tenant()
    for _ in range(4):
        busy.send("email", people(5))
    event, drain = quiet.send("email", [ADA]), router.Router()

    drain.run_once(), drain.run_once()

    assert quiet.get(f"events/{event}").json()["status"] == "routed"
    assert busy.list("events?status=received")


def test_expansions_take_turns_by_tenant_and_urgent_ones_go_first(new_tenant, monkeypatch):
    monkeypatch.setattr(audience, "FIRST_CHUNK_SIZE", 0)
    busy, quiet = new_tenant(), new_tenant()
    for tenant in (busy, quiet):
        tenant.post("topics/all/recipients", {"recipients": people(3)}).expect(200)
        tenant.rule("email", to=[{"topic": "all"}])
    busy.events(5, priority="bulk")
    urgent, other, drain = busy.event(priority="urgent"), quiet.event(), expander.Expander()
    router.Router().run_once()

    drain.run_once(), drain.run_once()

    assert {row["event"] for row in busy.deliveries() + quiet.deliveries()} == {urgent, other}


def test_a_tenant_whose_sends_hang_leaves_half_of_a_worker_free(new_tenant, monkeypatch):
    monkeypatch.setattr("notifications.delivery.worker.capacity.MAX_CLAIMED_ROWS", 40)
    busy, quiet = new_tenant(), new_tenant()
    for tenant in (busy, quiet):
        tenant.config("webhook", max_in_flight=10_000)
        tenant.rule("webhook")
    busy.events(100)
    router.Router().run_once()
    capacity = WorkerCapacity()

    taken = [
        row
        for _ in range(9)
        for batch in claim.claim("webhook", capacity).lane_batches
        for row in batch.rows
    ]
    quiet.event()
    router.Router().run_once()

    assert len(taken) == 20
    assert [len(batch.rows) for batch in claim.claim("webhook", capacity).lane_batches] == [1]


def test_a_config_that_cannot_be_decrypted_holds_only_its_own_lane(new_tenant):
    broken, healthy = new_tenant(), new_tenant()
    for tenant in (broken, healthy):
        tenant.config("email", key=tenant.slug)
        tenant.send("email", [ADA])
    with connection.cursor() as cursor:
        token = Fernet(Fernet.generate_key()).encrypt(b"{}").decode()
        cursor.execute(
            "UPDATE channels_app_channelconfig SET settings = %s WHERE key = %s",
            [token, broken.slug],
        )

    work()

    assert healthy.delivery()["status"] == "sent"
    assert "TIDINGS_ENCRYPTION_KEYS" in broken.delivery()["detail"]


def test_an_event_too_large_to_route_fails_alone_and_says_why(tenant, monkeypatch):
    monkeypatch.setattr(plan, "MAX_PLAN_BYTES", 5000)
    large, small = tenant.send("email", people(10)), tenant.send("email", [ADA])

    work()

    assert [tenant.get(f"events/{e}").json()["reason"] for e in (large, small)] == ["too_large", ""]


def behind_a_shared_config(operator, new_tenant, monkeypatch, **limits):
    """A tenant with its own config, its event, and more sharing tenants than a claim takes."""
    monkeypatch.setattr(claim, "MAX_LANES", 2)
    own, *sharing = (new_tenant() for _ in range(4))
    config = {"key": "all", "channel": "email", "provider": "capture", **limits}
    granted = {"granted_to": [tenant.slug for tenant in sharing]}
    operator.post("shared/channel-configs", config | granted).expect(201)
    own.config("email")
    own.send("email", [ADA])
    work()
    event = own.send("email", [ADA])
    for tenant in sharing:
        tenant.send("email", [ADA])
    router.Router().run_once()
    return own, event, sharing


def test_tenants_that_wait_for_a_full_shared_config_do_not_fill_the_claims(
    operator, new_tenant, monkeypatch
):
    own, event, _ = behind_a_shared_config(operator, new_tenant, monkeypatch, max_in_flight=1)

    claims = [made for _ in range(3) for made in claim.claim_all_due("email", WorkerCapacity())]

    assert [batch.config.shared for made in claims for batch in made.lane_batches] == [True, False]
    assert own.delivery(event=event)["status"] == "sending"


def test_tenants_that_wait_for_a_shared_rate_limit_do_not_fill_the_claims(
    operator, new_tenant, monkeypatch
):
    limit = {"count": 1, "seconds": 3600}
    own, event, sharing = behind_a_shared_config(
        operator, new_tenant, monkeypatch, rate_limit=limit
    )
    # As with a high limit, whose window has opened a little by every next claim.
    monkeypatch.setattr(SlidingWindow, "wait", lambda _: 0)

    worker = DeliveryWorker("email")
    wait_until(lambda: worker.run_once() and own.delivery(event=event)["status"] == "sent", 20)
    wait_until(lambda: not worker.claimed or not worker.run_once())

    statuses = sorted(tenant.delivery()["status"] for tenant in sharing)
    assert statuses == ["pending", "pending", "sent"]


def test_tenants_that_share_one_slot_are_served_round_robin(operator, new_tenant):
    tenants = [new_tenant() for _ in range(3)]
    config = {"key": "all", "channel": "email", "provider": "capture", "max_in_flight": 1}
    granted = {"granted_to": [tenant.slug for tenant in tenants]}
    operator.post("shared/channel-configs", config | granted).expect(201)
    for tenant in tenants:
        tenant.send("email", people(3))
    router.Router().run_once()

    served = []
    for _ in range(9):
        (batch,) = claim.claim("email", WorkerCapacity()).lane_batches
        while_full = claim.claim("email", WorkerCapacity())
        assert (while_full.lane_batches, while_full.wait) == ([], None)
        record([Result(batch.rows[0], batch.lane.version, Decision("sent"), batch)])
        served.append(batch.lane.tenant_id)

    assert len(set(served[:3])) == 3
    assert served == served[:3] * 3


def test_a_lane_is_paused_after_two_slow_messages_but_not_after_one(tenant, monkeypatch):
    monkeypatch.setattr(prepare, "render_time", count(step=100).__next__)
    monkeypatch.setattr(prepare, "_slow_until", {})
    tenant.config("email")

    for _ in range(3):
        tenant.send("email", [ADA])
        work()

    assert [row["status"] for row in tenant.deliveries()] == ["sent", "sent", "pending"]
