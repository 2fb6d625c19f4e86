"""Lists, and the pages of events, deliveries and lanes."""

import html
import re

from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notifications.delivery.actions import bulk
from notifications.models import Delivery, Event, Lane
from tenants.admin.display import url_of
from tests.admin.browsing import an_operator, member_of
from tests.admin.sample_data import fill
from tests.fixtures import work

ADA = {"email": "ada@example.com"}
BIG = r'_event"\."data|_delivery"\."content|_attempt"\."request|_attachment"\."content"'


def list_queries(browser):
    found = {}
    for model in admin.site._registry:
        with CaptureQueriesContext(connection) as queries:
            assert browser.get(url_of(model)).status == 200
        found[model] = [query["sql"] for query in queries]
    return found


def test_lists_count_nothing_load_no_big_column_and_make_no_query_per_row(new_tenant):
    browser = an_operator()
    fill(new_tenant(), "one")
    few = list_queries(browser)
    fill(new_tenant(), "two")
    for model, queries in list_queries(browser).items():
        assert len(queries) == len(few[model]), model
        assert not re.search(r"COUNT\(|OFFSET|" + BIG, " ".join(queries))


def test_a_list_pages_by_cursor_and_finds_an_id(tenant):
    ids, browser = tenant.events(60), member_of("acme", "viewer")
    first = browser.get(url_of(Event, status__exact="received"))
    older = html.unescape(re.search(r'rel="next" href="([^"]+)"', first.source)[1])
    second = browser.get(url_of(Event) + older)
    assert [each for each in ids if each in first.source] == ids[10:]
    assert [each for each in ids if f"/{each}/" in second.source] == ids[:10]
    found = browser.get(url_of(Event, q=ids[3]))
    assert [each for each in ids if f"/{each}/" in found.source] == [ids[3]]
    for query in ({"q": "no id"}, {"before": "x"}, {"type": "\0"}):
        assert browser.get(url_of(Event, **query)).status in (200, 302)


def test_a_message_is_text_and_its_html_only_in_a_sandbox(tenant):
    tenant.config("email")
    script = '"><script>alert(1)</script>'
    event = tenant.send("email", [ADA], content=dict.fromkeys(("subject", "text", "html"), script))
    browser = member_of("acme", "viewer")
    page = browser.get(url_of(Delivery, tenant.settle()[0]["id"]))
    assert "<script>alert" not in page.source + browser.get(url_of(Event, event)).source
    assert script in html.unescape(re.search(r"<iframe sandbox [^\n]*", page.source)[0])


def test_a_failed_delivery_is_replayed(tenant):
    tenant.send("email", [ADA])
    url = url_of(Delivery, tenant.settle()[0]["id"])
    browser = member_of("acme", "editor")
    assert "no_channel_config" in browser.get(url).text
    tenant.config("email")
    browser.save(url.replace("change", "replay"))
    assert tenant.settle()[0]["status"] == "sent"
    assert "Attempt 1" in browser.get(url).text


def test_a_held_lane_shows_its_reason_and_its_deliveries_can_be_cancelled(tenant):
    tenant.config("email", key="mail")
    tenant.post("channel-configs/mail/pause").expect(200)
    events = [tenant.send("email", [ADA]) for _ in range(3)]
    work()
    browser, ids = member_of("acme", "editor"), [row["id"] for row in tenant.deliveries()]
    assert "The config mail is paused." in browser.get(url_of(Lane)).text
    browser.save(url_of(Delivery, ids[0], "cancel"))
    ticked = {"action": "cancel_selected", "_selected_action": ids[1]}
    browser.save(browser.post(url_of(Delivery), ticked).url)
    bulk.run_due()
    assert [row["status"] for row in tenant.deliveries()] == ["cancelled", "cancelled", "pending"]
    browser.save(url_of(Event, events[2], "cancel"))
    assert tenant.deliveries(status="pending") == []
