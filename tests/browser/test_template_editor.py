"""Writing a template, with its sample and its preview."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fill, fits_the_screen, press

pytestmark = pytest.mark.needs("chromium")


def test_an_editor_writes_a_template_in_two_languages_from_a_real_event(admin, tenant):
    event = {"type": "order.shipped", "data": {"order": 1042}}
    event_id = tenant.post("events", event).expect(202)["id"]
    admin.goto("/admin/notifications/template/add/")
    output = admin.locator("output")
    fill(admin, {"key": "shipped", "content.0.value.subject": "Order "})
    admin.get_by_label("Event", exact=True).select_option(event_id)
    press(admin, "data.order")
    expect(output).to_contain_text("Order 1042")

    press(admin, "Add language")
    admin.keyboard.type("ar")
    arabic = admin.locator('[name$=".value.html"]').last
    arabic.fill("<p>{{ data.order }} في الطريق</p>")
    expect(arabic).to_have_css("direction", "rtl")
    expect(admin.locator('[name="content.0.value.html"]')).to_have_css("direction", "ltr")
    expect(output).to_contain_text("1042 في الطريق")
    for name, width in (("Phone", 375), ("Desktop", 800)):
        admin.get_by_role("radio", name=name).check()
        expect(admin.frame_locator("output iframe").locator("html")).to_have_js_property(
            "clientWidth", width
        )
        assert fits_the_screen(admin)

    press(admin, "Copy to the sample")
    expect(output).to_contain_text("42 في الطريق")
    press(admin, "Save")
    expect(output).to_contain_text("Order 42")
    sample = tenant.get("templates/shipped").expect(200)["sample"]
    assert sample == {"type": "order.shipped", "data": {"order": 42}}


def test_a_double_click_sends_one_test_and_a_later_click_another(admin, tenant):
    admin.goto("/admin/notifications/template/add/")
    fill(admin, {"content.0.value.text": "Hello", "send_to": "ada@example.com"})
    send = admin.get_by_role("button", name="Send a test")
    expect(admin.locator("output")).to_contain_text("Hello")
    for count, click in enumerate((send.dblclick, send.click), 1):
        with admin.expect_response(
            lambda reply: "_preview=send" in (reply.request.post_data or "")
        ):
            click()
        expect(send).to_be_enabled()
        assert len(tenant.list("events")) == count
