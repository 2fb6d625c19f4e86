"""An install that has no EMAIL_URL: production sends no mail, and embedded prints it."""

import pytest
from django.test import Client

from tenants.admin.display import url_of
from tenants.models import Member, User
from tests.admin.browsing import an_operator, member_of

PRODUCTION, EMBEDDED = "config.no_mail.Backend", "django.core.mail.backends.console.EmailBackend"
PASSWORD = {"password": "a long pass phrase", "again": "a long pass phrase"}


def test_production_logs_no_invitation_link(tenant, settings, caplog):
    settings.EMAIL_BACKEND = PRODUCTION

    made = tenant.post("members", {"email": "ada@example.com"}).expect(201)

    assert made["invitation_sent"] is False and "/accounts/" in made["invitation_link"]
    assert "EMAIL_URL is not set" in caplog.text and "/accounts/" not in caplog.text
    assert tenant.get(f"members/{made['id']}").expect(200)["invitation_link"] is None


@pytest.mark.parametrize("backend", [PRODUCTION, EMBEDDED])
def test_the_admin_shows_the_invitation_link_once(tenant, settings, backend):
    settings.EMAIL_BACKEND = backend
    owner = member_of("acme", "owner")

    added = owner.submit(url_of(Member, page="add"), {"email": "bo@example.com"})
    member = Member.objects.get(user__email="bo@example.com")
    again = owner.submit(url_of(Member, member.pk, "invite"))

    assert all("Nothing was mailed" in page.text for page in (added, again))
    (first,), (second,) = added.shown_once, again.shown_once
    assert second not in owner.get(url_of(Member, member.pk)).text
    assert Client().post(first, PASSWORD).status_code == 404
    assert Client().post(second, PASSWORD)["Location"] == "/admin/"


def test_no_link_is_given_that_would_set_an_operators_password(tenant, settings):
    settings.EMAIL_BACKEND = PRODUCTION
    User.objects.create_superuser("operator@example.com")

    made = tenant.post("members", {"email": "operator@example.com"}).expect(201)

    assert made["invitation_link"] is None


def test_a_link_stops_working_once_it_would_set_an_operators_password(tenant, settings):
    settings.EMAIL_BACKEND = PRODUCTION
    link = tenant.post("members", {"email": "bo@example.com"}).expect(201)["invitation_link"]
    bo = User.objects.get(email="bo@example.com")
    an_operator().save(url_of(User, bo.pk), {"is_superuser": "on"})

    assert Client().post(link, PASSWORD).status_code == 404


def test_with_a_mail_server_only_the_invited_person_gets_the_link(tenant):
    made = tenant.post("members", {"email": "ada@example.com"}).expect(201)
    assert (made["invitation_sent"], made["invitation_link"]) == (True, None)


def test_the_reset_page_does_not_claim_to_have_mailed_a_link(db, settings):
    settings.EMAIL_BACKEND = PRODUCTION
    response = Client().post("/accounts/reset", {"email": "ada@example.com"})
    assert "no mail server" in response.text
