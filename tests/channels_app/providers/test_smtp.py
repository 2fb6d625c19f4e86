import pytest

from channels_app.errors import (
    BadConfig,
    OutcomeUnknown,
    Scope,
    Temporary,
)
from channels_app.providers.smtp import SmtpSettings
from tests.fakes import messages
from tests.fakes.messages import message
from tests.fakes.smtp import DROP, HANG, MailServer

LOGIN = ("acme", "pässword-1")


@pytest.fixture
def server():
    with MailServer() as server:
        yield server


def relay(server, **changes):
    return messages.account("email", "smtp", server.settings(**changes))


@pytest.mark.parametrize("security", ["none", "starttls", "tls"])
def test_it_logs_in_and_keeps_the_connection(sender, trusted, security):
    with MailServer(security=security, login=LOGIN) as server:
        account = relay(server)
        errors = [sender.send(account, message()).error for _ in range(3)]

    assert errors == [None] * 3
    assert [mail.tls for mail in server.messages] == [security != "none"] * 3
    assert server.connections == 1


@pytest.mark.parametrize(
    ("offered", "asked", "cause"),
    [
        ({"security": "starttls", "certificate": "other.test"}, {}, "certificate"),
        ({"security": "tls", "certificate": "other.test"}, {}, "certificate"),
        ({}, {"security": "starttls"}, "STARTTLS"),
        ({}, {"security": "tls"}, "TLS"),
        ({"login": LOGIN}, {"password": "wrong-password"}, "535"),
    ],
)
def test_nothing_is_sent_without_the_security_asked_for(sender, trusted, offered, asked, cause):
    with MailServer(**offered) as server:
        error = sender.send(relay(server, **asked), message()).error

    assert type(error) is BadConfig, error
    assert cause in str(error)
    assert server.transactions == 0


def test_an_unknown_authority_is_not_trusted(sender):
    with MailServer(security="starttls") as server:
        assert "certificate" in str(sender.send(relay(server), message()).error)


def test_dropped_connections_cost_no_attempt_and_make_no_duplicate(sender):
    addresses = [f"user{n}@example.com" for n in range(100)]
    with MailServer(drop_after=30) as server:
        account = relay(server)
        errors = [sender.send(account, message(address=address)).error for address in addresses]
        server.drop_connections()
        errors.append(sender.send(account, message(address="last@example.com")).error)

    assert errors == [None] * 101
    assert [mail.recipients[0] for mail in server.messages] == [*addresses, "last@example.com"]


@pytest.mark.parametrize("reply", [HANG, "421 4.4.2 Idle too long", "452 4.5.3 Too many messages"])
def test_a_reused_connection_that_fails_is_replaced(sender, server, settings, reply):
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 1.5
    account = relay(server)
    sender.send(account, message())
    server.script("MAIL", reply)

    assert sender.send(account, message()).error is None
    assert (len(server.messages), server.connections) == (2, 2)


def test_a_connection_is_renewed_after_a_hundred_messages(sender, server):
    account = relay(server)
    for _ in range(101):
        sender.send(account, message())

    assert (len(server.messages), server.connections) == (101, 2)


def test_a_drop_after_the_content_is_not_sent_again(sender, server):
    account = relay(server)
    sender.send(account, message())
    server.script("DATA", DROP)

    assert type(sender.send(account, message()).error) is OutcomeUnknown
    assert server.transactions == 2


@pytest.mark.parametrize(
    ("address", "reply", "scope"),
    [
        ("ada@example.com", HANG, Scope.ROUTE),
        ("copy@example.org", HANG, Scope.MESSAGE),
        ("copy@example.org", "450 4.2.0 Greylisted", Scope.MESSAGE),
    ],
)
def test_a_recipient_that_must_wait_postpones_the_message(
    sender, server, settings, address, reply, scope
):
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 0.3 if reply == HANG else 10
    server.script("RCPT", *([reply] if address == "ada@example.com" else [None, reply]))

    error = sender.send(relay(server), message(cc=("copy@example.org",))).error

    assert (type(error), error.scope, server.messages) == (Temporary, scope, [])


@pytest.mark.parametrize("reply", ["550 5.1.1 No such user", "554 5.7.1 Relay access denied"])
def test_a_refused_copy_does_not_stop_the_message(sender, server, reply):
    server.refuse["gone@example.com"] = reply

    outcome = sender.send(relay(server), message(cc=("gone@example.com",), bcc=("b@example.com",)))

    (mail,) = server.messages
    assert mail.recipients == ["ada@example.com", "b@example.com"]
    assert b"b@example.com" not in mail.raw
    assert "gone@example.com was refused" in outcome.receipt.detail
    assert reply in outcome.exchange.reply


def test_dots_and_long_links_arrive_intact(sender, server):
    text, link = ".\n.hidden\n..\nQUIT\n", f"<https://example.com/u/{'a1' * 200}>"

    sender.send(relay(server), message(text=text, headers={"List-Unsubscribe": link}))

    (mail,) = server.messages
    assert mail.text == text
    assert f"\r\nList-Unsubscribe: {link}\r\n".encode() in mail.raw


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"from_email": "nobody"}, "from_email"),
        ({"username": "acme"}, "password"),
        ({"security": "ssl"}, "security"),
        ({"host": "smtp://example.com"}, "host"),
    ],
)
def test_bad_settings_are_refused_by_name(wrong, field):
    schema = SmtpSettings(data={"host": "example.com", "from_email": "a@example.com"} | wrong)

    assert not schema.is_valid()
    assert list(schema.errors) == [field]
