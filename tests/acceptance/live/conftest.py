import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.fakes.pages import Site
from tests.harness.stomp import Stomp


@pytest.fixture
def dial():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(Stomp(*arguments, **options))


@pytest.fixture
def page():
    # Playwright keeps an event loop running, under which Django refuses the database; so it must
    # not outlive the test.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 640})
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        expect.set_options(timeout=30_000)
        yield page
        browser.close()
        assert errors == []


@pytest.fixture
def site():
    with Site() as server:
        yield server
