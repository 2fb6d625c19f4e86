"""An audience gives the same result whatever its size, and everyone left out has a reason."""

from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from notifications.preview import chunks
from notifications.routing import audience, plan
from notifications.routing.router import Router
from tests.fixtures import work
from tests.properties import seeded

# One more than the first chunk holds.
SIZE = 201
ALL = {"topic": "all"}
PHONE, OTHER_PHONE = "+14155550100", "+14155550101"


def subscribe(tenant, numbers, topic="all"):
    people = [{"id": f"u{n}", "email": f"U{n}@example.com", "data": {"n": n}} for n in numbers]
    tenant.post(f"topics/{topic}/recipients", {"recipients": people}).expect(200)


def route(tenant, **fields):
    """The event once it is routed. It is scheduled, so that nothing needs to be sent."""
    event = tenant.event(send_at="2999-01-01T00:00Z", **fields)
    work()
    return tenant.get(f"events/{event}").expect(200)


def preview(tenant, **fields):
    event = {"type": "thing.happened", "send_at": "2999-01-01T00:00Z", **fields}
    return tenant.post("events/preview", event).expect(200)


def skipped(tenant, query=""):
    return [
        (row["recipient"] or row["email"] or row["phone"] or row["topic"], row["reason"])
        for row in tenant.list(f"skipped-recipients?{query}")[::-1]
    ]


def channels(tenant):
    return Counter(row["channel"] for row in tenant.deliveries())


@pytest.fixture
def tenant(tenant):
    for channel in ("email", "sms", "webhook", "chat"):
        tenant.config(channel)
    return tenant


def test_a_condition_that_holds_for_nobody_in_a_large_topic_runs_no_step(tenant):
    subscribe(tenant, range(SIZE))
    tenant.rule("email", "webhook", "chat", condition="recipient.data.n < 0")

    event = route(tenant, to=[ALL])

    assert (event["status"], event["deliveries"]) == ("unmatched", [])
    assert event["decisions"][0]["reason"] == "condition_false"
    assert Counter(reason for _, reason in skipped(tenant)) == {"condition_false": SIZE}


def test_webhook_and_chat_steps_run_once_if_the_condition_holds_only_in_a_later_chunk(tenant):
    subscribe(tenant, range(SIZE))
    last = tenant.list("topics/all/recipients")[0]["data"]["n"]
    tenant.rule("email", "webhook", "chat", condition=f"recipient.data.n == {last}")

    event = route(tenant, to=[ALL])

    assert (event["status"], event["decisions"][0]["reason"]) == ("routed", "")
    assert channels(tenant) == {"email": 1, "webhook": 1, "chat": 1}


def test_a_subscriber_who_is_also_listed_by_address_gets_one_mail(tenant):
    subscribe(tenant, range(SIZE))
    last = tenant.list("topics/all/recipients")[0]["email"].lower()
    tenant.rule("email")
    to = [{"email": last}, ALL]

    shown = preview(tenant, to=to)
    route(tenant, to=to)

    assert channels(tenant) == {"email": SIZE}
    assert skipped(tenant) == [(last, "duplicate")]
    assert (shown["delivery_count"], shown["skipped_count"]) == (SIZE, 1)
    assert shown["skipped_recipients"][0]["email"] == last


def test_a_preview_says_how_many_of_a_very_large_topic_it_did_not_check(tenant, monkeypatch):
    monkeypatch.setattr(audience, "FIRST_CHUNK_SIZE", 2)
    monkeypatch.setattr(audience, "CHUNK_SIZE", 3)
    monkeypatch.setattr(chunks, "MAX_PEOPLE", 3)
    subscribe(tenant, range(9))
    tenant.rule("email")

    shown = preview(tenant, to=[ALL])

    assert (shown["status"], shown["delivery_count"], shown["unchecked_count"]) == ("routed", 5, 4)


@pytest.mark.parametrize(
    ("to", "pending"),
    [
        ([{"email": "a@example.com"}, {"email": "A@example.com", "phone": PHONE}], [PHONE]),
        ([{"phone": PHONE}, {"email": "a@example.com", "phone": PHONE}], [PHONE]),
        (
            [{"email": "a@example.com", "phone": PHONE}, {"id": "a", "email": "a@example.com"}],
            [PHONE],
        ),
        (
            [{"email": "a@example.com", "phone": each} for each in (PHONE, OTHER_PHONE)],
            [PHONE, OTHER_PHONE],
        ),
    ],
)
def test_entries_that_share_an_address_reach_each_address_once(tenant, to, pending):
    tenant.rule("email", "sms")

    tenant.event(to=to)

    sent = [row["address"].lower() for row in tenant.settle() if row["status"] == "sent"]
    assert sorted(sent) == [*pending, "a@example.com"]


def test_each_person_who_is_left_out_can_be_found_with_the_reason(tenant, new_tenant):
    subscribe(tenant, range(4))
    tenant.put("recipients/u4", {"email": "u4@example.com", "data": {"n": "four"}}).expect(201)
    tenant.rule("email", key="r", condition="recipient.data.n > 0")
    to = [ALL, "u4", {"email": "u3@example.com"}, {"phone": PHONE}]

    event = route(tenant, to=to, exclude=["u1", "U2@example.com", PHONE])

    assert [row["recipient"] for row in event["deliveries"]] == ["u3"]
    assert dict(skipped(tenant, f"event={event['id']}")) == {
        "u0": "condition_false",
        "u1": "excluded",
        "u2": "excluded",
        "u4": "condition_error",
        "u3@example.com": "duplicate",
        PHONE: "excluded",
    }
    assert tenant.list("skipped-recipients?recipient=u0") == [
        {
            "event": event["id"], "rule": "r", "recipient": "u0", "email": None, "phone": None,
            "topic": None, "reason": "condition_false",
            "detail": "The rule's condition does not hold for them.",
        }
    ]  # fmt: skip
    assert skipped(tenant, "email=U3@Example.com") == [("u3@example.com", "duplicate")]
    assert skipped(tenant, "phone=%2B1 415 555 0100") == [(PHONE, "excluded")]
    assert skipped(new_tenant()) == []


def test_those_named_by_an_event_or_a_rule_that_sends_nothing_are_recorded_once(tenant):
    subscribe(tenant, range(SIZE))
    tenant.rule("email", condition="data.vip", to=["boss", {"email": "{{ data.email }}"}, ALL])
    tenant.rule("sms", condition="data.vip", to=["boss"])
    fields = {"to": [{"phone": PHONE}, "boss"], "data": {"email": "Eve@example.com"}}

    shown = preview(tenant, **fields)
    route(tenant, **fields)

    false = [(name, "condition_false") for name in ("boss", "eve@example.com", "all")]
    assert skipped(tenant) == [*false, (PHONE, "no_rule")]
    assert skipped(tenant, "topic=all") == false[2:]
    assert shown["skipped_count"] == 4


def test_nothing_is_recorded_of_someone_whom_another_rule_notifies(tenant):
    subscribe(tenant, range(SIZE))
    last = tenant.list("topics/all/recipients")[0]["id"]
    tenant.rule("email", to=[ALL])
    tenant.rule("sms", condition="data.vip", to=["u0", ALL])
    tenant.rule("webhook", condition="data.vip", to=["boss"])

    route(tenant, to=[last, ALL])

    assert (channels(tenant), skipped(tenant)) == ({"email": SIZE}, [])


@pytest.mark.parametrize("fields", [{"to": ["u0"], "exclude": ["u0"]}, {"to": [{"topic": "none"}]}])
def test_a_webhook_does_not_run_if_there_was_nobody_to_check_the_condition_for(tenant, fields):
    subscribe(tenant, [0])
    tenant.rule("email", "webhook", condition="recipient.data.n != 0")

    event = route(tenant, **fields)

    assert (event["reason"], event["deliveries"]) == ("no_recipients", [])


def test_a_one_off_is_no_duplicate_of_another_that_was_left_out(tenant):
    tenant.rule("email", condition="recipient.data.vip")
    ada = {"email": "ada@example.com"}

    route(tenant, to=[ada | {"phone": PHONE}, ada | {"data": {"vip": True}}])

    assert channels(tenant) == {"email": 1}


@pytest.mark.parametrize(
    ("to", "exclude"),
    [
        ([{"phone": "+1 415 555 0100"}], "+1 415 555 0100"),
        ([{"id": "u0", "email": "other@example.com"}], "u0@example.com"),
        (["u0", {"email": "u0@example.com", "phone": PHONE}], "u0"),
    ],
)
def test_exclude_leaves_out_the_person_however_they_are_named(tenant, to, exclude):
    subscribe(tenant, [0])
    tenant.rule("email", "sms")

    assert route(tenant, to=to, exclude=[exclude])["deliveries"] == []
    assert {reason for _, reason in skipped(tenant)} == {"excluded"}


@pytest.mark.parametrize("by", ["event", "status"])
def test_a_cancel_by_filter_also_stops_the_rest_of_a_topic(tenant, by):
    subscribe(tenant, range(SIZE))
    tenant.template("t", subject="Hi", text="Hi")
    event = tenant.send("email", [ALL], template="t")
    Router().run_once()
    assert tenant.delete("templates/t").expect(409)["code"] == "in_use"

    tenant.post("deliveries/cancel", {by: event if by == "event" else "pending"}).expect(200)
    work()

    assert Counter(row["status"] for row in tenant.deliveries()) == {"cancelled": SIZE - 1}


NUMBERS = st.integers(0, 8)
EMAILS = NUMBERS.map("u{}@example.com".format)
PHONES = st.sampled_from([PHONE, OTHER_PHONE])
ENTRIES = st.one_of(
    st.sampled_from([{"topic": "low"}, {"topic": "high"}]),
    NUMBERS.map("u{}".format),
    st.fixed_dictionaries({"email": EMAILS}, optional={"phone": PHONES}),
    st.fixed_dictionaries({"phone": PHONES}),
)
CONDITIONS = st.sampled_from(
    ["", "recipient.data.n < 0", "recipient.data.n == 7", "recipient.data.n > 2", "recipient.id"]
)
STEPS = st.lists(st.sampled_from(["email", "sms", "webhook"]), min_size=1, max_size=3)


def outcome(shown, deliveries, skips):
    """What a preview and a routed event have in common."""
    names = ("recipient", "channel", "address")
    return (
        [shown[name] for name in ("status", "reason", "decisions")],
        Counter(
            (*(row[name] for name in names), row["reason"] == "duplicate") for row in deliveries
        ),
        Counter((row["recipient"], row["email"], row["phone"], row["reason"]) for row in skips),
    )


def test_the_chunk_size_never_changes_the_outcome(tenant):
    subscribe(tenant, range(5), "low")
    subscribe(tenant, range(3, 8), "high")
    tenant.patch("recipients/u6", {"phone": PHONE}).expect(200)
    tenant.patch("recipients/u4", {"data": {"n": "four"}}).expect(200)
    tenant.rule("email", key="r")

    @settings(seeded, max_examples=25)
    @given(
        st.lists(ENTRIES, max_size=4),
        st.sampled_from([["low"], ["high"], ["low", "high"]]),
        st.lists(NUMBERS.map("u{}".format) | EMAILS, max_size=5),
        CONDITIONS,
        STEPS,
        st.tuples(st.integers(0, 3), st.integers(1, 3), st.sampled_from([1, 3000, 10**6])),
    )
    # Nobody is checked in the first chunk, and the condition holds for nobody in the others.
    @example([], ["low"], ["u0"], "recipient.data.n == 99", ["email", "webhook"], (1, 2, 10**6))
    # The one-off shares its email, but not its phone, with a subscriber in an earlier chunk.
    @example([{"email": "u0@example.com", "phone": PHONE}], ["low"], [], "", ["email"], (3, 3, 1))
    def check(listed, topics, exclude, condition, steps, sizes):
        rule = {"condition": condition, "steps": [{"channel": channel} for channel in steps]}
        tenant.patch("rules/r", rule).expect(200)
        fields = {"to": [*listed, *({"topic": key} for key in topics)], "exclude": exclude}
        whole = preview(tenant, **fields)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(audience, "FIRST_CHUNK_SIZE", sizes[0])
            patch.setattr(audience, "CHUNK_SIZE", sizes[1])
            patch.setattr(plan, "MAX_CHUNK_BYTES", sizes[2])
            chunked, event = preview(tenant, **fields), route(tenant, **fields)
        skips = tenant.list(f"skipped-recipients?event={event['id']}")

        expected = outcome(whole, whole["deliveries"], whole["skipped_recipients"])
        assert outcome(chunked, chunked["deliveries"], chunked["skipped_recipients"]) == expected
        assert outcome(event, event["deliveries"], skips) == expected

    check()
