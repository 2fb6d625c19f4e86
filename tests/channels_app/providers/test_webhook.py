import gzip
import time
from dataclasses import replace
from email.utils import formatdate
from queue import SimpleQueue

import pytest
import standardwebhooks

from channels_app.errors import OutcomeUnknown, Temporary, Throttled
from channels_app.http import Request, parse_retry_after
from channels_app.messages import Exchange
from channels_app.providers.webhook import Webhook, WebhookSettings, encode_body
from tests.fakes import messages
from tests.fakes.http import ENDLESS, RESET, Answer, Receiver
from tests.fakes.server import HOST

SECRET = Webhook.new_secrets()["secret"]
MESSAGE = messages.message("webhook", "orders")


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


def hook(receiver, **settings):
    return messages.account(
        "webhook", "webhook", {"url": receiver.url, "secret": SECRET} | settings
    )


def test_every_attempt_verifies_and_carries_the_producers_own_bytes(sender, receiver):
    data = '{"z": 19.90, "a": 1e400, "big": 12345678901234567890123, "é": "\\u0000"}'
    message = replace(MESSAGE, event=replace(messages.EVENT, data=data))
    account = hook(receiver)
    receiver.script(500)

    sender.send(account, message)
    sender.send(account, message)

    expected = (
        '{"id":"evt_1","type":"order.shipped","source":"shop",'
        f'"created_at":"2026-05-04T03:02:01Z","data":{data}}}'
    ).encode()
    assert [request.body for request in receiver.requests] == [expected, encode_body(message)]
    for request in receiver.requests:
        standardwebhooks.Webhook(SECRET).verify(expected, dict(request.headers))
        assert request.headers["webhook-id"] == message.id
    assert receiver.connections == 1


@pytest.mark.parametrize("status", [301, 307])
def test_no_redirect_is_followed(sender, receiver, status):
    receiver.script(Answer(status, headers={"Location": f"{receiver.url}/elsewhere"}))

    assert type(sender.send(hook(receiver), MESSAGE).error) is Temporary
    assert len(receiver.requests) == 1


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_throttles(sender, receiver, status):
    receiver.script(Answer(status, headers={"Retry-After": "2.5"}))

    error = sender.send(hook(receiver), MESSAGE).error

    assert (type(error), error.retry_after) == (Throttled, 2.5)


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("30", 30), ("-5", 1), ("1e999", 3600), ("nan", None), ("soon", None), ("", None)],
)
def test_retry_after_is_bounded(value, seconds):
    assert parse_retry_after(value) == seconds


def test_retry_after_may_be_a_date():
    assert parse_retry_after(formatdate(time.time() + 90, usegmt=True)) == pytest.approx(90, abs=5)


@pytest.mark.parametrize(
    "answer",
    [
        ENDLESS,
        Answer(fault="stall"),
        Answer(body=b"\x00\xff\xed\xa0\x80" * 2000),
        Answer(body=gzip.compress(b"x" * 5_000_000), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "stalled", "binary", "compressed"],
)
def test_a_2xx_is_a_success_whatever_its_body(sender, receiver, answer, settings):
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 1.5
    receiver.script(answer)

    outcome = sender.send(hook(receiver), MESSAGE)

    assert outcome.error is None
    kept = outcome.exchange.reply_body
    assert len(kept.encode()) <= 4096
    assert "\0" not in kept
    assert ("xxxx" in kept) == (answer is ENDLESS)


def test_no_cookie_is_kept_and_no_proxy_is_used(sender, receiver, monkeypatch):
    receiver.answer = Answer(headers={"Set-Cookie": "session=abcdef"})
    account = hook(receiver)
    with Receiver() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        outcome = sender.send(account, MESSAGE)
        sender.send(account, MESSAGE)

    assert proxy.connections == 0
    assert "Cookie" not in receiver.requests[1].headers
    assert "abcdef" not in outcome.exchange.reply


def test_even_a_get_is_not_repeated_and_its_url_can_be_redacted(sender, receiver):
    receiver.script(200, RESET)
    account, exchange = hook(receiver), Exchange()
    request = Request(f"{receiver.url}/private?key=1", "GET", redact_url=True)
    sender.call(account, lambda provider: provider.http.send(request, exchange))

    with pytest.raises(OutcomeUnknown):
        sender.call(account, lambda provider: provider.http.send(request, exchange))

    assert len(receiver.requests) == 2
    assert exchange.request == f"GET {receiver.url}/[redacted]"


def test_no_pool_limit_holds_sends_back(sender, receiver):
    receiver.answer = Answer(fault="hang")
    account, outcomes = hook(receiver), SimpleQueue()

    sender.submit([(account, MESSAGE, outcomes.put)] * 150)

    receiver.wait_for(150)
    assert outcomes.empty()
    receiver.drop_connections()


@pytest.mark.parametrize(("name", "sent"), [(HOST, True), ("other.test", False)])
def test_https_needs_a_certificate_for_the_host(sender, trusted, name, sent):
    with Receiver(tls=name) as receiver:
        outcome = sender.send(hook(receiver), MESSAGE)

    assert len(receiver.requests) == sent
    assert (outcome.error is None) if sent else ("certificate" in str(outcome.error))


@pytest.mark.parametrize(
    "wrong",
    [
        {"secret": "hunter2"},
        {"secret": "whsec_c2hvcnQ="},
        {"secret": "whsec_" + "é" * 40},
        {"headers": {"Webhook-Signature": "v1,x"}},
        {"headers": {"Host": "internal"}},
        {"headers": {"X-A": "1\r\nX-B: 2"}},
        {"headers": {"X A": "1"}},
    ],
)
def test_bad_settings_are_refused_by_name(wrong):
    schema = WebhookSettings(data={"url": "https://example.com/", "secret": SECRET} | wrong)

    assert not schema.is_valid()
    assert list(schema.errors) == list(wrong)


def test_during_a_rotation_either_secret_verifies_and_afterwards_only_the_new(sender, receiver):
    old = Webhook.new_secrets()["secret"]
    receiver.script(Answer(200, f"Still using {old}"))

    outcome = sender.send(hook(receiver, previous_secret=old), MESSAGE)
    sender.send(hook(receiver), MESSAGE)

    during, after = [(request.body, dict(request.headers)) for request in receiver.requests]
    for secret, request in [(old, during), (SECRET, during), (SECRET, after)]:
        assert standardwebhooks.Webhook(secret).verify(*request)["id"] == "evt_1"
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        standardwebhooks.Webhook(old).verify(*after)
    assert old not in repr(outcome)
