"""The preference page in a browser's history."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press
from tests.harness import wait_until

pytestmark = pytest.mark.needs("chromium")


def test_back_shows_the_switches_as_they_are_now(page, tenant):
    config = {"key": "mail", "channel": "email", "provider": "capture", "settings": {}}
    tenant.post("channel-configs", config).expect(201)
    tenant.post("rules", {"key": "weekly-news", "steps": [{"channel": "email"}]}).expect(201)
    ada = {"id": "ada", "email": "ada@example.com"}
    tenant.post("events", {"type": "news", "to": [ada]}).expect(202)
    (sent,) = wait_until(lambda: tenant.list("deliveries?status=sent"))
    text = tenant.get(f"deliveries/{sent['id']}").expect(200)["content"]["text"]
    page.goto(re.search(r"/preferences/\S+", text)[0])
    news = page.locator('[name="email:rules:weekly-news"]')
    expect(page.get_by_role("group", name="Weekly news")).to_be_visible()
    press(page, "Unsubscribe")
    expect(news).not_to_be_checked()
    news.check()
    press(page, "Save preferences")
    expect(page.get_by_role("status")).to_contain_text("saved")

    page.go_back()

    expect(news).to_be_checked()
    expect(page.get_by_role("button", name="Unsubscribe")).to_be_visible()

    # Chromium loads the page again. A browser that restores it from memory fires this event.
    choices = {"rules": {"weekly-news": False}}
    tenant.request("PATCH", "recipients/ada/preferences", choices).expect(200)
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(news).not_to_be_checked()
