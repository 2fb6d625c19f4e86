import pytest

from notifications.content.liquid import compiler
from notifications.routing import plan, slow_tenants
from tests.fixtures import work
from tests.tenants.helpers import member

ADA = {"id": "ada", "email": "ada@example.com"}


@pytest.fixture
def tenant(tenant):
    tenant.config("email")
    return tenant


def routed(tenant, type="thing.happened", **fields):
    event = tenant.event(type, **fields)
    work()
    return tenant.get(f"events/{event}").expect(200)


def addresses(event):
    return sorted(row["address"] for row in event["deliveries"])


@pytest.mark.parametrize(
    ("type", "source", "rules"),
    [
        ("order.shipped", "", ["all", "orders", "exact"]),
        ("order.item.added", "shop", ["all", "orders", "shop"]),
        ("orders", "", ["all"]),
        ("orderXshipped", "other", ["all"]),
        ("a?[b]", "", ["all", "odd"]),
        ("axb", "", ["all"]),
    ],
)
def test_every_rule_that_matches_type_and_source_applies(tenant, type, source, rules):
    tenant.rule("email", key="all")
    tenant.rule("email", key="orders", event_type="order.*")
    tenant.rule("email", key="exact", event_type="order.shipped")
    tenant.rule("email", key="shop", source="shop")
    tenant.rule("email", key="odd", event_type="a?[b]")

    event = routed(tenant, type, source=source, to=[ADA])

    assert (event["rules"], len(event["deliveries"])) == (rules, len(rules))


def test_a_changed_or_deleted_rule_applies_to_the_next_event(tenant):
    tenant.rule("email", key="r", event_type="a")
    assert routed(tenant, "b", to=[ADA])["status"] == "unmatched"
    tenant.patch("rules/r", {"event_type": "b"}).expect(200)
    assert routed(tenant, "b", to=[ADA])["status"] == "routed"

    tenant.delete("rules/r").expect(204)

    assert routed(tenant, "b", to=[ADA])["reason"] == "no_rule"
    assert tenant.get("rules/r").json()["active"] is False


@pytest.mark.parametrize(
    ("total", "reason"),
    [(150, ""), ("150", ""), (50, "condition_false"), ({"a": 1}, "condition_error")],
)
def test_a_condition_decides_only_its_own_rule(tenant, total, reason):
    tenant.rule("email", key="big", condition="data.total > 100")
    tenant.rule("email", key="all")

    event = routed(tenant, data={"total": total}, to=[ADA])

    assert event["decisions"][0]["reason"] == reason
    assert event["rules"] == (["all"] if reason else ["big", "all"])


def test_a_condition_that_mentions_the_recipient_is_evaluated_for_each(tenant):
    tenant.put("recipients/bo", {"email": "bo@example.com", "data": {"plan": "pro"}}).expect(201)
    tenant.rule("email", condition="recipient.data.plan == 'pro'")

    assert addresses(routed(tenant, to=[ADA, "bo"])) == ["bo@example.com"]


def test_a_person_named_twice_is_notified_once_and_an_excluded_one_not_at_all(tenant):
    tenant.rule("email")
    others = [{"email": "Ada@example.com"}, {"email": "x@example.com"}, {"email": "X@EXAMPLE.com"}]
    to = ["ada", ADA, *others, {"id": 7, "email": "seven@example.com"}]

    assert addresses(routed(tenant, to=to, exclude=["7"])) == ["ada@example.com", "x@example.com"]


def test_an_inline_recipient_applies_to_its_event_and_only_fills_blanks(tenant):
    tenant.put("recipients/ada", {"email": "stored@example.com"}).expect(201)
    tenant.rule("email")

    event = routed(tenant, to=[{**ADA, "name": "Ada"}])

    stored = tenant.get("recipients/ada").json()
    assert addresses(event) == ["ada@example.com"]
    assert (stored["email"], stored["name"]) == ("stored@example.com", "Ada")
    assert addresses(routed(tenant, to=["ada"])) == ["stored@example.com"]


def test_a_rule_takes_its_recipients_from_the_event(tenant):
    tenant.put("recipients/w1", {"email": "w1@example.com"}).expect(201)
    customer = {"email": "{{ data.customer.email }}", "phone": "{{ data.customer.phone }}"}
    tenant.rule("email", to=[customer, "{{ data.watchers }}", "{{ data.absent }}"])
    data = {"customer": {"email": "c@example.com", "phone": "none"}, "watchers": ["w1"]}

    event = routed(tenant, data=data, to=[ADA])

    assert addresses(event) == ["c@example.com", "w1@example.com"]
    assert "to[0]: phone" in event["decisions"][0]["detail"]
    assert "data.absent" in event["decisions"][0]["detail"]


def test_with_nobody_named_only_an_ingested_webhook_goes_to_the_members(tenant):
    member(tenant, "owner", "owner@example.com")
    tenant.rule("email")

    ingested = tenant.ingest(b"{}", "push").expect(202)["id"]
    posted = routed(tenant)

    assert (posted["status"], posted["reason"], posted["deliveries"]) == (
        "routed",
        "no_recipients",
        [],
    )
    assert addresses(tenant.get(f"events/{ingested}").json()) == ["owner@example.com"]


def test_someone_who_cannot_be_reached_is_skipped_with_the_reason_until_they_can(tenant):
    tenant.rule("email")
    event = routed(tenant, to=["ghost", {"id": "quiet"}])
    assert [(row["status"], row["reason"]) for row in event["deliveries"]] == [
        ("skipped", "unknown_recipient"),
        ("skipped", "no_address"),
    ]

    tenant.patch("recipients/quiet", {"email": "q@example.com"}).expect(200)
    tenant.post(f"deliveries/{event['deliveries'][1]['id']}/replay").expect(202)

    assert [(row["status"], row["address"]) for row in tenant.settle()][1] == (
        "sent",
        "q@example.com",
    )


def test_a_rule_sets_priority_and_ttl_for_events_that_do_not(tenant):
    tenant.rule("email", priority="urgent", ttl=60)

    (plain,) = routed(tenant, to=[ADA])["deliveries"]
    (bulk,) = routed(tenant, to=[ADA], priority="bulk")["deliveries"]

    assert (plain["priority"], bulk["priority"]) == ("urgent", "bulk")
    assert plain["expires_at"] > plain["created_at"]


def test_the_most_specific_config_wins_and_capture_yields_to_a_real_one(tenant, mail_server):
    tenant.smtp(mail_server, key="second", source="shop", rank=2)
    tenant.smtp(mail_server, key="shop", source="shop", rank=1)
    tenant.smtp(mail_server, key="shop-admin", source="shop", app="admin", rank=9)
    tenant.rule(
        "email", {"channel": "email", "app": "admin"}, {"channel": "email", "config": "second"}
    )

    def configs(source):
        return [
            row["config"][:5] if "email" in row["config"] else row["config"]
            for row in routed(tenant, source=source, to=[ADA])["deliveries"]
        ]

    assert configs("shop") == ["shop", "shop-admin", "second"]
    assert configs("blog") == ["email", "email", "second"]
    tenant.smtp(mail_server, key="any", rank=5)
    assert configs("blog") == ["any", "any", "second"]


def test_a_webhook_step_reaches_each_destination_once_whoever_the_recipients_are(tenant, receiver):
    for key, source in (("one", ""), ("two", "shop"), ("other", "blog")):
        tenant.webhook(receiver, key=key, source=source)
    tenant.rule("webhook")

    event = routed(tenant, source="shop", to=[ADA, "bo"])

    assert [row["config"] for row in event["deliveries"]] == ["one", "two"]


def test_an_error_in_one_event_fails_only_that_event(tenant, monkeypatch):
    tenant.rule("email")
    bad, good = tenant.event("bad", to=[ADA]), tenant.event("good", to=[ADA])
    expand = plan.Plan.build_rows
    monkeypatch.setattr(
        plan.Plan,
        "build_rows",
        lambda self, *a: 1 / 0 if self.event.row.type == "bad" else expand(self, *a),
    )

    work()

    assert [tenant.get(f"events/{event}").json()["status"] for event in (bad, good)] == [
        "failed",
        "routed",
    ]


@pytest.mark.parametrize(
    ("rule", "field"),
    [
        ({"steps": []}, "steps"),
        ({"steps": [{"template": "t"}]}, "steps[0].channel"),
        ({"steps": [{"channel": "email", "tmplate": "t"}]}, "steps[0].tmplate"),
        ({"steps": [{"channel": "email", "template": "nope"}]}, "steps[0].template"),
        ({"condition": "data.total >"}, "condition"),
        ({"condition": "total > 100"}, "condition"),
        ({"to": "{{ data.x"}, "to[0]"),
        ({"to": [{"emial": "{{ data.x }}"}]}, "to[0].emial"),
        ({"key": "other"}, "key"),
    ],
)
def test_a_bad_change_to_a_rule_is_named_and_not_kept(tenant, rule, field):
    before = tenant.rule("email", key="r")

    assert tenant.patch("rules/r", rule).expect(400)["errors"][0]["field"] == field
    assert tenant.get("rules/r").json() == before


def test_exclude_applies_to_one_off_addresses_too(tenant):
    tenant.rule("email")
    to = [ADA, {"email": ADA["email"]}, {"email": "X@example.com"}, {"email": "y@example.com"}]

    assert addresses(routed(tenant, to=to, exclude=["ada", "x@example.com"])) == ["y@example.com"]


def test_a_runaway_costs_no_more_for_a_condition_that_is_not_yet_compiled(
    tenant, settings, monkeypatch
):
    monkeypatch.setattr(slow_tenants, "_until", {})
    spin = "{% for i in (1..99999) %}{% assign a = (1..20000) | uniq %}{% endfor %}"
    tenant.rule("email", key="wild", to=[spin] * 3)
    tenant.rule("email", key="asks", condition="data.a == 1")
    tenant.rule("email", key="plain")
    settings.TIDINGS_MAX_RENDER_SECONDS = 0.05
    # As in a worker, which did not see the rule saved.
    compiler._compile.cache_clear()

    event = routed(tenant, to=[ADA])

    assert (event["status"], event["rules"]) == ("routed", ["wild", "plain"])
    assert "processor time for one event" in event["decisions"][1]["detail"]


@pytest.mark.parametrize("entry", [{"topic": "{{ data.code }}"}, "{{ data.person }}"])
def test_a_decision_does_not_quote_a_sensitive_event(tenant, entry):
    tenant.rule("email", event_type="otp", to=[entry])
    data = {"code": "493817", "person": {"id": "ada", "493817": 1}}

    plain, sensitive = (
        routed(tenant, "otp", data=data, sensitive=it)["decisions"][0]["detail"]
        for it in (False, True)
    )

    assert "493817" in plain
    assert "493817" not in sensitive and "could not be used" in sensitive
