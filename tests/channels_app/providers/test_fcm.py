from dataclasses import replace
from datetime import UTC, datetime, timedelta
from queue import SimpleQueue

import firebase_admin
import pytest

from channels_app.errors import BadConfig, BadContent, OutcomeUnknown, Refused, Temporary, Throttled
from channels_app.providers.fcm import DEFAULT_TOKEN_URL, FcmSettings, token_url
from tests.fakes.http import Answer, Receiver
from tests.fakes.vendors.base import Case
from tests.fakes.vendors.fcm import Fcm, refusal


@pytest.fixture
def fcm():
    with Fcm() as fake:
        yield fake
    assert not fake.problems


def test_a_push_has_its_ids_its_url_and_its_own_data(sender, fcm):
    message = fcm.message(data={"total": "19.90"}, url="shop://orders/7")

    outcome = sender.send(fcm.account(), message)

    assert outcome.receipt.provider_id == "projects/shop-app/messages/1"
    assert fcm.pushes == [
        {
            "token": fcm.address,
            "notification": {"title": "Order 7 has shipped", "body": "It is on its way."},
            "data": {
                "total": "19.90",
                "delivery_id": message.id,
                "event_id": "evt_1",
                "url": "shop://orders/7",
            },
        }
    ]


def test_a_push_expires_at_fcm_when_its_delivery_does(sender, fcm):
    account, expiry = fcm.account(), datetime.now(UTC) + timedelta(minutes=10)

    sender.send(account, fcm.message(expires_at=expiry))
    sender.send(account, fcm.message(expires_at=expiry + timedelta(days=99)))

    soon, late = fcm.pushes
    assert soon["apns"]["headers"] == {"apns-expiration": str(int(expiry.timestamp()))}
    assert 540 < int(soon["webpush"]["headers"]["TTL"]) <= 600
    assert late["android"] == {"ttl": "2419200s"}


def test_a_push_with_no_subject_has_no_title(sender, fcm):
    assert sender.send(fcm.account(), fcm.message(subject="")).error is None
    assert fcm.pushes[0]["notification"] == {"body": "It is on its way."}


@pytest.mark.parametrize("value", ["x" * 8000, "م" * 2100], ids=["ascii", "arabic"])
def test_too_much_data_fails_without_a_request(sender, fcm, value):
    error = sender.send(fcm.account(), fcm.message(data={"blob": value})).error

    assert type(error) is BadContent
    assert "too large" in str(error)
    assert fcm.server.requests == []


def test_an_unregistered_token_is_retired_whatever_the_error_text(sender, fcm):
    account = fcm.account()
    fcm.script(refusal(404, "NOT_FOUND", "UNREGISTERED", "Das Gerät ist fort."))

    dead, alive = [sender.send(account, replace(fcm.message(), address=to)) for to in "ab"]

    assert dead.error.suppress == "dead_token"
    assert alive.error is None


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (refusal(404, "NOT_FOUND", message="Requested entity was not found."), BadConfig),
        (refusal(400, "INVALID_ARGUMENT", "INVALID_ARGUMENT", "Token UNREGISTERED"), Refused),
        (refusal(503, "UNAVAILABLE", "UNAVAILABLE"), Temporary),
        (refusal(503, "UNAVAILABLE", headers={"Retry-After": "30"}), Throttled),
        (Answer(502, "<html>Bad gateway</html>"), Temporary),
        (Answer(302, headers={"Location": "/elsewhere"}), BadConfig),
        (Answer(200, "<html>Welcome</html>"), OutcomeUnknown),
        (Answer(json={}), OutcomeUnknown),
    ],
)
def test_no_other_response_retires_a_token(sender, fcm, answer, expected):
    fcm.script(answer)

    assert type(sender.send(fcm.account(), fcm.message()).error) is expected
    assert fcm.sends == 1


def test_a_used_up_quota_waits_a_minute_by_default(sender, fcm):
    account = fcm.account()
    fcm.script(Case.THROTTLED)
    fcm.script(refusal(429, "RESOURCE_EXHAUSTED", headers={"Retry-After": "5"}))

    assert [sender.send(account, fcm.message()).error.retry_after for _ in range(2)] == [60, 5]


def test_sends_share_one_access_token_until_it_is_refused(sender, fcm):
    account, outcomes = fcm.account(), SimpleQueue()
    sender.submit([(account, fcm.message(), outcomes.put) for _ in range(20)])
    assert [outcomes.get(timeout=30).error for _ in range(20)] == [None] * 20
    assert fcm.token_requests == 1

    fcm.script(Case.BAD_CREDENTIALS)
    sender.send(account, fcm.message())

    assert sender.send(account, fcm.message()).error is None
    assert fcm.token_requests == 2


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Answer(400, json={"error": "invalid_grant"}), BadConfig),
        (Answer(503), Temporary),
        (Answer(200, "<html>Welcome</html>"), Temporary),
        (Answer(json={}), Temporary),
    ],
)
def test_without_an_access_token_nothing_is_sent(sender, fcm, answer, expected):
    fcm.token_answer = answer

    assert type(sender.send(fcm.account(), fcm.message()).error) is expected
    assert (fcm.token_requests, fcm.sends) == (1, 0)


def test_each_config_has_its_own_app_until_it_is_closed(sender, fcm):
    outcomes = SimpleQueue()
    before = len(firebase_admin._apps)
    with Fcm(project="other-app") as other:
        pair = [(fake, fake.account()) for fake in (fcm, other)]
        sender.submit([(account, fake.message(), outcomes.put) for fake, account in pair * 5])
        assert [outcomes.get(timeout=30).error for _ in range(10)] == [None] * 10

    assert (fcm.accepted, other.accepted) == (5, 5)
    assert len(firebase_admin._apps) == before + 2
    sender.close()
    assert len(firebase_admin._apps) == before


def test_proxy_variables_are_ignored(sender, fcm, monkeypatch):
    with Receiver() as proxy:
        monkeypatch.delenv("NO_PROXY", raising=False)
        monkeypatch.delenv("no_proxy", raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("all_proxy", proxy.url.replace("http", "socks5"))

        assert sender.send(fcm.account(), fcm.message()).error is None
        assert proxy.requests == []


def test_a_key_files_token_uri_is_used_only_with_a_custom_base_url(fcm):
    account = {"service_account": fcm.settings()["service_account"]}

    assert token_url(account) == DEFAULT_TOKEN_URL
    assert token_url(account | {"base_url": "https://fcm.googleapis.com/"}) == DEFAULT_TOKEN_URL
    assert token_url(fcm.settings()) == f"{fcm.url}/token"
    assert token_url(fcm.settings() | {"token_url": f"{fcm.url}/own"}) == f"{fcm.url}/own"


def test_the_token_endpoint_is_behind_the_guard(sender, fcm, settings):
    account = fcm.account()
    settings.TIDINGS_ALLOWED_NETWORKS = []

    assert "not a public address" in str(sender.send(account, fcm.message()).error)
    assert fcm.server.requests == []


@pytest.mark.parametrize(
    "change",
    [{"type": "external_account"}, {"private_key": "key"}, {"project_id": "../x"}, "key.json", {}],
)
def test_anything_but_a_whole_service_account_is_refused(fcm, change):
    good = fcm.settings()["service_account"]
    account = good | change if change and isinstance(change, dict) else change
    schema = FcmSettings(data={"service_account": account})

    assert not schema.is_valid()
    assert list(schema.errors) == ["service_account"]


def test_the_key_files_public_parts_stay_in_ids_and_errors(sender):
    with Fcm(project="a-long-project-name") as fcm:
        sent = sender.send(fcm.account(), fcm.message())
    with Fcm() as fcm:
        fcm.token_answer = Answer(400, json={"error": "invalid_grant"})
        refused = sender.send(fcm.account(), fcm.message())

    assert sent.receipt.provider_id == "projects/a-long-project-name/messages/1"
    assert str(refused.error) == "Google refused the service account: invalid_grant"
