import json
from xml.etree import ElementTree

import pytest

from channels_app.errors import BadContent, OutcomeUnknown, Temporary
from channels_app.providers.gateway import GatewaySettings
from tests.fakes import messages
from tests.fakes.http import Answer, Receiver
from tests.fakes.vendors.gateway import Gateway, result
from tests.fakes.vendors.msegat import Msegat

TO = "+966501234567"
KEY = 'k&y="/+ 0123'
TEXT = 'a", "to": "1&to=2 #%41+/../<b>\\\n{{ secrets.key }} مرحبا 😀'
FIELDS = "to={{ to }}&text={{text}}&key={{ secrets.key }}"
SENT = {"to": TO, "text": TEXT, "key": KEY}


@pytest.fixture
def gateway():
    with Receiver() as receiver:
        yield receiver


def send(sender, gateway, text=TEXT, **settings):
    settings |= {"base_url": gateway.url, "secrets": {"key": KEY}}
    account = messages.account("sms", "http", settings)
    return sender.send(account, messages.message("sms", TO, text=text))


def test_values_are_escaped_in_json(sender, gateway):
    body = '{"to": "{{ to }}", "text": "{{ text }}", "key": "{{ secrets.key }}"}'

    outcome = send(sender, gateway, body=body)

    assert gateway.requests[0].json() == SENT
    assert '"key": "[redacted]"' in outcome.exchange.request_body


def test_values_are_escaped_in_a_form(sender, gateway):
    outcome = send(sender, gateway, format="form", body=FIELDS)

    assert gateway.requests[0].form() == SENT
    assert gateway.requests[0].headers["Content-Type"] == "application/x-www-form-urlencoded"
    assert outcome.exchange.request_body.endswith("key=[redacted]")


def test_values_are_escaped_in_xml(sender, gateway):
    outcome = send(
        sender, gateway, format="xml", body='<sms key="{{ secrets.key }}">{{ text }}</sms>'
    )

    sms = ElementTree.fromstring(gateway.requests[0].body)
    assert (sms.get("key"), sms.text) == (KEY, TEXT)
    assert 'key="[redacted]"' in outcome.exchange.request_body


def test_values_are_escaped_in_a_url_which_is_not_recorded(sender, gateway):
    outcome = send(sender, gateway, method="GET", path="/{{ to_digits }}/{{ text }}?" + FIELDS)

    (request,) = gateway.requests
    assert (request.method, request.path) == ("GET", f"/966501234567/{TEXT}")
    assert list(request.query.items()) == list(SENT.items())
    assert outcome.exchange.request == f"GET {gateway.url}/[redacted]"


@pytest.mark.parametrize(
    ("text", "given"),
    [("a\r\nX-Admin: 1", {"headers": {"X-Text": "{{ text }}"}}), ("..", {"path": "/a/{{ text }}"})],
)
def test_a_value_that_would_change_the_request_fails_unsent(sender, gateway, text, given):
    assert type(send(sender, gateway, text, **given).error) is BadContent
    assert gateway.requests == []


@pytest.mark.parametrize(
    ("field", "settings"),
    [
        ("base_url", {"base_url": "https://{{to}}.example.com"}),
        ("base_url", {"base_url": "https://example.com/{{to}}"}),
        ("path", {"path": "{{ to }}.example.org/"}),
        ("path", {"path": "/?a={{ txet }}"}),
        ("headers", {"headers": {"X-Key": "{{ secrets.missing }}"}}),
        ("headers", {"headers": {"Host": "{{ to }}"}}),
        ("body", {"body": '{"text": {{ text }}}'}),
        ("body", {"body": '{"text": "{{ text | upcase }}"}'}),
        ("body", {"body": "{}", "method": "GET"}),
        ("success_codes", {"code_field": "status"}),
    ],
)
def test_a_mistake_in_the_settings_is_named(field, settings):
    schema = GatewaySettings(data={"base_url": "https://example.com"} | settings)

    assert not schema.is_valid()
    assert list(schema.errors) == [field]


@pytest.mark.parametrize(
    ("field", "settings"),
    [
        ("headers", {"headers": {"Authorization": "Bearer hunter2"}}),
        ("headers", {"headers": {"X-API-Key": "hunter2"}}),
        ("path", {"path": "/send?to={{ to }}&key=hunter2"}),
        ("body", {"body": '{"auth": {"apiKey" : "hunter2"}, "text": "{{ text }}"}'}),
        ("body", {"format": "form", "body": "user=shop&password=hunter2&to={{ to }}"}),
        ("body", {"format": "xml", "body": "<sms><pwd>hunter2</pwd>{{ text }}</sms>"}),
        ("body", {"format": "xml", "body": "<sms token='hunter2'>{{ text }}</sms>"}),
    ],
)
def test_a_credential_that_viewers_could_read_is_refused(tenant, gateway, field, settings):
    def post(settings):
        config = {"key": "sms", "channel": "sms", "provider": "http"}
        return tenant.post("channel-configs", config | {"settings": settings})

    settings = {"base_url": gateway.url, "secrets": {"key": KEY}, **settings}

    (error,) = post(settings).expect(400)["errors"]

    assert error["field"] == f"settings.{field}"
    assert "secrets" in error["message"] and "hunter2" not in error["message"]
    post(json.loads(json.dumps(settings).replace("hunter2", "{{ secrets.key }}"))).expect(201)


def test_a_plain_text_reply_is_read_by_pattern(sender, gateway):
    reading = {"success_codes": ["OK: *"], "id_after": "OK:", "error_codes": {"ERR [9]*": "stop"}}
    gateway.script(
        Answer(200, "OK: ab12\n"), Answer(400, "ERR [9] opted out"), Answer(200, "NOK: 1")
    )

    sent, stopped, refused = [send(sender, gateway, **reading) for _ in range(3)]

    assert sent.receipt.provider_id == "ab12"
    assert stopped.error.suppress == "stop"
    assert type(refused.error) is Temporary


def test_a_json_reply_is_read_by_path_and_a_200_alone_is_not_success(sender):
    with Gateway() as fake:
        for answer in (result(0, id=12), result(99, error="Try later"), Answer(200, "<html>")):
            fake.script(answer)
        sent, refused, garbled = [sender.send(fake.account(), fake.message()) for _ in range(3)]

    assert sent.receipt.provider_id == "12"
    assert str(refused.error) == "The gateway returned 99: Try later"
    assert type(garbled.error) is OutcomeUnknown


def test_msegats_result_is_read_from_its_code(sender):
    with Msegat() as fake:
        for code in ("1-555", 1, "M0000", "1140"):
            fake.script(Answer(json={"code": code}))
        *sent, refused = [sender.send(fake.account(), fake.message(text=TEXT)) for _ in range(4)]

    assert [outcome.receipt.provider_id for outcome in sent] == ["555", "", ""]
    assert type(refused.error) is BadContent
    sms = fake.server.requests[0].json()
    assert (sms["numbers"], sms["msg"]) == ("966501234567", TEXT)
