"""A real browser on the shared install. Each test runs at the width of a desktop and of a phone."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.acceptance.live.steps import PASSWORD, invite
from tests.browser.steps import log_in

VIEWPORTS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 375, "height": 740}}
# The width does not depend on the database, so each mode tries one.
WIDTHS = (
    pytest.param("desktop", marks=pytest.mark.production),
    pytest.param("phone", marks=pytest.mark.embedded),
)


@pytest.fixture(scope="module")
def browser():
    # Django refuses the database while Playwright's event loop runs, so it ends with the module.
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=WIDTHS)
def page(request, browser, install):
    """A page that is not logged in. A script's error fails the test."""
    errors = []
    with browser.new_context(base_url=install.url, viewport=VIEWPORTS[request.param]) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert errors == []


@pytest.fixture
def tenant(install):
    return install.create_tenant()


@pytest.fixture
def owner(install, tenant):
    """The login of the tenant's owner, who belongs to no other tenant."""
    return invite(install, tenant, role="owner")["email"], PASSWORD


@pytest.fixture
def admin(page, owner):
    """A page on which the tenant's owner is logged in."""
    log_in(page, *owner)
    return page
