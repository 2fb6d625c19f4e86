"""Support finds out why one person got nothing, starting from her address."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fill, fits_the_screen, follow, press
from tests.harness import wait_until

pytestmark = pytest.mark.needs("chromium")


def search(page, query):
    page.goto("/admin/find/")
    fill(page, {"q": query})
    press(page, "Search")


@pytest.fixture
def sale(tenant):
    """Mary gets the mail of a sale. Ada and a one-off do not, and no rule is for a refund."""
    config = {"key": "mail", "channel": "email", "provider": "capture"}
    tenant.post("channel-configs", config).expect(201)
    rule = {"key": "vip", "event_type": "sale.started", "condition": "recipient.data.vip"}
    tenant.post("rules", rule | {"steps": [{"channel": "email"}]}).expect(201)
    people = [
        {"id": "ada", "email": "smith@example.com", "phone": "+442079460958"},
        {"id": "mary", "email": "mary.smith@example.com", "data": {"vip": True}},
    ]
    tenant.post("topics/customers/recipients", {"recipients": people}).expect(200)
    to = [{"topic": "customers"}, {"email": "guest@example.com"}]
    for kind in ("sale.started", "order.refunded"):
        tenant.post("events", {"type": kind, "to": to}).expect(202)
    wait_until(lambda: not tenant.list("events?status=received"))


def test_her_page_says_why_she_got_nothing(admin, sale):
    search(admin, "Smith@Example.com")
    expect(admin.locator("#content")).not_to_contain_text("mary")
    follow(admin, "ada")

    events = admin.locator("section", has_text="Latest events").locator("tbody tr")
    expect(events).to_contain_text(["No rule matched the event.", "does not hold for them"])
    assert fits_the_screen(admin)

    follow(admin, "sale.started")
    expect(admin.get_by_text("ada was left out of rule vip")).to_be_in_viewport()
    assert fits_the_screen(admin)

    follow(admin, "sale.started")
    expect(admin.get_by_text("matched for some")).to_be_visible()
    assert fits_the_screen(admin)


def test_a_one_off_and_a_phone_number_with_spaces_are_found(admin, sale):
    search(admin, "GUEST@example.com")
    left_out = admin.locator("section", has_text="Left out of events").locator("tbody tr")
    expect(left_out).to_contain_text(["No rule matched the event.", "does not hold for them"])
    assert fits_the_screen(admin)

    admin.goto("/admin/notifications/recipient/")
    admin.locator("#searchbar").fill("+44 20 7946 0958")
    admin.locator("#searchbar").press("Enter")
    expect(admin.locator("#result_list .field-key")).to_have_text(["ada"])
