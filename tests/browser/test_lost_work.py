"""No work is lost or repeated: stale tabs, double clicks, drafts and expired logins."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fill, fits_the_screen, follow, press

pytestmark = pytest.mark.needs("chromium")
SUBJECT = "content.0.value.subject"


def open_row(page, model, name):
    page.goto(f"/admin/{model}/")
    follow(page, name)
    page.wait_for_url("**/change/")


def field(page, name):
    return page.locator(f'[name="{name}"]')


def test_a_stale_tab_undoes_nothing_and_a_conflict_shows_both_values(admin, tenant):
    tenant.post("rules", {"key": "shipped", "steps": [{"channel": "in_app"}]}).expect(201)
    open_row(admin, "notifications/rule", "shipped")
    tenant.request("PATCH", "rules/shipped", {"active": False, "category": "theirs"}).expect(200)

    fill(admin, {"category": "mine"})
    press(admin, "Save")

    expect(admin.get_by_role("alert")).to_contain_text("Someone else saved a change")
    expect(admin.locator("pre")).to_have_text(["theirs", "mine"])
    assert fits_the_screen(admin)
    press(admin, "Save")
    expect(admin.get_by_text("Saved the rule")).to_be_visible()
    rule = tenant.get("rules/shipped").expect(200)
    assert (rule["active"], rule["category"]) == (False, "mine")


def test_a_double_click_makes_one_key_and_shows_it(admin, tenant):
    admin.goto("/admin/tenants/apikey/add/")
    fill(admin, {"name": "Shop"})
    admin.select_option("[name=scope]", "read")

    admin.get_by_role("button", name="Save").dblclick()

    expect(admin.get_by_text("Shown once")).to_be_visible()
    (key,) = [each for each in tenant.list("api-keys") if each["name"] == "Shop"]
    admin.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(admin, "Copy")
    expect(admin.get_by_role("button", name="Copied")).to_be_visible()
    assert admin.evaluate("navigator.clipboard.readText()").startswith(key["prefix"])


def test_requests_that_race_act_once_and_all_show_the_secret(admin, tenant):
    admin.goto("/admin/tenants/apikey/add/")
    token = admin.locator("#form [name=csrfmiddlewaretoken]").input_value()
    body = urlencode({"csrfmiddlewaretoken": token, "name": "Shop", "scope": "read"}).encode()
    cookie = "; ".join(f"{each['name']}={each['value']}" for each in admin.context.cookies())
    request = Request(admin.url, body, {"Cookie": cookie})

    def post(_):
        with urlopen(request) as response:
            return response.read().decode()

    with ThreadPoolExecutor(3) as threads:
        (page,) = set(threads.map(post, range(3)))

    (key,) = [each for each in tenant.list("api-keys") if each["name"] == "Shop"]
    assert f"<pre>{key['prefix']}" in page


def test_a_draft_survives_a_link_and_an_expired_login(admin, tenant, owner):
    warnings = []
    admin.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    admin.goto("/admin/notifications/template/add/")
    fill(admin, {"key": "hello", SUBJECT: "Hello", "content.0.value.text": "One\nTwo"})
    press(admin, "Add language")
    admin.locator('[name^="content."][name$=".name"]').last.fill("ar")
    admin.locator('[name^="content."][name$=".value.text"]').last.fill("مرحبا")

    follow(admin, "Back")
    admin.wait_for_url("**/template/")
    assert warnings == ["beforeunload"]
    admin.goto("/admin/notifications/template/add/")
    press(admin, "Restore them")
    expect(field(admin, SUBJECT)).to_have_value("Hello")
    expect(admin.get_by_role("status").filter(has_text="not saved yet")).to_be_visible()
    expect(admin.get_by_role("button", name="Save")).to_be_in_viewport()

    admin.wait_for_load_state()
    fill(admin, {SUBJECT: "Hello again"})
    admin.context.clear_cookies(name="sessionid")
    press(admin, "Save")
    fill(admin, dict(zip(("username", "password"), owner, strict=True)))
    admin.click("[type=submit]")
    press(admin, "Restore them")
    expect(field(admin, SUBJECT)).to_have_value("Hello again")
    press(admin, "Save")

    expect(admin.get_by_text("Saved the template")).to_be_visible()
    assert tenant.get("templates/hello").expect(200)["content"] == {
        "en": {"subject": "Hello again", "text": "One\nTwo"},
        "ar": {"text": "مرحبا"},
    }
    admin.wait_for_load_state()
    admin.goto("/admin/notifications/template/add/")
    expect(admin.get_by_text("Restore them")).to_be_hidden()
    assert warnings == ["beforeunload"]


def test_a_draft_holds_no_secret(admin):
    admin.goto("/admin/channels_app/channelconfig/add/?kind=email:smtp")
    fill(admin, {"key": "mail", "settings.password": "hunter2"})

    admin.goto("/admin/")

    stored = admin.evaluate("JSON.stringify(sessionStorage)")
    assert "key=mail" in stored and "hunter2" not in stored


def test_an_erasure_ends_on_the_list_and_the_old_page_explains_itself(admin, tenant):
    tenant.request("PUT", "recipients/ada", {}).expect(201)
    open_row(admin, "notifications/recipient", "ada")
    url = admin.url
    follow(admin, "Erase")
    press(admin, "Erase")
    follow(admin, "Done")
    admin.wait_for_url("**/recipient/")

    assert admin.goto(url).status == 404
    expect(admin.get_by_role("heading", name="This page does not exist").last).to_be_visible()
    assert fits_the_screen(admin)
