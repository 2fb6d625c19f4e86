"""An event with many deliveries is routed in several transactions."""

from collections import Counter

import pytest

from notifications.routing import plan, router
from notifications.routing.expander import Expander
from notifications.routing.router import Router
from tests.fixtures import work
from tests.notifications.privacy.stored import tables_holding

PEOPLE = [{"id": f"u{n}", "email": f"u{n}@example.com"} for n in range(6)]


@pytest.fixture
def tenant(tenant, monkeypatch):
    # Two people's deliveries.
    monkeypatch.setattr(plan, "MAX_CHUNK_BYTES", 4000)
    monkeypatch.setattr(router, "MAX_CHUNK_BYTES", 4000)
    tenant.config("email")
    tenant.rule("email", "in_app")
    return tenant


@pytest.mark.parametrize("to", [PEOPLE, [{"topic": "all"}]])
def test_each_transaction_writes_one_chunk_and_everyone_is_reached_once(tenant, to):
    tenant.post("topics/all/recipients", {"recipients": PEOPLE}).expect(200)
    tenant.rule("email", "in_app")
    event, counts = tenant.event(to=to), []

    for drain in [Router(), *[Expander()] * 5]:
        drain.run_once()
        counts.append(len(tenant.deliveries()))

    assert counts == [4, 8, 12, 16, 20, 24]
    assert set(Counter((row["recipient"], row["channel"]) for row in tenant.settle()).values()) == {
        2
    }
    assert not tenant.get(f"events/{event}").expect(200)["more_to_come"]


def test_a_batch_of_small_events_ends_at_a_chunk(tenant):
    tenant.events(5, to=PEOPLE[:1])

    Router().run_once()

    assert len(tenant.deliveries()) == 4


def test_a_cancel_stops_the_remaining_chunks(tenant):
    event = tenant.event(to=PEOPLE)
    Router().run_once()

    tenant.post(f"events/{event}/cancel").expect(200)
    work()

    assert [row["status"] for row in tenant.deliveries()] == ["cancelled"] * 4


def test_a_replay_reaches_the_remaining_chunks_and_nobody_twice(tenant):
    event = tenant.event(to=PEOPLE)
    Router().run_once()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan.Plan, "build_rows", lambda *_: 1 / 0)
        Expander().run_once()

    tenant.post(f"events/{event}/replay").expect(202)
    work()

    assert Counter(row["recipient"] for row in tenant.settle()) == {p["id"]: 2 for p in PEOPLE}


def test_someone_who_is_erased_before_their_chunk_gets_nothing(tenant):
    tenant.event(to=PEOPLE)
    Router().run_once()

    tenant.post("recipients/u5/erase").expect(200)

    assert tables_holding("u5@example.com") == set()
    work()
    assert {row["recipient"] for row in tenant.settle()} == {f"u{n}" for n in range(5)}
