"""Following links from the dashboard, the dead letters and a file send to the right deliveries."""

import re

import pytest
from playwright.sync_api import expect

from tests.acceptance.live.steps import invite
from tests.browser.steps import fits_the_screen, follow, log_in, press
from tests.harness import wait_until
from tests.notifications.uploads import steps as uploads

pytestmark = pytest.mark.needs("chromium")
ROWS = "#result_list [name=_selected_action]"


def pause_mail(tenant):
    config = {"key": "mail", "channel": "email", "provider": "capture"}
    tenant.post("channel-configs", config).expect(201)
    tenant.post("channel-configs/mail/pause").expect(200)


def send(tenant, channel, to, **options):
    body = {"channel": channel, "to": [to], "content": {"text": "Hi"}, **options}
    tenant.post("send", body).expect(202)


def tables_fit(page):
    fits = "boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)"
    return fits_the_screen(page) and page.locator(".t-scroll").evaluate_all(fits)


def test_the_chosen_tenants_held_deliveries_are_listed_and_cancelled(page, install, tenant, owner):
    pause_mail(tenant)
    send(tenant, "email", {"email": "now@example.com"})
    send(tenant, "email", {"email": "later@example.com"}, send_at="2999-01-01T00:00Z")
    send(tenant, "sms", {"phone": "+14155552671"})
    wait_until(lambda: tenant.list("deliveries?status=failed"))
    invite(install, install.create_tenant(), owner[0])
    log_in(page, *owner)
    page.goto("/admin/")
    page.get_by_label("Tenant").select_option(tenant.slug)
    page.wait_for_url(f"**tenant={tenant.slug}*")
    # A phone's menu is closed.
    page.locator("a", has_text="Dead letters").first.dispatch_event("click")

    held = page.get_by_role("row").filter(has_text="email through mail")
    expect(held.locator("[data-label=Count]")).to_have_text("1")
    assert tables_fit(page)
    held.get_by_role("link", name="List").click()
    expect(page.locator(ROWS)).to_have_count(1)
    assert fits_the_screen(page)
    page.get_by_role("link", name="Outcome: Due and held").click()
    expect(page.locator(ROWS)).to_have_count(2)

    page.locator("a", has_text="Dead letters").first.dispatch_event("click")
    held.get_by_role("link", name="Cancel").click()
    press(page, "Cancel 1 delivery")
    (cancelled,) = wait_until(lambda: tenant.list("deliveries?status=cancelled"))
    assert cancelled["address"] == "now@example.com"
    assert [row["reason"] for row in tenant.list("deliveries?status=pending")] == ["scheduled"]


def test_a_list_says_why_it_is_empty_and_shows_several_rows_at_once(admin, tenant):
    admin.goto("/admin/notifications/recipient/")
    expect(admin.get_by_text("There are no recipients here.")).to_be_visible()
    for key in ("ada", "bo"):
        tenant.request("PUT", f"recipients/{key}", {}).expect(201)
    admin.goto("/admin/notifications/recipient/?q=cy")
    expect(admin.get_by_text("No recipients match.")).to_be_visible()

    follow(admin, "Show all")

    expect(admin.get_by_role("row").filter(has_text="ada")).to_be_in_viewport(ratio=1)
    assert fits_the_screen(admin)
    admin.get_by_role("link", name=re.compile("^Add")).click()
    admin.wait_for_url("**/recipient/add/")


def test_a_file_send_shows_its_messages_as_they_leave(admin, tenant):
    pause_mail(tenant)
    tenant.post("templates", {"key": "hello", "content": {"en": {"text": "Hi"}}}).expect(201)
    tenant.post("suppressions", {"channel": "email", "address": "u0@example.com"}).expect(201)
    upload = uploads.post_file(tenant, uploads.people(3), "send", channel="email", template="hello")
    upload = uploads.settled(tenant, upload.expect(202), wait_until)
    uploads.start(tenant, upload).expect(202)
    admin.goto(f"/admin/notifications/upload/{upload['id']}/change/")
    expect(admin.get_by_text("0 of 3 sent")).to_be_visible()
    expect(admin.locator(".t-badge")).to_have_text("waiting")

    tenant.post("channel-configs/mail/resume").expect(200)

    expect(admin.locator(".t-badge")).to_have_text("partly sent")
    assert tables_fit(admin)
    follow(admin, "2")
    expect(admin.get_by_role("link", name="Upload: people.csv")).to_be_visible()
    expect(admin.locator(ROWS)).to_have_count(2)
