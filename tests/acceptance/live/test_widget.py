import json
import re

import pytest
from playwright.sync_api import expect

from tests.acceptance.live.steps import notify, token_of, wait_for_unread
from tests.harness import wait_until

pytestmark = pytest.mark.needs("chromium")


def embed(page, site, tenant, attributes=""):
    """Opens a page of the tenant's own site, and answers the tokens that it is given."""
    tokens = []

    def token():
        tokens.append(token_of(tenant))
        return json.dumps({"token": tokens[-1]})

    tenant.request("PATCH", tenant.prefix[:-1], {"allowed_origins": [site.url]}).expect(200)
    site.pages["/token"] = token
    site.pages["/"] = lambda: (
        f'<!doctype html><script src="{tenant.url}/static/tidings/inbox.js"></script>'
        f'<tidings-inbox tenant="{tenant.slug}" recipient="ada" token-url="/token" {attributes}>'
    )
    page.goto(site.url)
    page.locator(".bell").press("Enter")
    expect(page.locator(".empty")).not_to_have_text(re.compile("…"))
    return tokens


def test_notifications_appear_live_and_stay_text(page, site, tenant, tmp_path):
    embed(page, site, tenant)
    markup = '<img src=x onerror="document.title=1"><b>Hi</b>'
    urls = ["https://shop.example/1", "javascript:alert(1)", " JaVa\tScript:alert(1)", "data:,x"]
    for count, url in enumerate(urls, 1):
        notify(tenant, f"{markup} {count}", text=markup, url=url)
        expect(page.locator(".badge")).to_have_text(str(count))
    expect(page.locator(".subject")).to_have_text([f"{markup} {n}" for n in (4, 3, 2, 1)])
    expect(page.locator("li p")).to_have_text([markup] * 4)
    expect(page.locator("img, b")).to_have_count(0)
    expect(page.get_by_role("link")).to_have_attribute("href", urls[0])
    page.screenshot(path=tmp_path / "markup.png")


def test_the_keyboard_does_everything_and_another_tab_follows(page, site, tenant):
    token_of(tenant)
    for n in range(22):
        notify(tenant, f"Number {n}")
    wait_for_unread(tenant, 22)
    embed(page, site, tenant)
    other = page.context.browser.new_page()
    other.goto(site.url)
    expect(other.get_by_role("button", name="Notifications: 22 unread")).to_be_visible()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("ArrowDown", "ArrowDown", "Enter")
    expect(other.locator(".badge")).to_have_text("21")
    expect(page.get_by_role("button", name="Mark as unread")).to_be_focused()
    press("Tab", "Enter")
    expect(page.get_by_role("button", name="Mark as unread")).to_have_count(0)
    press("End", "Tab", "Tab", "Enter")
    expect(page.locator("li")).to_have_count(21)
    press("Home", "Shift+Tab", "Enter")
    expect(other.locator(".badge")).to_be_hidden()
    press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator(".bell")).to_be_focused()


def test_it_speaks_arabic_from_the_right_and_takes_a_theme(page, site, tenant, tmp_path):
    page.set_viewport_size({"width": 360, "height": 640})
    embed(page, site, tenant, 'lang="ar" style="--tidings-background: rgb(255, 250, 240)"')
    notify(tenant, "تم شحن طلبك", text="الطلب 1042 في طريقه إليك.")
    expect(page.get_by_role("button", name="إشعار واحد غير مقروء")).to_be_visible()
    panel = page.get_by_role("dialog", name="الإشعارات")
    expect(panel).to_have_css("direction", "rtl")
    expect(panel).to_have_css("background-color", "rgb(255, 250, 240)")
    expect(panel).to_be_in_viewport(ratio=0.99)
    page.screenshot(path=tmp_path / "arabic.png")
    page.locator("tidings-inbox").evaluate("inbox => inbox.strings = { title: 'Post' }")
    expect(page.get_by_role("heading")).to_have_text("Post")


def test_it_renews_its_token_and_catches_up_after_a_restart(page, site, new_install, dial):
    install = new_install(env={"TIDINGS_RECIPIENT_TOKEN_SECONDS": "4"}).start()
    tenant = install.create_tenant()
    tokens = embed(page, site, tenant)
    assert "expired" in dial(install.url).connect(token_of(tenant)).refusal(10)
    wait_until(lambda: len(tokens) > 1)
    notify(tenant, "Before")
    expect(page.locator(".subject")).to_have_text(["Before"])

    assert set(install.stop()) == {0}
    expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    page.context.set_offline(True)
    install.start()
    notify(tenant, "Meanwhile")
    wait_for_unread(tenant, 2)
    page.context.set_offline(False)
    expect(page.locator(".subject")).to_have_text(["Meanwhile", "Before"])
    expect(page.get_by_role("status")).to_have_text("")
    notify(tenant, "After")
    expect(page.locator(".badge")).to_have_text("3")


@pytest.mark.embedded
def test_the_first_start_links_a_demo_that_only_its_operator_gets(page, new_install, tmp_path):
    install = new_install().up()
    printed = dict(re.findall(r"(\w+): +(\S+)", install.process("up").log()))
    assert install.client.get("/demo/inbox/token").status == 302
    page.goto(printed["Inbox"])
    page.locator("[name=username]").fill(printed["Email"])
    page.locator("[name=password]").fill(printed["Password"])
    page.keyboard.press("Enter")
    for count in "123":
        page.get_by_role("button", name="Send an event").click()
        expect(page.locator(".badge")).to_have_text(count)
    page.locator(".bell").click()
    page.locator(".subject").last.click()
    expect(page.locator(".badge")).to_have_text("2")
    page.screenshot(path=tmp_path / "demo.png")
