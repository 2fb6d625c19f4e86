import json
import re
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.acceptance.live.steps import notify, token_of, wait_for_unread
from tests.harness import wait_until

pytestmark = pytest.mark.needs("chromium")


def embed(page, site, tenant, attributes=""):
    """Open a page of the tenant's own site, and return the tokens that it is given."""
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


def test_the_widget_works_by_keyboard_and_another_tab_stays_in_sync(page, site, tenant):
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


def test_the_widget_shows_arabic_right_to_left_and_takes_a_theme(page, site, tenant, tmp_path):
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


def test_the_widget_renews_its_token_and_catches_up_after_a_restart(page, site, new_install, dial):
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


def test_the_panel_stays_on_screen_wherever_the_bell_is(page, site, tenant):
    token_of(tenant)
    for n in range(12):
        notify(tenant, f"Number {n}")
    embed(page, site, tenant)
    expect(page.locator("li")).to_have_count(12)
    bell, panel = page.locator(".bell"), page.get_by_role("dialog")
    bell.press("Escape")
    # A bar that would clip a panel inside it, even one with a fixed position.
    bar = "position: fixed; overflow: hidden; transform: scale(1)"
    screens = [(1000, 640, "ltr"), (320, 560, "rtl"), (640, 300, "ltr")]
    places = product(("top: 0", "top: 45%", "bottom: 0"), ("left: 0", "right: 0"))
    for (width, height, direction), (y, x) in product(screens, places):
        page.set_viewport_size({"width": width, "height": height})
        style = f"{bar}; {y}; {x}; direction: {direction}"
        page.locator("tidings-inbox").evaluate("(inbox, style) => inbox.style = style", style)
        bell.press("Enter")
        box, button = panel.bounding_box(), bell.bounding_box()
        right, bottom = box["x"] + box["width"], box["y"] + box["height"]
        assert min(box["x"], box["y"], width - right, height - bottom) >= 0, style
        if height > 300:
            assert bottom <= button["y"] or box["y"] >= button["y"] + button["height"], style
        shown = page.evaluate(
            "at => document.elementFromPoint(...at).localName", [right - 20, bottom - 20]
        )
        assert shown == "tidings-inbox", style
        page.keyboard.press("Escape")


def test_a_double_click_on_archive_takes_one_item(page, site, tenant):
    token_of(tenant)
    for n in range(3):
        notify(tenant, f"Number {n}")
    embed(page, site, tenant)
    expect(page.locator("li")).to_have_count(3)
    requests = []
    page.on("request", lambda request: request.method == "POST" and requests.append(request.url))

    page.get_by_role("button", name="Archive").first.click()
    # The next row is under the pointer when the second click comes.
    expect(page.locator("li")).to_have_count(2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Mark as read").last.click()

    expect(page.locator(".badge")).to_have_text("1")
    assert [url.rpartition("/")[2] for url in requests] == ["archive", "read"]
