"""A recipient's page and timeline list each event that could have reached her, with the reason."""

import html
import re

import pytest

from notifications.admin import recipient_events
from notifications.models import Event, Notification, Recipient, SkippedRecipient
from notifications.routing import audience, plan
from notifications.routing.router import Router
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.admin.sample_data import CODE
from tests.fixtures import work

EMAIL, PHONE = "Ada@example.com", "+14155552671"
ALL = {"topic": "all"}
FALSE = "The rule's condition does not hold for them."
# Each way to name her, as an entry of an event's `to` and of a rule's.
NAMES = {
    "id": ("ada", "{{ data.id }}"),
    "email": ({"email": EMAIL.upper()}, {"email": "{{ data.email }}"}),
    "phone": ({"phone": PHONE}, {"phone": PHONE}),
    "topic": (ALL, {"topic": "{{ data.topic }}"}),
}
DATA = {"id": "ada", "email": EMAIL, "topic": "all"}


@pytest.fixture
def tenant(tenant):
    tenant.config("email"), tenant.config("sms")
    people = [
        {"id": "bob", "email": "bob@example.com"},
        {"id": "ada", "email": EMAIL, "phone": PHONE},
    ]
    for person in people:
        tenant.post("topics/all/recipients", {"recipients": [person]}).expect(200)
    return tenant


@pytest.fixture
def browser(tenant):
    return member_of("acme", "viewer")


def words(source):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", source)).split())


def url(page="", key="ada"):
    return url_of(Recipient, Recipient.objects.get(key=key).pk, page)


def rows(browser, key="ada"):
    """The text of each row of the events on the recipient's page."""
    panel = re.search(
        "<h2>Latest events</h2>(.*?)</section>", browser.get(url("", key)).source, re.S
    )
    return [words(row) for row in re.findall("<tr><td.*?</tr>", panel[1], re.S)]


def timeline(browser):
    return words(browser.get(url("timeline")).source)


def assert_explained(browser, reason, count=1):
    assert [reason in row for row in rows(browser)] == [True] * count, rows(browser)
    assert timeline(browser).count(reason) == count


@pytest.mark.parametrize("condition", ["data.vip", "recipient.data.vip"])
def test_a_false_condition_is_the_reason_however_she_is_named(tenant, browser, condition):
    tenant.rule("email", event_type="listed", condition=condition)
    for name, (in_event, in_rule) in NAMES.items():
        tenant.rule("email", event_type=name, condition=condition, to=[in_rule])
        tenant.event("listed", to=[in_event])
        tenant.event(name, data=DATA)
    tenant.event("listed", to=["bob", {"email": f"mary.{EMAIL}"}])
    work()

    assert_explained(browser, FALSE, 2 * len(NAMES))
    assert f"Its condition is now: {condition}" in timeline(browser)


def test_no_rule_is_the_reason_however_she_is_named(tenant, browser):
    for entry, _ in NAMES.values():
        tenant.event(to=[entry])
    tenant.event(to=["bob"], exclude=["ada"])
    work()

    assert_explained(browser, "No rule matched", len(NAMES))
    assert "through the topic all" in rows(browser)[0]


@pytest.mark.parametrize(
    ("step", "fields", "reason"),
    [
        ("email", {"to": ["bob"]}, "The rule has its own `to`"),
        ("chat", {}, "The rule sends only to webhooks and chats."),
        ("email", {"condition": "data.n > 1"}, "could not be evaluated for them"),
    ],
)
def test_a_rule_that_is_not_for_her_says_why(tenant, browser, step, fields, reason):
    tenant.rule(step, key="r", **fields)
    tenant.event(to=["ada"], data={"n": "one"})
    work()

    assert_explained(browser, reason)
    assert "Rule r matched" not in timeline(browser)


def test_no_page_says_just_matched_of_a_rule_that_left_her_out(tenant, browser):
    tenant.rule("email", key="vip", condition="recipient.id == 'bob'")
    tenant.rule("email", key="bobs", to=["bob"])
    tenant.rule("sms", key="everyone")
    event = tenant.event(to=[ALL])
    tenant.settle()

    hers = url_of(Notification, Notification.objects.get(recipient="ada").pk, "timeline")
    for text in (timeline(browser), words(browser.get(hers).source)):
        assert re.findall(r"Rule (\w+) matched", text) == ["everyone"]
        assert "ada was left out of rule vip" in text and "Rule bobs is not for them" in text
    for page in ("change", "timeline"):
        text = words(browser.get(url_of(Event, event, page)).source)
        assert "vip matched for some" in text and "Left out: 1 (condition false)." in text
        assert "everyone matched for some" not in text


def test_one_off_mail_to_her_addresses_is_hers(tenant, browser):
    tenant.send("email", [{"email": EMAIL.upper()}, {"email": f"mary.{EMAIL}"}])
    tenant.send("sms", [{"phone": PHONE}])
    tenant.send("email", [{"phone": PHONE}])
    tenant.settle()
    tenant.patch("recipients/ada", {"email": "new@example.com"}).expect(200)

    no_address, sms, email = rows(browser)
    assert "The recipient has no email." in no_address
    assert f"sent sms to {PHONE}" in sms and "sent email to ADA@example.com" in email
    assert timeline(browser).count("Attempt 1: sent") == 2 and "mary." not in timeline(browser)

    tenant.patch("recipients/bob", {"email": EMAIL}).expect(200)
    assert len(rows(browser)) == 2


def test_another_recipients_message_is_shown_only_if_it_went_to_her_address(tenant, browser):
    tenant.rule("email", "in_app")
    tenant.event(to=[{"id": "bob", "email": EMAIL}])
    tenant.settle()

    (row,) = rows(browser)
    assert f"email to {EMAIL}, for bob" in row and "in_app" not in row


def test_each_event_of_a_digest_is_listed(tenant, browser):
    tenant.rule({"channel": "email", "digest": {"window": 600}})
    _, second = tenant.events(2, to=[ALL])
    _, withdrawn = tenant.events(2, to=[ALL], send_at="2999-01-01T00:00Z")
    work()
    for event in (second, withdrawn):
        tenant.post(f"events/{event}/cancel").expect(200)

    expected = ("cancelled", "It joins a digest", "cancelled", "It gathers further events")
    for row, text in zip(rows(browser), expected, strict=True):
        assert text in row and ("pending" in row) == (text != "cancelled")


def test_an_event_is_listed_while_it_waits_and_after_it_is_cancelled(tenant, browser):
    events = [tenant.event(to=[entry]) for entry, _ in NAMES.values()]
    tenant.event(to=["bob"])
    assert_explained(browser, "No worker has taken it yet.", len(NAMES))

    for event in events:
        tenant.post(f"events/{event}/cancel").expect(200)
    assert_explained(browser, "cancelled before routing reached them", len(NAMES))


@pytest.mark.parametrize("to", [[ALL], ["bob", "ada"]])
def test_a_large_event_that_has_not_reached_her_is_listed(tenant, browser, monkeypatch, to):
    monkeypatch.setattr(audience, "FIRST_CHUNK_SIZE", 1)
    monkeypatch.setattr(plan, "MAX_CHUNK_BYTES", 1)
    event = tenant.send("email", to)
    Router().run_once()
    assert_explained(browser, "Routing has not reached them yet.")

    tenant.post(f"events/{event}/cancel").expect(200)
    work()
    assert_explained(browser, "cancelled before routing reached them")
    assert "before routing" not in rows(browser, "bob")[0]


def test_a_failure_of_routing_is_the_reason_until_the_event_is_replayed(tenant, browser):
    tenant.rule("email")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "MAX_PLAN_BYTES", 1)
        event = tenant.event(to=["ada"])
        work()
    assert_explained(browser, "Routing failed before it reached them.")

    assert tenant.post(f"events/{event}/replay").status < 300
    tenant.settle()
    (row,) = rows(browser)
    assert "sent email" in row and "failed" not in row


def test_a_topics_events_from_before_she_joined_are_not_hers(tenant, browser):
    tenant.event(to=[ALL])
    work()
    tenant.post("topics/all/recipients", {"recipients": [{"id": "late"}]}).expect(200)

    assert (len(rows(browser)), rows(browser, "late")) == (1, [])


def test_pages_hold_every_event_once_in_whatever_order_they_were_routed(
    tenant, browser, monkeypatch
):
    monkeypatch.setattr(recipient_events, "EVENTS_PER_PAGE", 3)
    monkeypatch.setattr(recipient_events, "BATCH_SIZE", 2)
    tenant.rule("email", event_type="sent")
    events = [
        tenant.event(kind, to=[entry], priority=priority)
        for priority in ("bulk", "urgent")
        for kind in ("sent", "unmatched")
        for entry in ("ada", {"email": EMAIL}, ALL)
    ]
    work()

    shown, query = [], ""
    while query is not None:
        source = browser.get(url("timeline") + query).source
        shown += re.findall(r"<h2><a[^>]*/event/([\w-]+)/", source)
        older = re.search(r'href="([^"]+)">Older<', source)
        query = older and older[1]
    assert shown == events[::-1]


def test_another_tenants_events_are_not_hers(tenant, browser, new_tenant):
    other = new_tenant()
    other.config("email")
    other.send("email", [{"email": EMAIL}])
    other.event(to=["ada", {"email": EMAIL}, ALL])
    work()
    other.event(to=["ada"])

    assert rows(browser) == []


def test_the_search_page_says_why_a_one_off_got_nothing(tenant, browser):
    event = tenant.event(to=[{"email": "eve@example.com"}, {"email": "st.eve@example.com"}])
    work()

    page = browser.get("/admin/find/?q=EVE@example.com")
    assert url_of(Event, event, "timeline") in page.source
    assert page.text.count("No rule matched the event.") == 1


def test_a_rule_that_may_not_read_a_sensitive_event_records_none_of_its_data(tenant):
    tenant.rule("email", to=["{{ data.code }}"])
    tenant.rule("email", event_type="otp", condition="false", to=[{"topic": "{{ data.code }}"}])
    tenant.event("otp", data={"code": CODE}, sensitive=True, to=["ada"])
    work()

    assert [(str(row), row.reason) for row in SkippedRecipient.objects.all()] == [
        ("ada", "no_rule")
    ]
