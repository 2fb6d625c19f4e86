import re
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core import mail
from django.db import connection
from django.test import Client
from django.utils import timezone

from channels_app.models import ChannelConfig
from notifications.delivery.lanes import alerts
from tenants.access import find_caller
from tenants.accounts import refresh_tokens
from tenants.models import ThrottleCount, User
from tests.fixtures import Api
from tests.tenants.helpers import PASSWORD, auth, mailed_path, mailed_token, member

ADA = "ada@example.com"
NEW = "another long phrase"


def invite(tenant, email=ADA, role="viewer"):
    return tenant.post("members", {"email": email, "role": role}).expect(201)


def register(password=PASSWORD, email=ADA, **more):
    return auth("register", email=email, password=password, **more)


def tenants_of(tokens):
    return [row["slug"] for row in Api(tokens["access"]).list("/api/v1/tenants")]


def log_in_to_admin(password, browser=None, **meta):
    form = {"username": ADA, "password": password, "next": "/admin/"}
    return (browser or Client()).post("/admin/login/", form, **meta)


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_an_invitation_grants_one_membership_once(tenant, new_tenant):
    invite(new_tenant("other"))
    made = invite(tenant)
    invitation = mailed_token(ADA)
    assert (made["accepted"], made["invitation_sent"]) == (False, True)

    register().expect(403)
    register(invitation="guess").expect(400)
    register(email="eve@example.com", invitation=invitation).expect(400)
    assert register("123", invitation=invitation).expect(400)["errors"][0]["field"] == "password"
    tokens = register(email="Ada@Example.com", invitation=invitation).expect(201)

    assert tenants_of(tokens) == ["acme"]
    Api(tokens["access"]).get("/api/v1/tenants/other").expect(404)
    register(invitation=invitation).expect(400)


def test_an_expired_or_withdrawn_invitation_grants_nothing(tenant, settings):
    tenant.delete(f"members/{invite(tenant)['id']}").expect(204)
    register(invitation=mailed_token(ADA)).expect(400)

    settings.TIDINGS_INVITATION_SECONDS = 0
    invite(tenant)
    register(invitation=mailed_token(ADA)).expect(400)


def test_a_member_joins_another_tenant_with_their_own_password(tenant, new_tenant):
    ada, other = member(tenant, email=ADA, name="Ada Lovelace"), new_tenant("other")
    made = invite(other)
    assert made["name"] == other.list("members")[0]["name"] == ""

    register(NEW, invitation=mailed_token(ADA)).expect(400)
    tokens = register(invitation=mailed_token(ADA)).expect(201)

    assert tenants_of(tokens) == ["other", "acme"]
    assert other.list("members")[0]["name"] == "Ada Lovelace"
    ada.get("rules").expect(200)


@pytest.mark.parametrize("invited", ["before", "after"])
def test_signing_up_with_someones_address_inherits_no_invitation(tenant, settings, invited):
    settings.TIDINGS_OPEN_SIGNUP = True
    if invited == "before":
        invite(tenant)
    squatter = register(NEW, name="Not Ada").expect(201)
    if invited == "after":
        invite(tenant)

    assert tenants_of(squatter) == []
    Api(squatter["access"], tenant.prefix).get("rules").expect(404)
    assert log_in_to_admin(NEW).status_code == 200

    assert tenants_of(register(invitation=mailed_token(ADA)).expect(201)) == ["acme"]
    Api(squatter["access"], tenant.prefix).get("rules").expect(401)
    auth("refresh", refresh=squatter["refresh"]).expect(401)
    auth("login", email=ADA, password=NEW).expect(401)


def test_signing_up_takes_over_no_account(tenant, settings):
    settings.TIDINGS_OPEN_SIGNUP = True
    register().expect(201)
    User.objects.create_superuser("no-password@example.com")

    register(NEW).expect(400)
    register(email="no-password@example.com").expect(400)


def test_a_mail_failure_keeps_the_member_and_the_invitation_can_be_resent(
    tenant, settings, closed_port
):
    working = settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", closed_port
    made = invite(tenant)
    assert made["invitation_sent"] is False

    settings.EMAIL_BACKEND = working
    again = f"members/{made['id']}/invite"
    assert tenant.post(again).expect(200)["invitation_sent"] is True
    replaced = mailed_token(ADA)
    tenant.post(again).expect(200)

    register(invitation=replaced).expect(400)
    register(invitation=mailed_token(ADA)).expect(201)
    tenant.post(again).expect(409)


def test_the_invitation_page_registers_and_logs_in(tenant):
    tenant.patch("", {"name": "<b>Acme</b>"}).expect(200)
    invite(tenant)
    browser, link = Client(), mailed_path(ADA)
    assert "Join &lt;b&gt;Acme" in browser.get(link).text

    assert "differ" in browser.post(link, {"password": NEW, "again": "typo"}).text
    assert "too short" in browser.post(link, {"password": "x", "again": "x"}).text
    assert browser.post(link, {"name": "Ada", "password": NEW, "again": NEW}).url == "/admin/"

    assert browser.get("/admin/", follow=True).request["PATH_INFO"] != "/admin/login/"
    assert tenant.list("members")[0]["name"] == "Ada"
    assert browser.get(link).status_code == 404


def test_no_token_serves_as_another_kind(tenant):
    ada = member(tenant)
    for_inbox = tenant.post(f"recipients/{ada.recipient}/token").expect(200)["token"]

    assert tenants_of(auth("refresh", refresh=ada.refresh).expect(200)) == ["acme"]
    for token in (ada.token, for_inbox, tenant.api_key, "é"):
        auth("refresh", refresh=token).expect(401)
    for token in (ada.refresh, ada.token[:-5], "", "a.b.c", "\ud800"):
        assert find_caller(token) is None


def test_a_refresh_token_works_once_even_for_requests_that_race(tenant):
    ada = member(tenant)

    def renew(_):
        try:
            return auth("refresh", refresh=ada.refresh)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        won, *lost = sorted(pool.map(renew, range(8)), key=lambda reply: reply.status)

    assert [reply.status for reply in lost] == [401] * 7
    assert tenants_of(auth("refresh", refresh=won.expect(200)["refresh"]).expect(200)) == ["acme"]


def test_a_refresh_token_that_is_reused_later_ends_its_login_and_no_other(tenant, monkeypatch):
    monkeypatch.setattr(refresh_tokens, "REUSE_GRACE", timedelta(0))
    ada = member(tenant, email=ADA)
    elsewhere = auth("login", email=ADA, password=PASSWORD).expect(200)
    second = auth("refresh", refresh=ada.refresh).expect(200)
    third = auth("refresh", refresh=second["refresh"]).expect(200)

    auth("refresh", refresh=ada.refresh).expect(401)

    auth("refresh", refresh=third["refresh"]).expect(401)
    auth("refresh", refresh=elsewhere["refresh"]).expect(200)


def test_an_invited_owner_gets_no_alert_before_accepting(tenant, mailoutbox):
    User.objects.create_superuser("operator@example.com")
    invite(tenant, role="owner")
    tenant.config("email")

    def alerted():
        ChannelConfig.objects.update(problem="Refused", problem_at=timezone.now(), alerted_at=None)
        alerts.email_owners()
        return mailoutbox[-1].to

    assert alerted() == ["operator@example.com"]
    register(invitation=mailed_token(ADA)).expect(201)
    assert alerted() == [ADA]


def test_an_invited_member_is_not_notified_before_accepting(tenant):
    invited = invite(tenant)["recipient"]
    tenant.config("email")
    tenant.rule("email")

    def reached():
        tenant.event(to=[{"members": True}])
        tenant.ingest(b"{}", "push").expect(202)
        tenant.settle()
        tenant.event(to=[invited])
        return [row["address"] for row in tenant.settle() if row["status"] == "sent"]

    assert reached() == []
    register(invitation=mailed_token(ADA)).expect(201)
    assert reached() == [ADA] * 3


def test_a_stored_session_key_logs_nobody_in_and_logging_out_removes_it(tenant):
    member(tenant, email=ADA)
    browser, thief = Client(), Client()
    log_in_to_admin(PASSWORD, browser)
    thief.cookies["sessionid"] = Session.objects.get().pk

    assert (browser.get("/admin/").status_code, thief.get("/admin/").status_code) == (200, 302)
    browser.post("/admin/logout/")
    assert not Session.objects.exists()


def test_tokens_expire(tenant, settings):
    settings.TIDINGS_ACCESS_TOKEN_SECONDS = settings.TIDINGS_REFRESH_TOKEN_SECONDS = -1
    ada = member(tenant)

    ada.get("rules").expect(401)
    auth("refresh", refresh=ada.refresh).expect(401)


def test_a_reset_ends_older_tokens_and_sessions(tenant):
    ada, browser = member(tenant, email=ADA), Client()
    assert log_in_to_admin(PASSWORD, browser).status_code == 302
    auth("password-reset", email=ADA).expect(202)
    token = mailed_token(ADA, "reset")

    auth("password-reset/confirm", token=token + "0", password=NEW).expect(400)
    auth("password-reset/confirm", token=token, password="short").expect(400)
    auth("password-reset/confirm", token=token, password=NEW).expect(204)

    auth("password-reset/confirm", token=token, password=PASSWORD).expect(400)
    ada.get("rules").expect(401)
    auth("refresh", refresh=ada.refresh).expect(401)
    assert browser.get("/admin/").url.startswith("/admin/login/")
    auth("login", email=ADA, password=PASSWORD).expect(401)
    auth("login", email=ADA, password=NEW).expect(200)


def test_the_reset_pages_lead_from_the_login_back_to_it(tenant):
    member(tenant, email=ADA)
    browser = Client()
    (ask,) = re.findall(r'href="(/accounts/reset)"', browser.get("/admin/login/").text)

    assert "on its way" in browser.post(ask, {"email": ADA.upper()}, follow=True).text
    link = mailed_path(ADA, "reset")
    assert "is changed" in browser.post(link, {"password": NEW, "again": NEW}, follow=True).text

    assert browser.get(link).status_code == 404
    assert log_in_to_admin(NEW, browser).status_code == 302


def test_responses_do_not_reveal_whether_an_account_exists(tenant, settings):
    settings.TIDINGS_LOGIN_TRIES = 1
    member(tenant, email=ADA)

    def answers(email):
        replies = [auth("login", email=email, password="wrong") for _ in range(2)]
        replies += [auth("password-reset", email=email) for _ in range(2)]
        return [(reply.status, re.sub(rb"\d+ seconds", b"", reply.body)) for reply in replies]

    unknown = answers("nobody@example.com")

    assert answers(ADA) == unknown
    assert [status for status, _ in unknown] == [401, 429, 202, 429]
    mailed_path(ADA, "reset")
    assert {message.to[0] for message in mail.outbox} == {ADA}


def test_the_api_and_the_admin_share_a_login_limit_that_needs_no_redis(
    tenant, settings, closed_port
):
    member(tenant, email=ADA)
    redis = "django.core.cache.backends.redis.RedisCache"
    settings.CACHES = {
        "default": {"BACKEND": redis, "LOCATION": f"redis://127.0.0.1:{closed_port}"}
    }
    for _ in range(5):
        auth("login", email=ADA, password=PASSWORD).expect(200)
        auth("login", email=ADA.upper(), password="wrong").expect(401)
        assert "Too many" not in log_in_to_admin("wrong").text

    refusal = auth("login", email=ADA, password=PASSWORD)
    assert refusal.status == 429 and 0 < int(refusal.headers["Retry-After"]) <= 900
    assert "Too many attempts" in log_in_to_admin(PASSWORD).text
    assert log_in_to_admin(PASSWORD, REMOTE_ADDR="192.0.2.1").status_code == 302

    ThrottleCount.objects.update(until=timezone.now())
    auth("login", email=ADA, password=PASSWORD).expect(200)


def test_guesses_from_many_clients_lock_an_account_until_it_is_reset(tenant, settings):
    settings.TIDINGS_LOGIN_TRIES = 1
    member(tenant, email=ADA)
    for n in range(10):
        log_in_to_admin("wrong", REMOTE_ADDR=f"192.0.2.{n}")
    auth("login", email=ADA, password=PASSWORD).expect(429)

    auth("password-reset", email=ADA).expect(202)
    auth("password-reset/confirm", token=mailed_token(ADA, "reset"), password=NEW).expect(204)

    auth("login", email=ADA, password=NEW).expect(200)


def test_parallel_guesses_do_not_pass_the_limit(transactional_db):
    def guess(_):
        try:
            return auth("login", email=ADA, password="wrong").status
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(guess, range(16))) == [401] * 10 + [429] * 6
