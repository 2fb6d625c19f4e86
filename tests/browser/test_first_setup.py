"""From nothing to a delivered mail, in a real browser against real processes, with no API."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fill, follow, press
from tests.fakes.smtp import MailServer

LOGIN = {"username": "browser@example.com", "password": "a long pass phrase"}
WAIT = 30_000
MAKE_OPERATOR = (
    "from tenants.models import User;"
    f"User.objects.create_superuser({LOGIN['username']!r}, {LOGIN['password']!r})"
)


def add_config(page, server):
    page.select_option('[name="kind"]', "email:smtp")
    press(page, "Continue")
    settings = server.settings(password="the wrong password")
    page.select_option('[name="settings.security"]', settings.pop("security"))
    fill(page, {"key": "mail"} | {f"settings.{k}": str(v) for k, v in settings.items()})
    press(page, "Save")


def write_template(page):
    subject = "content.0.value.subject"
    fill(page, {"key": "shipped", subject: "Order {{ data.order }} has shipped"})
    expect(page.locator("output")).to_contain_text("data.order")
    fill(page, {"content.0.value.html": "<p>On its way</p>", "sample.data": '{"order": 7}'})
    expect(page.locator("output")).to_contain_text("Order 7 has shipped")
    expect(
        page.frame_locator("output iframe[sandbox]").get_by_text("On its way").last
    ).to_be_visible()
    press(page, "Save")


def write_rule(page):
    """Start with an extra step and the others in the wrong order, then correct both."""
    fill(page, {"key": "shipped", "event_type": "order.shipped"})
    press(page, "Add recipient")
    page.get_by_label("Who").select_option("person")
    page.fill('[name$=".person.id"]', "ada")
    page.fill('[name$=".person.email"]', "ada@example.com")
    for _ in range(2):
        press(page, "Add step")
    for index, channel in enumerate(("sms", "email", "in_app")):
        page.locator('select[name$=".channel"]').nth(index).select_option(channel)
    page.locator('[name$=".template"]').nth(1).select_option("shipped")
    steps = page.locator('.t-row:has(> [name="steps"]) > .t-row-tools')
    steps.nth(2).get_by_label("Move up").click()
    steps.nth(0).get_by_label("Remove").click()
    press(page, "Save")
    expect(page.get_by_text("Saved the rule shipped.")).to_be_visible()
    channels = page.locator('select[name$=".channel"]').all()
    assert [each.input_value() for each in channels] == ["in_app", "email"]


@pytest.mark.needs("chromium")
def test_an_operator_sets_up_a_tenant_and_fixes_a_wrong_password(install, browser):
    install.manage("shell", "-c", MAKE_OPERATOR, check=True)
    with MailServer(login=("acme", "the right password")) as server, browser.new_page() as page:
        problems = []
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(install.url) or problems.append(r.url))

        def add(model):
            page.goto(f"{install.url}/admin/{model}/add/?tenant=browsed")

        add("tenants/tenant")
        fill(page, LOGIN)
        page.click("[type=submit]")
        fill(page, {"slug": "browsed"})
        press(page, "Save")
        expect(page.get_by_text("Shown once")).to_be_visible()
        add("channels_app/channelconfig")
        add_config(page, server)
        add("notifications/template")
        write_template(page)
        add("notifications/rule")
        write_rule(page)
        rule_url = page.url

        follow(page, "Send a test event")
        press(page, "Add entry")
        page.fill('[name^="data."][name$=".name"]', "order")
        page.fill('[name^="data."][name$=".value"]', "1042")
        press(page, "Send")
        # The event's page reloads by itself.
        expect(page.get_by_text("535").first).to_be_visible(timeout=WAIT)
        assert not server.messages

        follow(page, "email to ada@example.com")
        follow(page, "mail")
        fill(page, {"settings.password": "the right password"})
        press(page, "Save")
        (mail,) = server.wait_for(1)
        assert (mail.recipients, mail.subject) == (["ada@example.com"], "Order 1042 has shipped")

        page.goto(rule_url)
        press(page, "Try on recent events")
        expect(page.locator("output")).to_contain_text("Order 1042 has shipped")
    assert problems == []
