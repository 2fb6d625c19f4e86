"""The forms' scripts, in a real browser against real processes."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

LOGIN = {"username": "browser@example.com", "password": "a long pass phrase"}
MAKE_OPERATOR = (
    "from tenants.models import User;"
    f"User.objects.create_superuser({LOGIN['username']!r}, {LOGIN['password']!r})"
)


def fill(page, values):
    for name, value in values.items():
        page.fill(f'[name="{name}"]', value)


@pytest.mark.needs("chromium")
def test_steps_are_added_moved_and_removed_in_the_browser(install):
    tenant = install.create_tenant()
    install.manage("shell", "-c", MAKE_OPERATOR, check=True)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        problems = []
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(install.url) or problems.append(r.url))
        page.goto(f"{install.url}/admin/notifications/rule/add/?tenant={tenant.slug}")
        fill(page, LOGIN)
        page.click("[type=submit]")
        fill(page, {"key": "shipped"})
        page.get_by_role("button", name="Add recipient").click()
        page.get_by_label("Who").select_option("person")
        page.fill('[name$=".person.email"]', "ada@example.com")
        for _ in range(2):
            page.get_by_role("button", name="Add step").click()
        for index, channel in enumerate(("sms", "email", "in_app")):
            page.locator('select[name$=".channel"]').nth(index).select_option(channel)
        steps = page.locator('.t-row:has(> [name="steps"]) > .t-row-tools')
        steps.nth(2).get_by_label("Move up").click()
        steps.nth(0).get_by_label("Remove").click()
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Saved the rule shipped.")).to_be_visible()
    rule = tenant.get("rules/shipped").expect(200)
    assert [step["channel"] for step in rule["steps"]] == ["in_app", "email"]
    assert (rule["to"], problems) == ([{"email": "ada@example.com"}], [])
