"""Uploads on real processes: through crashes, and from a browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import wait_until
from tests.notifications.uploads.steps import now, people, post_file, settled, start

ROWS = 4000


@pytest.mark.slow
def test_each_row_is_queued_once_through_crashes(new_install):
    install = new_install(env={"TIDINGS_LEASE_SECONDS": "1"})

    def boot():
        if install.postgres:
            install.spawn("worker")
        install.start()

    def crash_during(count):
        wait_until(lambda: now(tenant, upload)[count], interval=0.01)
        install.kill()
        boot()

    boot()
    tenant = install.create_tenant()
    tenant.post("templates", {"key": "hi", "content": {"en": {"text": "Hi"}}}).expect(201)
    send = {"channel": "in_app", "template": "hi", "send_at": "2999-01-01T00:00Z"}
    content = people(ROWS).replace("id,email", "id,name")
    seed = settled(tenant, post_file(tenant, content).expect(202), wait_until)
    settled(tenant, start(tenant, seed).expect(202), wait_until)

    upload = post_file(tenant, content, "send", **send).expect(202)
    crash_during("rows")
    assert settled(tenant, upload, wait_until)["rows"] == ROWS
    start(tenant, upload).expect(202)
    crash_during("processed")
    assert settled(tenant, upload, wait_until)["processed"] == ROWS

    wait_until(lambda: not tenant.get("events?status=received&limit=1").expect(200)["results"])
    recipients = [delivery["recipient"] for delivery in tenant.list("deliveries")]
    assert sorted(recipients) == sorted(f"u{n}" for n in range(ROWS))


@pytest.mark.needs("chromium")
def test_a_file_is_checked_started_and_cancelled_in_the_admin(install, tmp_path):
    tenant = install.create_tenant()
    template = {"key": "due", "content": {"en": {"text": "Pay {{ data.amount }}"}}}
    tenant.post("templates", template).expect(201)
    email, password = f"{tenant.slug}@example.com", "a long pass phrase"
    make = (
        f"from tenants.models import User; User.objects.create_superuser({email!r}, {password!r})"
    )
    install.manage("shell", "-c", make, check=True)
    file = tmp_path / "due.csv"
    file.write_text("Mobile;Amount\n+966501234567;5\n9,66501E+11;6\n+966501234568;\n")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{install.url}/admin/notifications/upload/add/?tenant={tenant.slug}")
        page.fill("[name=username]", email)
        page.fill("[name=password]", password)
        page.click("[type=submit]")
        page.select_option("[name=kind]", "send")
        page.get_by_role("button", name="Continue").click()
        page.set_input_files("[name=file]", file)
        page.select_option("[name=channel]", "sms")
        page.select_option("[name=template]", "due")
        page.get_by_text("More options").click()
        page.fill("[name=send_at]", "2999-01-01T00:00Z")
        page.get_by_role("button", name="Check the file").click()
        expect(page.get_by_role("row", name="3 Mobile The spreadsheet rounded")).to_be_visible(
            timeout=30_000
        )
        for role in ("link", "button"):
            page.get_by_role(role, name="Start without the bad rows").click()
        expect(page.get_by_text("0 of 1 sent")).to_be_visible(timeout=30_000)
        for role in ("link", "button"):
            page.get_by_role(role, name="Cancel", exact=True).click()
        expect(page.locator(".t-badge")).to_have_text("cancelled", timeout=30_000)
    (upload,) = tenant.list("uploads")
    assert (upload["bad"], upload["processed"], upload["cancelled"]) == (2, 1, 1)
