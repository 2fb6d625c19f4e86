"""The order in which a tenant's events are routed."""

import pytest

from notifications.intake import priority
from notifications.routing import router

SEARCH = " or ".join(["data.list contains -1"] * 20)


@pytest.fixture
def order_of(tenant, monkeypatch):
    monkeypatch.setattr(router, "MAX_EVENTS", 1)

    def order_of(events):
        """Route one at a time, and return the events' positions in the order of routing."""
        order, drain = [], router.Router()
        for _ in events:
            drain.run_once()
            waiting = {row["id"] for row in tenant.list("events?status=received")}
            order += [n for n, id in enumerate(events) if id not in waiting and n not in order]
        return order

    return order_of


def test_an_event_without_a_priority_is_routed_by_the_highest_of_its_rules(
    tenant, order_of, monkeypatch
):
    monkeypatch.setattr(priority, "SECONDS_PER_REQUEST", 1)
    tenant.rule("in_app", event_type="news*", priority="bulk")
    tenant.rule("in_app", event_type="news.daily")
    tenant.rule("in_app", event_type="code", priority="urgent")
    tenant.rule("in_app", event_type="vip", priority="urgent", condition="recipient.data.vip")
    tenant.rule("in_app", priority="urgent", condition="data.kind == 'code'")
    events = [
        tenant.event("news"),
        tenant.event("code", priority="bulk"),
        tenant.event("news.daily"),
        tenant.event("other"),
        tenant.event("vip"),
        tenant.event("news", data={"kind": "code"}),
        tenant.event("code"),
        tenant.event("news", priority="urgent"),
    ]

    assert order_of(events) == [5, 6, 7, 4, 2, 3, 0, 1]


def test_intake_gives_up_on_a_slow_condition(tenant, order_of, monkeypatch):
    monkeypatch.setattr(priority, "SECONDS_PER_REQUEST", 0.0001)
    tenant.rule("in_app", event_type="slow", priority="urgent", condition=SEARCH)
    slow = {"list": list(range(10_000))}
    events = [tenant.event(), tenant.event("slow", data=slow), tenant.event(priority="urgent")]

    # Evaluated to its end, the condition would be false, and the event would come last.
    assert order_of(events) == [2, 1, 0]
