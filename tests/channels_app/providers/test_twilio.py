from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.test import RequestFactory
from django.utils import timezone

from channels_app import errors
from channels_app.callbacks import UnverifiedCallback
from channels_app.transport.addresses import is_public_url
from tests.fakes.http import Answer
from tests.fakes.vendors.twilio import TwilioSms, error, signature

URL = "https://tidings.example:8443/callbacks/c1"


@pytest.fixture
def twilio():
    with TwilioSms() as fake:
        yield fake
    assert not fake.problems


@pytest.fixture
def call_back(sender, twilio):
    def call_back(form, url=URL, signed=None, headers=None, **settings):
        account = twilio.account()
        provider = sender.provider(replace(account, settings={**account.settings, **settings}))
        headers = {"X-Twilio-Signature": signed or signature(url, form), **(headers or {})}
        request = RequestFactory().post(
            "/", urlencode(form), "application/x-www-form-urlencoded", headers=headers
        )
        return provider.hear(request, url)

    return call_back


def test_a_callback_names_the_delivery_and_the_id_that_the_send_returned(sender, twilio, call_back):
    message = twilio.message(callback_url=URL)
    outcome = sender.send(twilio.account(), message)
    [sent] = twilio.messages
    url, fragment = sent["StatusCallback"].split("#")

    [receipt] = call_back({"MessageSid": sent["sid"], "MessageStatus": "delivered"}, url).receipts

    assert fragment == "rc=3&rp=ct,rt,5xx"
    assert (receipt.status, receipt.delivery_id) == ("delivered", message.id)
    assert receipt.provider_id == outcome.receipt.provider_id


def test_twilio_is_not_given_a_callback_that_it_would_refuse():
    refused = [
        "http://localhost:8000",
        "http://127.0.0.1:8000",
        "http://web",
        "https://a_b.example",
    ]
    assert [url for url in [*refused, URL] if is_public_url(url)] == [URL]


def test_a_text_over_1600_characters_fails_without_a_request(sender, twilio):
    outcome = sender.send(twilio.account(), twilio.message(text="x" * 1700))

    assert type(outcome.error) is errors.BadContent
    assert "1,600" in str(outcome.error)
    assert twilio.sends == 0
    assert sender.send(twilio.account(), twilio.message(text="x" * 1600)).error is None


def test_a_message_does_not_outlive_its_ttl_in_twilios_queue(sender, twilio):
    sender.send(twilio.account(), twilio.message(expires_at=timezone.now() + timedelta(minutes=5)))

    assert 240 < int(twilio.messages[0]["ValidityPeriod"]) <= 300


def test_a_number_that_replied_stop_is_suppressed_as_such(sender, twilio):
    twilio.script(error(400, 21610, "Attempt to send to unsubscribed recipient"))

    assert sender.send(twilio.account(), twilio.message()).error.suppress == "stop"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (error(400, 21606, "Not a valid sender"), errors.BadConfig),
        (error(400, 99999, "Something new"), errors.Refused),
        (Answer(502, "<html>Bad gateway</html>"), errors.Temporary),
        (Answer(200, "<html>Welcome</html>"), errors.OutcomeUnknown),
    ],
)
def test_errors_are_classified_by_code_and_then_by_status(sender, twilio, answer, expected):
    twilio.script(answer)

    assert type(sender.send(twilio.account(), twilio.message()).error) is expected


def test_the_hosts_twilio_variables_are_ignored(sender, twilio, monkeypatch):
    monkeypatch.setenv("TWILIO_AUTH_TOKEN", "the-hosts-own")
    account = twilio.account()
    blank = replace(account, settings={**account.settings, "auth_token": ""})

    assert type(sender.send(blank, twilio.message()).error) is errors.BadConfig
    assert twilio.sends == 0


@pytest.mark.parametrize("signed_url", [URL, URL.replace(":8443", "")])
def test_a_signature_is_accepted_with_or_without_the_port(call_back, signed_url):
    form = {"MessageSid": "SM1", "MessageStatus": "sent"}

    assert call_back(form, signed=signature(signed_url, form)).receipts[0].status == "sent"
    with pytest.raises(UnverifiedCallback):
        call_back(form, signed=signature(signed_url, form, key="another account's token"))


def test_a_shared_key_signature_needs_the_signing_key(call_back):
    form = {"MessageSid": "SM1", "MessageStatus": "sent"}
    headers = {"X-Twilio-Webhooks-Signature-Settings": "key=k1,algorithm=HMAC_SHA256"}

    assert call_back(
        form, URL, signature(URL, form, "k", "sha256"), headers, signing_key="k"
    ).receipts
    with pytest.raises(UnverifiedCallback):
        call_back(form, URL, signature(URL, form, "", "sha256"), headers)


@pytest.mark.parametrize(
    ("status", "code", "expected"),
    [
        ("sending", "", []),
        ("failed", "21614", [("bounced", "hard_bounce")]),
        ("undelivered", "30006", [("failed", "")]),
        ("undelivered", "30003", [("failed", "")]),
        ("failed", "21610", [("failed", "stop")]),
    ],
)
def test_only_a_permanent_failure_suppresses(call_back, status, code, expected):
    result = call_back({"MessageSid": "SM1", "MessageStatus": status, "ErrorCode": code})

    assert [(receipt.status, receipt.suppress) for receipt in result.receipts] == expected


@pytest.mark.parametrize(
    ("body", "keywords"), [(" stop\n", ["stop"]), ("START", ["start"]), ("Please stop by", [])]
)
def test_a_reply_opts_out_or_in_only_if_the_keyword_is_the_whole_message(call_back, body, keywords):
    result = call_back(
        {"MessageSid": "SM1", "SmsStatus": "received", "From": "+1415", "Body": body}
    )

    assert [(r.address, r.keyword) for r in result.replies] == [("+1415", k) for k in keywords]
    assert (result.reply, result.content_type) == ("<Response/>", "text/xml")
