"""One tenant's load or fault is not another's."""

from cryptography.fernet import Fernet
from django.db import connection

from notifications.delivery import claim
from notifications.delivery.room import Room
from notifications.routing import audience, expander, plan, router
from tests.fixtures import work

ADA = {"email": "ada@example.com"}


def people(count):
    return [{"id": f"u{n}", "email": f"u{n}@example.com"} for n in range(count)]


def test_routing_goes_on_with_the_tenant_that_a_full_batch_did_not_reach(new_tenant, monkeypatch):
    monkeypatch.setattr(router, "MOST_PEOPLE", 5)
    busy, quiet = new_tenant(), new_tenant()
    for _ in range(4):
        busy.send("email", people(5))
    event, drain = quiet.send("email", [ADA]), router.Router()

    drain.turn(), drain.turn()

    assert quiet.get(f"events/{event}").json()["status"] == "routed"
    assert busy.list("events?status=received")


def test_expansions_take_turns_by_tenant_and_urgent_ones_go_first(new_tenant, monkeypatch):
    monkeypatch.setattr(audience, "SMALL_TOPIC", 1)
    busy, quiet = new_tenant(), new_tenant()
    for tenant in (busy, quiet):
        tenant.post("topics/all/recipients", {"recipients": people(3)}).expect(200)
        tenant.rule("email", to=[{"topic": "all"}])
    busy.events(5, priority="bulk")
    urgent, other, drain = busy.event(priority="urgent"), quiet.event(), expander.Expander()
    router.Router().turn()

    drain.turn(), drain.turn()

    assert {row["event"] for row in busy.deliveries() + quiet.deliveries()} == {urgent, other}


def test_a_tenant_whose_sends_hang_leaves_half_of_a_worker_free(new_tenant, monkeypatch):
    monkeypatch.setattr("notifications.delivery.room.MOST_HELD", 40)
    busy, quiet = new_tenant(), new_tenant()
    for tenant in (busy, quiet):
        tenant.config("webhook", max_in_flight=10_000)
        tenant.rule("webhook")
    busy.events(100)
    router.Router().turn()
    room = Room()

    taken = [
        row for _ in range(9) for turn in claim.claim("webhook", room).turns for row in turn.rows
    ]
    quiet.event()
    router.Router().turn()

    assert len(taken) == 20
    assert [len(turn.rows) for turn in claim.claim("webhook", room).turns] == [1]


def test_a_config_that_no_key_opens_holds_only_its_own_lane(new_tenant):
    broken, sound = new_tenant(), new_tenant()
    for tenant in (broken, sound):
        tenant.config("email", key=tenant.slug)
        tenant.send("email", [ADA])
    with connection.cursor() as cursor:
        token = Fernet(Fernet.generate_key()).encrypt(b"{}").decode()
        cursor.execute(
            "UPDATE channels_app_channelconfig SET settings = %s WHERE key = %s",
            [token, broken.slug],
        )

    work()

    assert sound.delivery()["status"] == "sent"
    assert "TIDINGS_ENCRYPTION_KEYS" in broken.delivery()["detail"]


def test_an_event_too_large_to_route_fails_alone_and_says_why(tenant, monkeypatch):
    monkeypatch.setattr(plan, "MOST_BYTES", 5000)
    large, small = tenant.send("email", people(10)), tenant.send("email", [ADA])

    work()

    assert [tenant.get(f"events/{e}").json()["reason"] for e in (large, small)] == ["too_large", ""]
