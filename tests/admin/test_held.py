"""Held deliveries: their rows in the dead letters, and the filters that find them."""

import html
import re
from collections import defaultdict
from datetime import timedelta

import pytest
from django.utils import timezone

from notifications.delivery.actions import bulk
from notifications.models import BulkJob, Delivery, Lane
from notifications.models.lanes import HoldReason
from tenants.admin.display import url_of
from tenants.models import Tenant
from tests.admin.browsing import an_operator, join, member_of
from tests.admin.test_overview import listed
from tests.fixtures import work

DEAD = url_of(Delivery, page="dead")
CANCEL = url_of(BulkJob, page="cancel")
LATER = "2999-01-01T00:00Z"


def people(count, domain="example.com"):
    return [{"email": f"p{n}@{domain}"} for n in range(count)]


def rows(page):
    """The text of each cell of each table row."""
    cells = [
        re.findall(r"<td.*?>(.*?)</td>", row) for row in re.findall("<tr>.*?</tr>", page.source)
    ]
    return [[html.unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in cells if row]


def button(page, label):
    return html.unescape(re.search(rf'href="([^"]+)">{label}<', page.source)[1])


@pytest.fixture
def paused(tenant):
    """Two emails are held, and a third is scheduled."""
    tenant.config("email", key="mail")
    tenant.post("channel-configs/mail/pause").expect(200)
    tenant.send("email", people(2))
    tenant.send("email", people(1), send_at=LATER)
    work()
    return tenant


def test_cancel_on_a_held_row_leaves_what_is_scheduled(paused):
    editor = member_of("acme", "editor")
    page = editor.get(DEAD)
    ((*shown, _),) = rows(page)
    assert shown == ["paused", "2", "email through mail", "The config mail is paused."]
    assert len(listed(editor.get(button(page, "List")))) == 2
    assert editor.get(button(page, "Export")).source.count("is paused") == 2
    confirmation = editor.get(button(page, "Cancel")).text
    assert "Cancel 2 deliveries?" in confirmation and "email through mail" in confirmation

    editor.save(button(page, "Cancel"))
    # It falls due before a worker takes the job.
    Delivery.objects.filter(due_at__year=2999).update(due_at=timezone.now())
    bulk.run_due()

    assert [row["status"] for row in paused.deliveries()] == ["cancelled", "cancelled", "pending"]


def test_cancel_on_a_held_row_stops_nothing_once_the_hold_has_ended(paused):
    editor = member_of("acme", "editor")
    editor.save(button(editor.get(DEAD), "Cancel"))
    paused.post("channel-configs/mail/resume").expect(200)
    bulk.run_due()
    assert paused.deliveries(status="cancelled") == []


def test_a_held_route_is_named_and_has_only_its_own_deliveries(tenant, mail_server, settings):
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 0.2
    mail_server.hanging_domains.add("slow.example")
    tenant.smtp(mail_server, key="mail", retry={"initial_delay": 600})
    tenant.send("email", people(30, "slow.example"))
    work()
    editor = member_of("acme", "editor")
    page = editor.get(DEAD)
    ((_, count, lane, *_),) = rows(page)
    assert lane == "email through mail, route slow.example"
    held = Delivery.objects.filter(pk__in=listed(editor.get(button(page, "List"))))
    assert [row.address.partition("@")[2] for row in held] == ["slow.example"] * int(count)
    assert ["mail, route slow.example", count] in [r[::4] for r in rows(editor.get("/admin/"))]


def test_a_lane_has_a_name_after_its_config_is_deleted(paused):
    paused.delete("channel-configs/mail").expect(204)
    assert str(Lane.objects.get()) == "email"


def hold(tenant, reason):
    """Holds the paused config's lane for this reason instead."""
    until = timezone.now() + timedelta(hours=1)
    if reason != HoldReason.PAUSED:
        tenant.post("channel-configs/mail/resume").expect(200)
    if reason == HoldReason.TENANT_SUSPENDED:
        Tenant.objects.update(suspended=True)
    elif reason == HoldReason.DAILY_CAP:
        # The rest of the cap is kept for urgent messages.
        tenant.patch("", {"daily_caps": {"email": 20}}).expect(200)
        Tenant.objects.get().daily_counts.create(channel="email", used=19, cap=20, until=until)
    elif reason == HoldReason.RATE_LIMITED:
        Lane.objects.update(limited_until=until, version=Tenant.objects.get().version)
    elif reason != HoldReason.PAUSED:
        Lane.objects.update(breaker_reason=reason, held_until=until)


@pytest.mark.parametrize("cause", HoldReason.values)
def test_the_reason_that_a_delivery_shows_finds_it(paused, operator, cause):
    """The deliveries have each mix of priority, due time and a reason of their own."""
    for options in ({}, {"priority": "urgent"}, {"send_at": LATER}):
        paused.send("email", people(3), **options)
    paused.send("sms", people(1))
    work()
    for address, reason in (("p1@example.com", "temporary"), ("p2@example.com", "quiet_hours")):
        Delivery.objects.filter(address=address).update(reason=reason)
    hold(paused, cause)
    path, browser, shown = "tenants/acme/deliveries", an_operator(), defaultdict(list)
    for row in operator.list(path):
        shown[row["reason"]].append(row)
    assert {cause, "scheduled", "temporary", "quiet_hours", "no_address"} <= set(shown)

    for reason in {*shown, "paused"}:
        expected = shown[reason]
        assert listed(browser.get(url_of(Delivery, reason=reason))) == {r["id"] for r in expected}
        pending = sum(row["status"] == "pending" for row in expected)
        heading = f"Cancel {pending} deliver" if pending else "Nothing to cancel"
        assert heading in browser.get(f"{CANCEL}?reason={reason}").text
        if reason:
            assert operator.list(f"{path}?reason={reason}") == expected
            counts = operator.post(f"{path}/cancel?reason={reason}", {"dry_run": True}).expect(200)
            assert counts["cancelled"] == pending


def test_a_cancel_by_a_holds_reason_takes_only_this_tenants_held_deliveries(paused, new_tenant):
    other = new_tenant()
    other.config("email", key="mail")
    other.post("channel-configs/mail/pause").expect(200)
    other.send("email", people(1))
    work()
    assert paused.post("deliveries/cancel", {"reason": "paused"}).expect(200)["cancelled"] == 2
    assert [row["reason"] for row in paused.deliveries(status="pending")] == ["scheduled"]
    an_operator().save(f"{CANCEL}?reason=scheduled")
    bulk.run_due()
    assert paused.deliveries(status="pending") == []
    assert [row["reason"] for row in other.deliveries()] == ["paused"]


def test_dead_letters_are_the_chosen_tenants_or_else_name_the_tenants(paused, new_tenant):
    browser = member_of("acme", "viewer")
    for tenant in (new_tenant("zebra"), new_tenant("hidden")):
        tenant.send("sms", [{"phone": "+14155552671"}])
    work()
    new_tenant("quiet")
    for slug in ("zebra", "quiet"):
        join(browser.user, slug, "viewer")
    page = browser.get(DEAD)
    assert rows(page) == [["acme", "held deliveries"], ["zebra", "failed deliveries"]]
    assert [row[0] for row in rows(browser.get(button(page, "zebra")))] == ["no channel config"]
    assert [row[0] for row in rows(browser.get(f"{DEAD}?tenant=acme"))] == ["paused"]
