"""SMTP login by XOAUTH2, with a token from the client credentials grant."""

from base64 import b64encode
from queue import SimpleQueue

import pytest

from channels_app.errors import BadConfig, Scope, Temporary
from channels_app.providers.smtp import SmtpSettings
from tests.fakes import messages
from tests.fakes.http import Answer, Receiver
from tests.fakes.messages import message
from tests.fakes.smtp import MailServer

SECRET, USER = "smtp~client.secret-51ab", "hello@acme.example"
FIRST, SECOND = "smtp-access-token-1", "smtp-access-token-2"


@pytest.fixture
def issuer():
    def issue(request):
        token = f"smtp-access-token-{len(server.requests) + 1}"
        return Answer(json={"access_token": token, "expires_in": 3599})

    with Receiver(issue) as server:
        yield server


@pytest.fixture
def server(trusted):
    with MailServer(security="starttls") as server:
        server.tokens = {(USER, FIRST)}
        yield server


@pytest.fixture
def account(server, issuer):
    oauth = {"client_id": "app-1", "client_secret": SECRET, "token_url": issuer.url}
    return lambda **more: messages.account("email", "smtp", server.settings(**oauth, **more))


def test_concurrent_connections_log_in_with_one_token(sender, server, issuer, account):
    config, outcomes = account(), SimpleQueue()

    sender.submit([(config, message(), outcomes.put) for _ in range(4)])

    assert [outcomes.get(timeout=30).error for _ in range(4)] == [None] * 4
    assert (len(server.messages), server.connections) == (4, 4)
    assert [request.form() for request in issuer.requests] == [
        {
            "grant_type": "client_credentials",
            "client_id": "app-1",
            "client_secret": SECRET,
            "scope": "https://outlook.office365.com/.default",
        }
    ]


def test_the_mailbox_and_the_scope_can_be_named(sender, server, issuer, account):
    server.tokens = {("box@acme.example", FIRST)}

    outcome = sender.send(account(username="box@acme.example", oauth_scope="mail"), message())

    assert (outcome.error, issuer.requests[0].form()["scope"]) == (None, "mail")


def test_a_refused_token_is_a_bad_config_and_is_neither_shown_nor_kept(sender, server, account):
    server.tokens, config = {(USER, SECOND)}, account()

    outcome = sender.send(config, message())

    assert type(outcome.error) is BadConfig
    assert "535 5.7.3" in str(outcome.error)
    as_sent = b64encode(f"user={USER}\x01auth=Bearer {FIRST}\x01\x01".encode()).decode()
    assert [text for text in (FIRST, as_sent) if text in repr(outcome)] == []
    assert sender.send(config, message()).error is None


def test_a_token_that_stops_working_is_replaced_without_blaming_the_config(sender, server, account):
    config = account()
    sender.send(config, message())
    server.tokens = {(USER, SECOND)}
    server.drop_connections()

    error = sender.send(config, message()).error

    assert (type(error), error.scope) == (Temporary, Scope.CONFIG)
    assert sender.send(config, message()).error is None


def test_a_wrong_secret_is_a_bad_config_and_is_never_shown(sender, server, issuer, account):
    issuer.script(Answer(401, json={"error_description": f"AADSTS7000215: not {SECRET}"}))

    outcome = sender.send(account(), message())

    assert (type(outcome.error), server.connections) == (BadConfig, 0)
    assert "AADSTS7000215" in str(outcome.error)
    assert SECRET not in repr(outcome)


def test_a_server_without_xoauth2_is_not_sent_the_token(sender, server, account):
    server.tokens = None

    assert "does not offer AUTH XOAUTH2" in str(sender.send(account(), message()).error)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("client_id", None),
        ("client_secret", None),
        ("tenant_id", None),
        ("tenant_id", "a/../b"),
        ("password", "hunter2"),
        ("security", "none"),
    ],
)
def test_incomplete_or_unsafe_settings_are_refused_by_name(field, value):
    right = {"host": "example.com", "from_email": USER, "tenant_id": "acme.example"}
    given = right | {"client_id": "app-1", "client_secret": SECRET, field: value}
    schema = SmtpSettings(data={name: value for name, value in given.items() if value})

    assert not schema.is_valid()
    assert list(schema.errors) == [field]
