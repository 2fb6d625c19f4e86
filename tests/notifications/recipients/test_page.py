"""The preference page and one-click unsubscribe, reached as a reader does: from an email."""

import re
import shutil
from urllib.parse import urlsplit

import lxml.html
import pytest
from django.test import Client
from playwright.sync_api import sync_playwright

ADA = {"id": "ada", "email": "ada@example.com"}
FORM = "application/x-www-form-urlencoded"
ONE_CLICK = "List-Unsubscribe=One-Click"


def reader():
    return Client(enforce_csrf_checks=True)


def link_in(mail):
    return urlsplit(re.search(rb"\r\nList-Unsubscribe: <(\S+)>\r\n", mail.raw)[1].decode()).path


def outcome(tenant, type, to=ADA):
    event = tenant.event(type, to=[to])
    tenant.settle()
    return tenant.delivery(event=event, channel="email")["status"]


def boxes(response):
    found = lxml.html.fromstring(response.content).xpath("//input[@type='checkbox']")
    return {box.name: box.checked for box in found}


def form_of(response):
    return dict(lxml.html.fromstring(response.content).forms[-1].form_values()) | {"save": ""}


@pytest.fixture
def shop(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.config("sms")
    tenant.rule("email", "sms", event_type="order", category="orders")
    tenant.rule("email", "webhook", event_type="news", key="weekly-news")
    tenant.rule("email", "push", event_type="reset", category="security", required=True)
    tenant.rule("email", category="retired", active=False)
    return tenant


@pytest.fixture
def link(shop, mail_server):
    assert outcome(shop, "order") == "sent"
    return link_in(mail_server.messages[0])


def test_the_headers_are_plain_bytes_on_optional_email_only(shop, link, mail_server, settings):
    outcome(shop, "reset")

    optional, required = mail_server.messages
    url = settings.TIDINGS_PUBLIC_URL + link
    head = optional.raw.partition(b"\r\n\r\n")[0].split(b"\r\n")
    assert f"List-Unsubscribe: <{url}>".encode() in head
    assert b"List-Unsubscribe-Post: List-Unsubscribe=One-Click" in head
    assert url in optional.text and f'href="{url}"' in optional.html
    assert b"List-Unsubscribe" not in required.raw
    assert "/preferences/" not in required.text + required.html


@pytest.mark.parametrize("to", [ADA, {"email": "once@example.com"}], ids=["stored", "one-off"])
@pytest.mark.parametrize(
    ("stopped", "kept", "body"),
    [
        ("order", "news", {"data": ONE_CLICK, "content_type": FORM}),
        ("news", "order", {"data": {"List-Unsubscribe": "One-Click"}}),
    ],
    ids=["category-urlencoded", "rule-multipart"],
)
def test_one_click_stops_the_link_s_scope_alone(shop, mail_server, to, stopped, kept, body):
    outcome(shop, stopped, to)

    for _ in range(2):
        response = reader().post(link_in(mail_server.messages[0]), **body)
        assert response.status_code == 200 and not response.cookies

    outcomes = [outcome(shop, type, to) for type in (stopped, kept, "reset")]
    assert outcomes == ["skipped", "sent", "sent"]


def test_one_click_on_a_send_with_no_category_stops_such_sends(shop, mail_server):
    shop.post("topics/all/recipients", {"recipients": [ADA]}).expect(200)
    shop.send("email", [{"topic": "all"}])
    shop.settle()
    reader().post(link_in(mail_server.messages[0]), ONE_CLICK, FORM)
    again = shop.send("email", [{"topic": "all"}])

    assert outcome(shop, "news") == "sent" and shop.delivery(event=again)["status"] == "skipped"
    shown = boxes(reader().get(link_in(mail_server.messages[0])))
    assert [name for name, on in shown.items() if not on] == ["email:rules:(direct)"]


def test_a_get_or_an_invalid_post_changes_nothing(shop, link):
    response = reader().get(f"{link}?{ONE_CLICK}")

    assert (response.status_code, response["Referrer-Policy"]) == (200, "no-referrer")
    assert reader().post(link, "a=b", FORM).status_code == 400
    assert outcome(shop, "order") == "sent"


def test_the_page_offers_what_active_optional_rules_use(link):
    assert list(boxes(reader().get(link))) == [
        "email:categories:orders",
        "sms:categories:orders",
        "email:rules:weekly-news",
        "email",
        "sms",
    ]


def test_a_page_left_open_does_not_undo_a_later_unsubscribe(shop, link):
    form = form_of(reader().get(link))
    reader().post(link, ONE_CLICK, FORM)
    del form["email:rules:weekly-news"]

    reader().post(link, form)

    assert [outcome(shop, type) for type in ("order", "news")] == ["skipped", "skipped"]


@pytest.mark.parametrize("box", ["email", "email:categories:orders"])
def test_a_reader_can_change_their_mind(shop, link, box):
    form = form_of(reader().get(link))
    del form[box]
    off = reader().post(link, form)
    assert not boxes(off)[box] and outcome(shop, "order") == "skipped"

    on = reader().post(link, form_of(off) | {box: "on"})

    assert all(boxes(on).values()) and outcome(shop, "order") == "sent"


def test_the_page_s_own_forms_redirect_so_that_back_posts_nothing_again(shop, link):
    client = reader()
    offer, switches = lxml.html.fromstring(client.get(link).content).forms
    stopped = client.post(link + offer.action, ONE_CLICK, FORM)
    assert stopped.status_code == 303
    shown = client.get(link + stopped["Location"])
    assert "You are unsubscribed" in shown.text

    saved = client.post(link + switches.action, form_of(shown) | {"email:categories:orders": "on"})

    assert "preferences are saved" in client.get(link + saved["Location"]).text
    back = client.get(link + stopped["Location"])
    assert "You are unsubscribed" not in back.text and all(boxes(back).values())


@pytest.mark.parametrize("to", [ADA, {"email": "once@example.com"}], ids=["stored", "one-off"])
@pytest.mark.parametrize(
    ("category", "box"), [("offers", "email:categories:offers"), ("", "email:rules:(direct)")]
)
def test_what_only_direct_sends_use_can_be_turned_back_on(shop, mail_server, to, category, box):
    def send():
        event = shop.send("email", [to], required=False, category=category, template="offer")
        shop.settle()
        return shop.delivery(event=event)["status"]

    shop.template("offer", text="Half price")
    send()
    reader().post(link_in(mail_server.messages[0]), ONE_CLICK, FORM)
    outcome(shop, "order", to)
    other_link = link_in(mail_server.messages[1])
    page = reader().get(other_link)
    assert boxes(page)[box] is False and send() == "skipped"

    saved = reader().post(other_link, form_of(page) | {box: "on"})

    assert boxes(saved)[box] and send() == "sent"


def test_a_category_that_is_off_by_default_is_offered_on_the_channels_in_use(shop, link):
    shop.patch("preferences", {"categories": {"offers": False, "ORDERS": {"sms": True}}}).expect(
        200
    )

    shown = boxes(reader().get(link))

    assert [name for name, on in shown.items() if not on] == [
        "email:categories:offers",
        "sms:categories:offers",
    ]
    assert "sms:categories:ORDERS" not in shown


def test_a_channel_that_no_rule_uses_can_be_turned_back_on(shop, link):
    shop.config("push")
    shop.patch("recipients/ada/preferences", {"channels": {"push": False}}).expect(200)

    assert boxes(reader().get(link))["push"] is False


def test_an_altered_link_or_a_deleted_recipient_gets_a_plain_error_page(shop, link):
    altered = link.replace("/preferences/", "/preferences/A")
    assert reader().post(altered, ONE_CLICK, FORM).status_code == 404
    shop.delete("recipients/ada").expect(204)

    response = reader().get(link, headers={"Accept-Language": "ar-SA,en;q=0.5"})

    assert response.status_code == 404 and "غير صالح" in response.text


@pytest.mark.needs("chromium")
@pytest.mark.parametrize(
    ("locale", "direction", "stop", "save"),
    [("en", "ltr", "Unsubscribe", "Save"), ("ar", "rtl", "إلغاء الاشتراك", "حفظ")],
)
def test_the_page_works_on_a_phone_without_scripts(
    install, mail_server, receiver, locale, direction, stop, save
):
    tenant = install.create_tenant()
    branding = {"branding": {"logo_url": receiver.url, "footer": "x" * 200}}
    tenant.request("PATCH", f"/api/v1/tenants/{tenant.slug}", branding).expect(200)
    config = {
        "key": "m",
        "channel": "email",
        "provider": "smtp",
        "settings": mail_server.settings(),
    }
    tenant.post("channel-configs", config).expect(201)
    rule = {"key": "r", "category": "orders", "steps": [{"channel": "email"}, {"channel": "sms"}]}
    tenant.post("rules", rule).expect(201)
    tenant.post("events", {"type": "order", "to": [ADA | {"locale": locale}]}).expect(202)
    (mail,) = mail_server.wait_for(1)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740}, java_script_enabled=False)
        page.goto(install.url + link_in(mail))
        assert page.locator("html").get_attribute("dir") == direction
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("label").first.bounding_box()["height"] >= 44
        page.get_by_role("button", name=stop).click()
        page.get_by_role("status").wait_for()
        assert not page.locator("[name='email:categories:orders']").is_checked()
        page.locator("[name=sms]").uncheck()
        page.get_by_role("button", name=save).click()
        page.locator("[name='was:sms'][value=off]").wait_for(state="attached")

    stored = tenant.get("recipients/ada/preferences").expect(200)
    assert (stored["channels"], stored["categories"]) == (
        {"sms": False},
        {"orders": {"email": False}},
    )
    assert receiver.requests and all("Referer" not in seen.headers for seen in receiver.requests)
