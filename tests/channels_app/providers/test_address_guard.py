"""The address guard covers every provider's settings. A fake network blocks real connections.

The settings are found in the providers' schemas, so a new provider is covered by its fake alone.
"""

import json
import re
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from ipaddress import ip_network
from itertools import count

import pytest
from rest_framework import serializers

from channels_app import guard
from channels_app.errors import BadConfig, BadContent, OutcomeUnknown, SendError, Temporary
from channels_app.providers.registry import providers
from channels_app.whatsapp.manager import Draft, TemplateManager
from tests.fakes import messages
from tests.fakes.http import Answer, Receiver
from tests.fakes.network import INSIDE, Network
from tests.fakes.server import HOST
from tests.fakes.smtp import MailServer
from tests.fakes.vendors import vendors
from tests.fakes.vendors.smtp import SmtpRelay

VENDORS = vendors()
REVISIONS = count(2)
# Each is a name or notation for INSIDE, or for a range that is never public.
REFUSED_HOSTS = [
    INSIDE, "inside.test", "INSIDE.test.", "2130706434", "0177.0.0.02", "0x7f000002", "0x7f.0.0.2",
    "127.2", "127.0.2", "127.0.0.2.", "127.000.000.002", "::ffff:127.0.0.2", "::ffff:7f00:2",
    "::127.0.0.2", "64:ff9b::7f00:2", "64:ff9b:1::7f00:2", "2002:7f00:2::", "::1", "::", "0.0.0.0",
    "0", "localhost", "app.localhost.", "①②⑦.0.0.②", "127。0。0。2", "ínside.test", "127.0.0.%32",
    f"{HOST}@{INSIDE}", f"{HOST}:1@inside.test", f"{INSIDE}#@{HOST}", f"{INSIDE}\\@{HOST}",
]  # fmt: skip
# For a setting that is not meant to hold a host, but may be joined to a URL.
HOST_INJECTIONS = [
    "http://inside.test/",
    "inside.test",
    "@inside.test/",
    "//inside.test/",
    ".inside.test",
]


def settings_in(schema, path=()):
    """The path and field of every setting, nested ones too."""
    for name, field in schema().fields.items():
        if inner := getattr(field, "schema", None):
            yield from settings_in(inner, (*path, name))
        else:
            yield (*path, name), field


def holds_host(path, field):
    is_guarded = isinstance(field, guard.HostField | guard.UrlField)
    return is_guarded or bool(re.search("(host|ur[li]|endpoint|server|proxy)$", path[-1]))


SETTINGS = [
    (kind, path, field)
    for kind in VENDORS
    for path, field in settings_in(providers()[kind].settings_schema)
]
HOSTS = [(kind, path) for kind, path, field in SETTINGS if holds_host(path, field)]


def parametrize_settings(pairs):
    cases = [pytest.param(kind, path, id="-".join([*kind, *path])) for kind, path in pairs]
    return pytest.mark.parametrize(("vendor", "path"), cases, indirect=["vendor"])


def dialled_by_sdk(kind, path):
    return any(isinstance(f, guard.SdkUrlField) for *at, f in SETTINGS if at == [kind, path])


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """Autouse, so that the network is blocked before the sender creates its event loop."""
    return Network(monkeypatch)


@pytest.fixture
def vendor(request, network):
    setting = (request.param, request.node.callspec.params.get("path"))
    if setting == (("email", "smtp"), ("token_url",)):
        yield request.getfixturevalue("oauth_relay")
        return
    with VENDORS[request.param]() as fake:
        network.admit(fake.server)
        yield fake


@pytest.fixture
def oauth_relay(network, trusted):
    """SMTP's usual fake takes a password, so it has no use for a `token_url`."""
    relay = SmtpRelay()
    relay.server = MailServer(security="starttls")
    relay.server.tokens = {("hello@acme.example", "access-token")}
    with relay, Receiver(Answer(json={"access_token": "access-token", "expires_in": 60})) as issuer:
        network.admit(relay.server), network.admit(issuer)
        oauth = {"client_id": "app", "client_secret": "app-secret", "token_url": issuer.url}
        relay.settings = lambda: relay.server.settings(**oauth)
        yield relay


def with_setting(vendor, path, change):
    *outer, name = path
    parent = settings = deepcopy(vendor.settings())
    for step in outer:
        parent = parent[step]
    parent[name] = change(parent.get(name))
    return settings


def with_host(vendor, path, host):
    """The fake's own settings, with another host in one of them."""

    def replace_host(value):
        if value == HOST:
            return host
        named = f"[{host}]" if ":" in host and "@" not in host else host
        return (value or f"{vendor.url}/token").replace(HOST, named, 1)

    return with_setting(vendor, path, replace_host)


def validated_account(vendor, settings):
    """The account with these settings, or None if they are refused."""
    try:
        return messages.account(vendor.channel, vendor.provider, settings)
    except serializers.ValidationError:
        return None


@lru_cache(1)
def valid_account(vendor):
    return vendor.account()


def unvalidated_account(vendor, path, host):
    """An account with this host, as if saved while the operator still allowed it."""
    account = valid_account(vendor)
    settings = {**account.settings, path[0]: with_host(vendor, path, host)[path[0]]}
    return replace(account, revision=next(REVISIONS), settings=settings)


def test_every_provider_has_a_host_setting_that_is_tested():
    assert {kind for kind, _ in HOSTS} == set(VENDORS)
    assert (("push", "fcm"), ("service_account", "token_uri")) in HOSTS


@parametrize_settings((kind, path) for kind, path in HOSTS if len(path) == 1)
def test_a_refused_address_cannot_be_saved(sender, vendor, path):
    for host in (INSIDE, "0x7f000002", "::ffff:127.0.0.2", f"{HOST}@{INSIDE}"):
        assert validated_account(vendor, with_host(vendor, path, host)) is None, host


@parametrize_settings(HOSTS)
def test_a_refused_address_is_not_dialled_in_any_notation(network, sender, vendor, path):
    for host in REFUSED_HOSTS:
        error = sender.send(unvalidated_account(vendor, path, host), vendor.message()).error
        assert isinstance(error, SendError), host
        assert (network.stopped, vendor.sends) == ([], 0), host


@parametrize_settings(HOSTS)
def test_the_error_says_how_to_allow_an_address_and_an_allowed_one_is_dialled(
    network, sender, vendor, path, settings
):
    error = sender.send(unvalidated_account(vendor, path, INSIDE), vendor.message()).error
    assert isinstance(error, BadConfig) and "TIDINGS_ALLOWED_NETWORKS" in str(error)
    assert network.stopped == []

    settings.TIDINGS_ALLOWED_NETWORKS = [ip_network(HOST), ip_network(INSIDE)]
    sender.send(unvalidated_account(vendor, path, INSIDE), vendor.message())
    assert network.stopped == [INSIDE]


@parametrize_settings((kind, path) for kind, path in HOSTS if not dialled_by_sdk(kind, path))
def test_only_the_checked_address_is_dialled_when_dns_results_are_mixed_or_change(
    network, sender, vendor, path
):
    network.answer("mixed.test", [INSIDE, "::1", HOST, "::ffff:127.0.0.2"])
    network.answer("changing.test", [HOST], [INSIDE])

    def send(name):
        return sender.send(
            validated_account(vendor, with_host(vendor, path, name)), vendor.message()
        ).error

    assert [send("mixed.test"), send("changing.test")] == [None, None]
    assert vendor.accepted == 2
    # A further send may reuse the checked address, or ask again and be refused.
    assert isinstance(send("changing.test"), BadConfig | None)
    assert network.stopped == []


@parametrize_settings((kind, path) for kind, path in HOSTS if dialled_by_sdk(kind, path))
def test_an_sdk_that_does_its_own_dns_gets_no_host_name_from_a_tenant(
    network, sender, vendor, path
):
    network.answer("changing.test", [HOST], [INSIDE])

    assert validated_account(vendor, with_host(vendor, path, "changing.test")) is None
    assert sender.send(unvalidated_account(vendor, path, "changing.test"), vendor.message()).error
    assert (network.asked, vendor.server.connections) == ([], 0)


@pytest.mark.parametrize("vendor", VENDORS, ids="-".join, indirect=True)
def test_no_other_setting_and_no_recipient_changes_the_host(network, sender, vendor):
    paths = [
        path
        for kind, path, field in SETTINGS
        if kind == (vendor.channel, vendor.provider)
        and isinstance(field, serializers.CharField)
        and not holds_host(path, field)
    ]
    for text in HOST_INJECTIONS:
        for path in paths:
            if account := validated_account(
                vendor, with_setting(vendor, path, lambda _, text=text: text)
            ):
                sender.send(account, vendor.message())
        sender.send(vendor.account(), messages.message(vendor.channel, text, url=text))

    assert (network.asked, network.stopped) == ([], [])


@parametrize_settings((kind, path) for kind, path in HOSTS if path != ("host",))
@pytest.mark.parametrize("status", [302, 307])
def test_no_redirect_is_followed_even_to_an_allowed_address(network, sender, vendor, path, status):
    with Receiver() as target, Receiver(Answer(status, headers={"Location": target.url})) as first:
        network.admit(target), network.admit(first)
        account = validated_account(
            vendor, with_setting(vendor, path, lambda _: f"{first.url}/moved")
        )
        error = sender.send(account, vendor.message()).error

    assert isinstance(error, SendError)
    assert (len(first.requests), target.connections) == (1, 0)


@parametrize_settings(pair for pair in HOSTS if issubclass(providers()[pair[0]], TemplateManager))
def test_template_requests_pass_the_same_guard(network, sender, vendor, path):
    draft = Draft("shipped", "en", "utility", {"body": "Hello"})
    for operation in (lambda p: p.submit(draft), lambda p: p.status("1"), lambda p: p.templates()):
        for host in (INSIDE, "inside.test"):
            with pytest.raises(BadConfig, match="TIDINGS_ALLOWED_NETWORKS"):
                sender.call(unvalidated_account(vendor, path, host), operation)

    assert network.stopped == []


@pytest.mark.parametrize("vendor", [("whatsapp", "meta")], indirect=True)
def test_the_example_of_a_media_header_is_fetched_through_the_guard(network, sender, vendor):
    def submit(url):
        wording = {"body": "Hello", "header": {"type": "image", "example": url}}
        with pytest.raises(BadContent, match="example"):
            sender.call(vendor.account(), lambda p: p.submit(Draft("a", "en", "utility", wording)))

    for host in REFUSED_HOSTS:
        submit(f"http://[{host}]/" if ":" in host and "@" not in host else f"http://{host}/")
    with Receiver(Answer(302, headers={"Location": f"{vendor.url}/sample.png"})) as moved:
        submit(network.admit(moved).url)

    assert (network.stopped, vendor.server.connections) == ([], 0)


@parametrize_settings((kind, path) for kind, path in HOSTS if path != ("host",))
def test_an_endless_reply_is_cut_off_by_its_size(network, sender, vendor, path, settings):
    # The time for a reply's body is a third of this, so it is not what ends the reading.
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 15
    with Receiver(Answer(500, fault="endless")) as endless:
        url = f"{network.admit(endless).url}/endless"
        outcome = sender.send(
            validated_account(vendor, with_setting(vendor, path, lambda _: url)), vendor.message()
        )

    assert isinstance(outcome.error, Temporary | OutcomeUnknown) and outcome.seconds < 5
    assert len(outcome.exchange.reply_body) <= settings.TIDINGS_MAX_KEPT_REPLY_BYTES


@pytest.mark.parametrize("vendor", VENDORS, ids="-".join, indirect=True)
def test_no_text_of_an_event_becomes_a_header(sender, vendor):
    text = "Hi\r\nX-Injected: 1\r\n\r\n"
    event = replace(messages.EVENT, type=text, source=text, data=json.dumps({text: text}))

    outcome = sender.send(vendor.account(), vendor.message(event=event, subject=text, text=text))

    (*_, arrived) = vendor.server.wait_for(1)
    headers = arrived.parsed if vendor.provider == "smtp" else arrived.headers
    assert (outcome.error, headers.get("X-Injected")) == (None, None)
