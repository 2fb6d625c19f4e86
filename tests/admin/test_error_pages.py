import pytest
from django.test import Client

from notifications.models import Rule
from tenants.admin.display import url_of
from tests.admin.browsing import member_of

MENU = "Dead letters"


@pytest.mark.parametrize(
    ("url", "status", "title"),
    [
        ("/admin/notifications/rule/add/", 403, "You may not do this"),
        ("/admin/notifications/rule/404/change/", 404, "This page does not exist"),
        ("/admin/nothing/", 404, "This page does not exist"),
    ],
)
def test_a_member_sees_what_is_wrong_and_keeps_the_menu(tenant, url, status, title):
    page = member_of("acme", "viewer").get(url)
    assert page.status == status and title in page.text and MENU in page.text


def test_a_visitor_sees_no_menu(db):
    response = Client().get("/nothing")
    assert response.status_code == 404
    assert "This page does not exist" in response.text and MENU not in response.text


def test_an_expired_form_says_that_nothing_was_saved(tenant):
    client = Client(enforce_csrf_checks=True)
    client.force_login(member_of("acme", "owner").user)
    response = client.post(url_of(Rule, page="add"), {"key": "r"})
    assert response.status_code == 403 and "Nothing was saved" in response.text
