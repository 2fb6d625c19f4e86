"""A GitHub source is set up from what its pages show."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fill, fits_the_screen, follow, press
from tests.notifications.intake.test_sources import BODY, github

pytestmark = pytest.mark.needs("chromium")


def copy(page):
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_a_github_source_gives_its_secret_and_url_and_reports_the_first_call(admin):
    admin.context.grant_permissions(["clipboard-read", "clipboard-write"])
    admin.goto("/admin/notifications/source/add/")
    fill(admin, {"key": "hub"})
    admin.get_by_label("Kind").select_option("github")
    press(admin, "Save")
    secret = copy(admin)
    follow(admin, "Done")
    expect(admin.get_by_text("Payload URL")).to_be_visible()
    path = urlsplit(copy(admin)).path

    admin.request.post(path, data=BODY, headers=github(secret="mistyped"))
    follow(admin, "Check again")
    expect(admin.get_by_text("X-Hub-Signature-256 is not a signature")).to_be_visible()
    assert fits_the_screen(admin)

    admin.request.post(path, data=BODY, headers=github(secret=secret))
    follow(admin, "Check again")
    expect(admin.get_by_text("received", exact=True)).to_be_visible()
    expect(admin.get_by_text("Payload URL")).to_be_hidden()
