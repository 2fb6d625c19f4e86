"""The page of an upload that sends a template: what has become of its messages."""

import html
import re

import pytest

from notifications.delivery.actions import changes
from notifications.models import Delivery, Event, Upload
from notifications.routing import plan
from notifications.uploads import processing
from notifications.uploads.worker import UploadWorker
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.admin.test_overview import listed
from tests.fixtures import work
from tests.notifications.uploads import steps

SEND = {"kind": "send", "channel": "email", "template": "hello"}


@pytest.fixture
def editor(tenant):
    tenant.template("hello", subject="Hello", text="Hello")
    return member_of("acme", "editor")


def shown(browser, upload):
    """The status, which must be the same in the list, and each count of messages with its URL."""
    page = browser.get(url_of(Upload, upload["id"]))
    badge = r"t-badge[^>]*>([^<]+)"
    (status,) = re.findall(badge, page.source)
    assert re.findall(badge, browser.get(url_of(Upload)).source)[0] == status
    found = re.findall(r'<dt>(\w+)</dt><dd><a [^>]*href="([^"]+upload=[^"]+)">(\d+)<', page.source)
    counts = {name: int(count) for name, _, count in found if count != "0"}
    return status, counts, {name: html.unescape(url) for name, url, _ in found}


def test_each_count_links_to_as_many_deliveries_of_this_file(tenant, editor, mail_server):
    tenant.smtp(mail_server, key="mail")
    steps.run(tenant, "email\nanother@example.com\n", **SEND)
    tenant.settle()
    tenant.post("suppressions", {"channel": "email", "address": "u0@example.com"}).expect(201)
    mail_server.refuse["u1@example.com"] = "550 5.1.1 No such user"
    tenant.patch("", {"daily_caps": {"email": 4}}).expect(200)
    upload = steps.run(tenant, steps.people(8), **SEND)
    work()

    status, counts, urls = shown(editor, upload)

    assert (status, counts) == ("sending", {"Sent": 3, "Failed": 1, "Skipped": 1, "Waiting": 3})
    assert {name: len(listed(editor.get(url))) for name, url in urls.items()} == counts
    assert len(tenant.deliveries(upload=upload["id"])) == 8
    tenant.post("deliveries/cancel", {"upload": upload["id"]}).expect(200)
    status, counts, urls = shown(editor, upload)
    assert (status, counts["Cancelled"]) == ("partly sent", 3)
    assert len(listed(editor.get(urls["Cancelled"]))) == 3


def test_a_send_waits_until_its_messages_have_left(tenant, editor, monkeypatch):
    monkeypatch.setattr(processing, "BATCH_SIZE", 2)
    tenant.config("email", key="mail")
    tenant.post("channel-configs/mail/pause").expect(200)
    upload = steps.start(tenant, steps.check(tenant, steps.people(3), **SEND)).expect(202)
    url = url_of(Upload, upload["id"])
    UploadWorker().run_once()
    assert shown(editor, upload)[:2] == ("running", {"Waiting": 3})
    UploadWorker().run_once()
    assert shown(editor, upload)[:2] == ("waiting", {"Waiting": 3})
    assert "no delivery yet (3)" in editor.get(url).text
    work()
    assert shown(editor, upload)[:2] == ("waiting", {"Waiting": 3})
    text = editor.get(url).text
    assert "0 of 3 sent" in text and "The config mail is paused." in text and ">Cancel<" in text
    assert "Refresh" in editor.client.get(url)

    tenant.post("channel-configs/mail/resume").expect(200)
    tenant.settle()

    assert shown(editor, upload)[:2] == ("done", {"Sent": 3})
    assert ">Cancel<" not in editor.get(url).text and "Refresh" not in editor.client.get(url)
    # From a page that was opened earlier.
    page = editor.get(editor.save(url_of(Upload, upload["id"], "cancel")))
    assert "Nothing was left to cancel." in page.text
    assert shown(editor, upload)[:2] == ("done", {"Sent": 3})


def test_a_send_whose_messages_all_failed_says_so(tenant, editor):
    upload = steps.run(tenant, steps.people(2), **SEND)
    tenant.settle()
    assert shown(editor, upload)[:2] == ("nothing sent", {"Failed": 2})


def test_rows_that_could_not_be_routed_count_as_failed(tenant, editor, monkeypatch):
    monkeypatch.setattr(plan, "MAX_PLAN_BYTES", 1)
    tenant.send("email", [{"email": "another@example.com"}])
    upload = steps.run(tenant, steps.people(2), **SEND)
    work()
    assert not Delivery.objects.exists()
    assert shown(editor, upload)[:2] == ("nothing sent", {"Failed": 2})
    page = editor.get(url_of(Upload, upload["id"]))
    url = re.search(r'href="([^"]+)">[^<]+could not be routed \(2\)', page.source)[1]
    events = editor.get(html.unescape(url)).source
    assert [str(row.pk) in events for row in Event.objects.order_by("pk")] == [False, True, True]


@pytest.mark.parametrize("send_at", ["2000-01-01T00:00Z", "2999-01-01T00:00Z"])
def test_a_scheduled_push_counts_each_device(tenant, editor, send_at):
    tenant.config("push")
    tenant.put("recipients/ada", {}).expect(201)
    for token in ("phone", "tablet"):
        tenant.post("recipients/ada/devices", {"token": token}).expect(201)
    upload = steps.run(tenant, "id\nada\n", **SEND | {"channel": "push"}, send_at=send_at)
    work()
    assert "Refresh" not in editor.client.get(url_of(Upload, upload["id"]))
    changes.make_due_now(Delivery.objects.all())
    tenant.settle()
    assert shown(editor, upload)[:2] == ("done", {"Sent": 2})
