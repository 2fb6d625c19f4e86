"""Dead letters by cause, bulk jobs and CSV files."""

import csv
import html
import io
import re

import pytest
from django.db import OperationalError

from notifications.delivery import dead_letters
from notifications.delivery.actions import bulk
from notifications.models import BulkJob, Delivery, Event
from notifications.routing import plan
from tenants.admin import export
from tenants.admin.display import url_of
from tenants.models import AuditEntry
from tests.admin.browsing import member_of
from tests.fixtures import work

DEAD = url_of(Delivery, page="dead")
REPLAY = url_of(BulkJob, page="replay")


@pytest.fixture
def editor(tenant, monkeypatch):
    """Five emails and an SMS have failed because there is no config."""
    monkeypatch.setattr(bulk, "BATCH_SIZE", 2)
    tenant.template("hello", text="Old words")
    tenant.send("email", [{"email": f"p{n}@example.com"} for n in range(5)], template="hello")
    tenant.send("sms", [{"phone": "+14155552671"}])
    tenant.settle()
    return member_of("acme", "editor")


def statuses(channel="email"):
    return list(
        Delivery.objects.filter(channel=channel).order_by("pk").values_list("status", flat=True)
    )


def test_one_cause_is_replayed_with_the_current_template(editor, tenant):
    page = editor.get(DEAD)
    assert re.findall(r">(\d+)</td><td[^>]*>(\w+)</td>", page.source) == [
        ("5", "email"),
        ("1", "sms"),
    ]
    url = html.unescape(re.search(r'href="([^"]+)">Replay<', page.source)[1])
    assert "Replay 5 deliveries?" in editor.get(url).text
    tenant.config("email")
    tenant.patch("templates/hello", {"content": {"en": {"text": "New words"}}}).expect(200)
    job = editor.save(url, {"current_template": "on"})
    bulk.run_once()
    assert "2 of 5 replayed" in editor.get(job).text
    bulk.run_due()
    tenant.settle()
    assert (statuses(), statuses("sms")) == (["sent"] * 5, ["failed"])
    assert all("New words" in row.content["text"] for row in Delivery.objects.filter(status="sent"))
    entry = AuditEntry.objects.last()
    assert (entry.actor, entry.action, entry.kind) == (editor.user.email, "started", "bulk job")


def test_an_event_whose_routing_failed_is_listed_and_replayed(tenant, new_tenant, monkeypatch):
    tenant.config("email")
    event, foreign = (t.send("email", [{"email": "a@example.com"}]) for t in (tenant, new_tenant()))
    with monkeypatch.context() as patch:
        patch.setattr(plan, "MAX_PLAN_BYTES", 1)
        work()
    editor, viewer = member_of("acme", "editor"), member_of("acme", "viewer")
    page = editor.get(DEAD).text
    assert event in page and "Use a topic." in page
    assert foreign not in page and "Nothing has failed" not in page
    url = url_of(Event, event, "replay")
    assert url in page and url not in viewer.get(DEAD).text
    assert viewer.post(url).status == 403

    editor.save(url)

    assert [row["status"] for row in tenant.settle()] == ["sent"]
    assert "Nothing has failed" in editor.get(DEAD).text
    entry = AuditEntry.objects.last()
    assert (entry.actor, entry.action, entry.subject) == (editor.user.email, "replayed", event)


def test_grouping_says_when_it_leaves_older_failures_out(editor, monkeypatch):
    monkeypatch.setattr(dead_letters, "MAX_GROUPED", 3)
    assert re.findall(r">(\d+)\+</td>", editor.get(DEAD).source) == ["2", "1"]


def test_what_fails_again_is_not_replayed_twice_even_by_a_double_click(editor):
    editor.save(REPLAY)
    editor.save(REPLAY)
    while bulk.run_once():
        work()
    assert statuses() == ["failed"] * 5
    assert sum(BulkJob.objects.values_list("done", flat=True)) == 6


def test_a_job_that_dies_in_a_chunk_resumes_after_the_last_complete_one(editor, monkeypatch):
    def lost(*_, **__):
        raise OperationalError

    editor.save(f"{REPLAY}?channel__exact=email")
    bulk.run_once()
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(BulkJob, "save", lost)
        bulk.run_once()
    assert statuses() == ["pending"] * 2 + ["failed"] * 3
    bulk.run_due()
    assert BulkJob.objects.values_list("status", "done").get() == ("done", 5)


def test_a_stopped_job_does_no_more(editor):
    job = editor.save(REPLAY)
    bulk.run_once()
    editor.save(job.replace("change", "stop"))
    bulk.run_due()
    assert statuses().count("pending") == 2


def test_a_job_takes_the_lists_filters_and_refuses_unknown_ones(editor):
    assert "Replay 1 delivery?" in editor.get(f"{REPLAY}?q={Delivery.objects.first().pk}").text
    assert "Replay 6 deliveries?" in editor.get(f"{REPLAY}?outcome=failed").text
    for query in ("outcome=sent", "created=2020-01-01T00_2020-01-02T00", "outcome=due"):
        assert "Nothing to replay" in editor.get(f"{REPLAY}?{query}").text
    unknown = ("chanel=sms", "content__contains=a", "outcome__exact=failed")
    for query in (*unknown, "event=nonsense", "ids=", "created=x"):
        assert editor.post(f"{REPLAY}?{query}").status == 400
    assert not BulkJob.objects.exists()


def test_a_filtered_list_is_exported_whole_and_holds_no_formula(editor, monkeypatch):
    monkeypatch.setattr(export, "EXPORT_BATCH_SIZE", 2)
    Delivery.objects.update(detail=' =HYPERLINK("x");@SUM(1)\n-2', recipient="+cmd")
    page = editor.get(url_of(Delivery, page="export", channel__exact="email"))
    rows = list(csv.DictReader(io.StringIO(page.source.removeprefix("\ufeff"))))
    assert sorted(row["address"] for row in rows) == [f"p{n}@example.com" for n in range(5)]
    assert rows[0]["recipient"] == "'+cmd"
    assert rows[0]["detail"] == "' =HYPERLINK(\"x\");'@SUM(1)\n'-2"
