import pytest

from notifications import tasks
from notifications.routing import audience, expander
from tests.fixtures import work


def people(first, last):
    return [
        {"id": f"u{n}", "email": f"u{n}@example.com", "data": {"n": n}} for n in range(first, last)
    ]


@pytest.fixture(params=["small", "large"])
def tenant(request, tenant, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(audience, "FIRST_CHUNK_SIZE", 0)
        monkeypatch.setattr(audience, "CHUNK_SIZE", 4)
    tenant.config("email")
    tenant.post("topics/a/recipients", {"recipients": people(0, 10)}).expect(200)
    tenant.post("topics/b/recipients", {"recipients": people(5, 15)}).expect(200)
    return tenant


def reached(tenant):
    work()
    return sorted(int(row["recipient"][1:]) for row in tenant.settle())


def test_overlapping_topics_reach_each_person_once_less_the_excluded(tenant):
    tenant.rule("email")

    tenant.event(to=["u3", {"topic": "a"}, {"topic": "b"}], exclude=["u7"])

    assert reached(tenant) == [n for n in range(15) if n != 7]


def test_a_rule_takes_its_topic_from_the_event_and_evaluates_its_condition_per_recipient(tenant):
    tenant.rule("email", to=[{"topic": "{{ data.list }}"}], condition="recipient.data.n > 11")

    event = tenant.event(data={"list": "b"})

    assert reached(tenant) == [12, 13, 14]
    assert tenant.get(f"events/{event}").json()["status"] == "routed"


def test_removed_and_deleted_recipients_leave_the_topic(tenant):
    assert tenant.delete("topics/a/recipients", {"recipients": ["u1", "u14"]}).expect(200) == {
        "removed": 1
    }
    tenant.delete("recipients/u2").expect(204)

    tenant.send("email", [{"topic": "a"}])

    assert reached(tenant) == [0, *range(3, 10)]
    assert tenant.get("topics/a").json()["size"] == len(tenant.list("topics/a/recipients")) == 8


def test_an_unknown_topic_is_named_and_another_tenants_is_unknown(tenant, new_tenant):
    other = new_tenant()
    event = other.send("email", [{"topic": "a"}])

    assert other.settle() == []
    shown = other.get(f"events/{event}").json()
    assert (
        shown["reason"] == "no_recipients"
        and "no topic called a" in shown["decisions"][0]["detail"]
    )


def test_a_topic_refuses_unknown_ids_and_stops_at_its_limit(tenant, settings):
    settings.TIDINGS_MAX_TOPIC_RECIPIENTS = 10
    unknown = tenant.post("topics/c/recipients", {"recipients": ["u1", "ghost"]}).expect(400)
    full = tenant.post("topics/a/recipients", {"recipients": people(20, 21)}).expect(400)

    assert (unknown["errors"][0]["field"], "at most 10" in full["detail"]) == (
        "recipients[1]",
        True,
    )
    tenant.get("recipients/u20").expect(404)
    tenant.delete("recipients/u0").expect(204)
    assert tenant.post("topics/a/recipients", {"recipients": people(20, 21)}).expect(200) == {
        "added": 1
    }


@pytest.mark.parametrize("tenant", ["large"], indirect=True)
def test_an_expansion_keeps_its_rule_takes_turns_and_stops_when_cancelled(tenant):
    tenant.rule("email", key="r")
    first, second = (tenant.event(to=[{"topic": topic}]) for topic in "ab")
    tasks.DRAIN_TASKS["route"]()
    tenant.delete("rules/r").expect(204)
    for _ in range(2):
        expander.Expander().run_once()
    assert [len(tenant.deliveries(event=event)) for event in (first, second)] == [4, 4]
    assert tenant.get(f"events/{first}").json()["more_to_come"]

    assert tenant.post(f"events/{first}/cancel").expect(200) == {"cancelled": 4, "too_late": 0}
    work()

    assert [row["status"] for row in tenant.deliveries(event=first)] == ["cancelled"] * 4
    assert [row["status"] for row in tenant.deliveries(event=second)] == ["sent"] * 10
    assert not tenant.get(f"events/{first}").json()["more_to_come"]
