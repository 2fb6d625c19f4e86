"""The rule editor's steps follow the chosen channel, and their summaries follow the typing."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fill, fits_the_screen, press

pytestmark = pytest.mark.needs("chromium")


def test_a_two_step_rule_is_written_with_pickers_and_summaries(admin, tenant):
    for channel in ("email", "sms"):
        config = {"key": f"our-{channel}", "channel": channel, "provider": "capture"}
        tenant.post("channel-configs", config).expect(201)
    tenant.post("templates", {"key": "shipped", "content": {"en": {"text": "Hi"}}}).expect(201)
    tenant.post("whatsapp-templates", {"key": "w", "content": {"en": {"body": "Hi"}}}).expect(201)
    admin.goto("/admin/notifications/rule/add/")
    fill(admin, {"key": "shipped"})
    press(admin, "Add step")
    first, second = admin.locator(".t-row:has(> [data-summary])").all()

    first.get_by_label("Channel").select_option("whatsapp")
    first.get_by_label("WhatsApp template").select_option("w")
    expect(first.get_by_text("Parameters")).to_be_visible()
    expect(first.get_by_label("Template", exact=True)).to_be_hidden()
    first.get_by_label("Channel").select_option("in_app")
    expect(first.get_by_text("Parameters")).to_be_hidden()
    expect(first.get_by_label("Config")).to_be_hidden()
    expect(first).to_contain_text("Show the default message in the inbox")

    second.get_by_label("Channel").select_option("sms")
    second.get_by_label("Config").select_option("our-sms")
    second.get_by_label("Channel").select_option("email")
    offered = second.get_by_label("Config").locator("option:enabled")
    expect(offered).to_have_text(["Automatic", "our-email"])
    second.get_by_label("Template", exact=True).select_option("shipped")
    expect(second.get_by_label("Delay")).to_be_hidden()
    second.get_by_text("Timing").click()
    second.get_by_label("Delay").fill("10")
    second.get_by_label("Unless").select_option("read")
    summary = "After 10 minutes, email shipped unless read"
    expect(second.locator("[data-summary]")).to_have_text(summary)
    assert fits_the_screen(admin)

    press(admin, "Save")
    expect(admin.get_by_text("Saved the rule shipped.")).to_be_visible()
    expect(admin.get_by_text(summary)).to_be_visible()
    assert tenant.get("rules/shipped").expect(200)["steps"] == [
        {"channel": "in_app"},
        {"channel": "email", "template": "shipped", "delay": 600, "unless": "read"},
    ]
    press(admin, "Save")
    expect(admin.get_by_text("Nothing was changed.")).to_be_visible()
