"""The backend's contract with Django. test_installed.py follows its mail to a mailbox."""

import pickle
from base64 import b64decode
from smtplib import SMTPException

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMessage, get_connection, send_mail
from django.utils.translation import gettext_lazy

from tests.fakes.http import Answer, Receiver
from tidings_client import TidingsError

REFUSED = Answer(400, json={"code": "invalid", "detail": "from: Not an allowed domain."})


@pytest.fixture(autouse=True)
def server(settings):
    with Receiver(Answer(202, json={"id": "e1"})) as receiver:
        settings.EMAIL_BACKEND = "tidings_client.django.EmailBackend"
        settings.TIDINGS = {"URL": receiver.url, "TENANT": "acme", "API_KEY": "tk_1", "RETRIES": 0}
        yield receiver


def message(*to, **options):
    return EmailMessage("Hello", "One\nTwo", "shop@acme.example", to, **options)


def test_the_envelope_has_every_recipient_without_their_name(server):
    lazy = gettext_lazy("Zoë <zoe@example.com>")
    assert message('"Doe, Jo" <jo@example.com>', cc=[lazy], bcc=["b@example.com", "<"]).send() == 1
    sent = server.requests[0].json()
    addresses = ["jo@example.com", "zoe@example.com", "b@example.com", "<"]
    assert sent["to"] == [{"email": address} for address in addresses]
    assert b64decode(sent["mime"]).endswith(b"\r\n\r\nOne\r\nTwo")


def test_a_refusal_is_raised_with_its_reason(server):
    server.script(REFUSED)
    with pytest.raises(SMTPException, match="Not an allowed domain") as raised:
        send_mail("Hello", "Text", "shop@other.example", ["a@example.com"])
    error = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(error, TidingsError)
    assert (error.status, error.code) == (400, "invalid")


def test_the_count_leaves_out_silent_failures_and_messages_for_nobody(server):
    server.script(REFUSED)
    messages = [message("a@example.com"), message(), message("b@example.com")]
    assert get_connection(fail_silently=True).send_messages(messages) == 1
    assert len(server.requests) == 2


def test_an_open_backend_keeps_its_connection_and_a_closed_one_can_send_again(server):
    with get_connection() as backend:
        assert [backend.send_messages([message("a@example.com")]) for _ in range(2)] == [1, 1]
    assert server.connections == 1
    assert backend.send_messages([message("a@example.com")]) == 1


@pytest.mark.parametrize(
    ("change", "named"), [({"API_KEY": None}, "needs API_KEY"), ({"TIMOUT": 1}, "keys: TIMOUT")]
)
def test_a_wrong_setting_is_named_even_when_failing_silently(settings, change, named):
    settings.TIDINGS |= change
    with pytest.raises(ImproperlyConfigured, match=named):
        message("a@example.com").send(fail_silently=True)
