"""Addresses other than the fakes' are only checked here, never dialled."""

import asyncio
from ipaddress import ip_network

import pytest
from rest_framework.serializers import ValidationError

from channels_app import guard
from channels_app.errors import BadConfig
from channels_app.providers.webhook import Webhook
from channels_app.transport import addresses
from channels_app.transport.addresses import resolve_allowed
from channels_app.transport.sender import Account, Sender
from tests.fakes.http import Receiver
from tests.fakes.messages import message
from tests.fakes.server import HOST
from tests.fakes.smtp import MailServer

NOT_PUBLIC = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::1 2001::1 127.1 0x7f000001 2130706433 0177.0.0.1
    127.0.0.1. localhost LOCALHOST. app.localhost ①②⑦.0.0.1
"""


@pytest.fixture(autouse=True)
def dns(settings, monkeypatch):
    """The results of the next DNS look-ups. No network is allowed at first."""
    settings.TIDINGS_ALLOWED_NETWORKS = []
    answers = []
    monkeypatch.setattr(addresses, "look_up", lambda host: answers.pop(0))
    return answers


@pytest.mark.parametrize("host", NOT_PUBLIC.split())
def test_a_host_that_is_not_public_is_refused_when_saved(host):
    with pytest.raises(ValidationError, match="TIDINGS_ALLOWED_NETWORKS"):
        guard.HostField().run_validation(host)


@pytest.mark.parametrize("host", ["example.com", "1.2.3.4", "2a00::1", "64:ff9b::1.2.3.4"])
def test_a_public_host_is_accepted(host):
    assert guard.HostField().run_validation(host) == host


@pytest.mark.parametrize(
    "url",
    [
        "file:///tmp/x",
        "example.com/hook",
        "https://user:pass@example.com/",
        "https://example.com\\@example.org/",
        "https://example.com/a\r\nb",
        "https://example.com:99999/",
        "http://[::ffff:127.0.0.1]/",
        "http://0x7f.1/",
        "http://localhost:8000/",
    ],
)
def test_a_bad_url_is_refused_when_saved(url):
    with pytest.raises(ValidationError):
        guard.UrlField().run_validation(url)


def test_an_sdk_gets_only_its_vendors_hosts_or_a_listed_ip(settings):
    settings.TIDINGS_ALLOWED_NETWORKS = [ip_network("127.0.0.0/8")]
    field = guard.SdkUrlField(["api.vendor.example", "sms.*.vendor.example"])

    for url in ("https://api.vendor.example", "https://sms.eu.vendor.example", "http://127.0.0.1"):
        assert field.run_validation(url) == url
    for url in (
        "http://api.vendor.example",
        "https://api.vendor.example.other.example",
        "https://rented.vendor.example",
        "https://sms.a.b.vendor.example",
        "https://1.2.3.4",
        "http://localhost",
    ):
        with pytest.raises(ValidationError):
            field.run_validation(url)


def test_only_the_allowed_addresses_of_a_name_are_kept(dns):
    dns.append(["10.0.0.1", "1.2.3.4", "::1"])

    assert asyncio.run(resolve_allowed("mixed.test")) == ["1.2.3.4"]


def send_to(kind, host):
    """Send with settings that no serializer has seen, to a fake of our own."""
    sender = Sender()
    with Receiver() if kind == "webhook" else MailServer() as server:
        if kind == "webhook":
            settings = {"url": f"http://{host}:{server.port}/"} | Webhook.new_secrets()
            account = Account(1, 1, "webhook", "webhook", settings)
        else:
            account = Account(1, 1, "email", "smtp", server.settings(host=host))
        outcome = sender.send(account, message())
        sender.close()
    return outcome.error, server.connections


@pytest.mark.parametrize("kind", ["webhook", "smtp"])
@pytest.mark.parametrize("host", [HOST, "inside.test"])
def test_a_refused_address_is_never_dialled(dns, kind, host):
    dns.append([HOST])

    error, connections = send_to(kind, host)

    assert (type(error), connections) == (BadConfig, 0)
    assert "TIDINGS_ALLOWED_NETWORKS" in str(error)


@pytest.mark.parametrize("kind", ["webhook", "smtp"])
def test_the_address_that_was_checked_is_the_one_dialled(dns, settings, kind):
    settings.TIDINGS_ALLOWED_NETWORKS = [ip_network(HOST)]
    dns.extend([[HOST], []])

    assert send_to(kind, "changing.test") == (None, 1)
    assert dns == [[]]
