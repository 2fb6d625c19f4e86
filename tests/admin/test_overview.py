"""The dashboard, the search box and timelines."""

import html
import re
from urllib.parse import urlencode

import pytest

from notifications.models import Delivery, Event, Notification, Recipient
from tenants.admin import lists
from tenants.admin.display import url_of
from tests.admin.browsing import an_operator, member_of
from tests.admin.sample_data import CODE, fill
from tests.fakes.http import Answer
from tests.fixtures import work

ADA = {"id": "ada", "email": "Ada@example.com", "phone": "+14155552671"}


def find(query, **more):
    return f"/admin/find/?{urlencode({'q': query, **more})}"


def listed(page):
    assert page.status == 200
    return set(re.findall(r'name="_selected_action" value="([^"]+)"', page.source))


def older(page):
    found = re.search(r'href="([^"]+)">Older<', page.source)
    return found and html.unescape(found[1])


@pytest.fixture
def shop(tenant):
    tenant.config("email", key="mail")
    tenant.template("shipped", subject="Parcel {{ data.n }}", text="Hi", html="<p>On its way</p>")
    step = {"channel": "email", "template": "shipped"}
    tenant.rule(step, key="shipped", event_type="order.shipped")
    tenant.rule(step, key="large", event_type="order.*", condition="data.n > 100")
    tenant.rule(step, key="off", event_type="order.paid", active=False)
    return tenant


def test_the_dashboard_leads_a_new_install_step_by_step(new_tenant):
    browser = an_operator()
    assert "Next: create a tenant" in browser.get("/admin/").text
    tenant = new_tenant()
    assert "Next: add a channel config" in browser.get("/admin/").text
    tenant.config("email")
    tenant.rule("email")
    assert "Next: send an event" in browser.get("/admin/").text
    tenant.event()
    page = browser.get("/admin/")
    assert "Get started" not in page.text and "no worker is running" in page.text


def test_each_count_on_the_dashboard_links_to_as_many_rows(shop, receiver, new_tenant):
    shop.webhook(receiver, retry={"max_attempts": 1})
    receiver.script(Answer(500))
    shop.send("webhook")
    shop.send("email", [{"phone": ADA["phone"]}])
    shop.events(3, "order.shipped", to=[ADA])
    shop.settle()
    shop.post("channel-configs/mail/pause").expect(200)
    shop.events(2, "order.shipped", to=[ADA])
    work()
    fill(new_tenant("zebra"), "zebra")
    browser = member_of("acme", "editor")
    page = browser.get("/admin/")
    tiles = re.findall(r'href="([^"]+)">\s*<span>[^<]+</span><strong>(\d+)<', page.source)
    assert [count for _, count in tiles] == ["3", "1", "2"]
    cells = re.findall(r'<a class="t-link" href="([^"]+)">(\d+)<', page.source)
    assert len(cells) == 8
    for url, count in tiles + cells:
        assert len(listed(browser.get(html.unescape(url)))) == int(count), url
    assert "attempts exhausted" in page.text and "The config mail is paused." in page.text


def test_another_tenant_is_neither_counted_nor_found(tenant, new_tenant):
    fill(new_tenant("zebra"), "zebra")
    browser, operator = member_of("acme", "owner"), an_operator()
    for model in (Event, Delivery):
        assert operator.get(find(model.objects.first().pk)).status == 302
        assert browser.get(find(model.objects.first().pk)).status == 200
    for query in ("zebra", "zebra@example.com", "no-zebra@a.example"):
        assert "<td " in operator.get(find(query)).source
        assert "<td " not in browser.get(find(query)).source
    assert "<td " not in operator.get(find(CODE)).source
    assert "<canvas" in operator.get("/admin/").source
    assert "<canvas" not in browser.get("/admin/").source
    for url in ("/admin/?tenant=zebra", find("zebra", tenant="zebra")):
        assert browser.get(url).status == 404


def test_the_search_box_finds_people_messages_and_ids(shop):
    event = shop.event("order.shipped", to=[ADA], data={"n": 77})
    shop.settle()
    browser, timeline = member_of("acme", "viewer"), url_of(Event, event, "timeline")
    assert browser.get(find(f" {event} ")).url == timeline
    for query in ("ada", "ADA@example.com", "+1 (415) 555-2671"):
        assert url_of(Recipient, Recipient.objects.get().pk) in browser.get(find(query)).source
    theirs = url_of(Notification, Notification.objects.get().pk, "timeline")
    for query in ("parcel 77", "ada@example.com"):
        assert theirs in browser.get(find(query)).source
    assert "Parcel 77" in browser.get(theirs).text and timeline in browser.get(theirs).source
    page = browser.get(find('"><b>\0', before="x"))
    assert "None matches" in page.text and '"><b>' not in page.source


def test_a_timeline_shows_what_each_rule_and_attempt_did(shop):
    event = shop.event("order.shipped", to=[ADA], data={"n": 7})
    shop.settle()
    page = member_of("acme", "viewer").get(url_of(Event, event, "timeline"))
    expected = (
        "Received", "Rule shipped matched", "The condition does not hold.",
        "The rule is for the type order.paid.", "Attempt 1: sent", "Parcel 7", "<iframe sandbox",
    )  # fmt: skip
    places = [page.text.index(words) for words in expected]
    assert places == sorted(places)
    assert "<p>On its way" not in page.source


def test_a_recipients_timeline_shows_why_she_got_nothing(shop):
    shop.event("order.paid", to=[ADA], data={"n": 1})
    shop.event("unrelated", to=["bob"], exclude=["ada"])
    shop.post("suppressions", {"channel": "email", "address": ADA["email"]}).expect(201)
    shop.event("order.shipped", to=["ada", {"email": "bob@example.com"}], data={"n": 1})
    shop.settle()
    url = url_of(Recipient, Recipient.objects.get(key="ada").pk, "timeline")
    text = member_of("acme", "viewer").get(url).text
    for words in ("No rule matched", "The rule is not active.", "Skipped: suppressed"):
        assert words in text
    assert "unrelated" not in text and "bob@example.com" not in text


def test_timelines_page_through_everything_once(shop):
    shop.events(12, "order.shipped", to=[ADA])
    event = shop.send("email", [{"email": f"p{n}@example.com"} for n in range(25)])
    shop.settle()
    browser = member_of("acme", "viewer")
    for model, pk, count in ((Recipient, Recipient.objects.get().pk, 12), (Event, event, 25)):
        url = url_of(model, pk, "timeline")
        first = browser.get(url)
        second = browser.get(url + older(first))
        shown = re.findall(r"<h3>(.*?)</h3>", first.source + second.source)
        assert len(shown) == len(set(shown)) == count and not older(second)


def test_an_unindexed_filter_scans_one_range_at_a_time_and_misses_nothing(shop, monkeypatch):
    monkeypatch.setattr(lists, "SCAN_SIZES", (1, 2))
    for channel in ("in_app", "email", "email", "in_app", "email", "email", "email"):
        shop.send(channel, [ADA])
        shop.settle()
    browser, query, found = member_of("acme", "editor"), "?channel__exact=in_app", []
    while query:
        page = browser.get(url_of(Delivery) + query)
        found.append(len(listed(page)))
        query = older(page)
    assert found == [0, 1, 0, 1]


def test_no_page_of_a_sensitive_event_shows_a_decision_that_quotes_its_data(tenant):
    tenant.rule("email", event_type="otp", to=[{"topic": "{{ data.code }}"}])
    event = tenant.event("otp", data={"code": CODE}, sensitive=True)
    tenant.settle()
    browser = member_of("acme", "viewer")
    for name in ("change", "timeline"):
        page = browser.get(url_of(Event, event, name))
        assert page.status == 200 and CODE not in page.text
