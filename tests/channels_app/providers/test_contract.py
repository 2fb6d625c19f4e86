"""What every provider must do, through the sender, against its vendor's fake."""

import sys
from collections.abc import Collection
from importlib import import_module
from queue import SimpleQueue

import pytest

from channels_app import errors
from channels_app.providers.registry import providers
from tests.fakes.vendors import vendors
from tests.fakes.vendors.base import ADDRESS, CONFIG, MESSAGE, Case

VENDORS = vendors()
EXPECTED = {
    Case.TEMPORARY: (errors.Temporary, MESSAGE),
    Case.THROTTLED: (errors.Throttled, CONFIG),
    Case.BAD_RECIPIENT: (errors.BadRecipient, ADDRESS),
    Case.BAD_CONTENT: (errors.BadContent, MESSAGE),
    Case.BAD_CREDENTIALS: (errors.BadConfig, CONFIG),
    Case.TIMEOUT: (errors.OutcomeUnknown, MESSAGE),
    Case.GARBAGE: (errors.OutcomeUnknown, MESSAGE),
}
every_vendor = pytest.mark.parametrize("vendor", VENDORS, ids="-".join, indirect=True)


@pytest.fixture
def vendor(request, sender):
    with VENDORS[request.param]() as fake:
        yield fake
    assert not fake.problems


def assert_no_secret(vendor, outcome):
    shown = f"{outcome!r} {outcome.error}"
    assert vendor.secrets
    assert [secret for secret in vendor.secrets if secret in shown] == []


def class_and_scope(outcome):
    return outcome.error and (type(outcome.error), outcome.error.scope)


def codes_in_tables(key):
    """Every code in the provider's module-level `*_CODES` tables and `*_CODE` constants."""
    own = providers()[key].__module__
    names = [own, f"{own.rpartition('.')[0]}.errors"]
    modules = [sys.modules[name] for name in names if name in sys.modules]
    modules += map(import_module, VENDORS[key].error_modules)
    return {
        str(code)
        for module in modules
        for name, value in vars(module).items()
        if name.endswith(("_CODES", "_CODE")) and isinstance(value, Collection | int)
        for code in ([value] if isinstance(value, str | int) else value)
    }


def test_every_external_provider_has_a_fake():
    outbound = {key for key in providers() if key[1] != "capture" and key[0] != "in_app"}
    assert outbound == set(VENDORS)


@every_vendor
def test_a_message_is_sent_once_and_recorded(sender, vendor):
    outcome = sender.send(vendor.account(), vendor.message())

    assert outcome.error is None
    assert outcome.receipt.status == "sent"
    assert (vendor.sends, vendor.accepted) == (1, 1)
    assert outcome.exchange.request
    assert outcome.exchange.reply
    assert_no_secret(vendor, outcome)


@every_vendor
def test_concurrent_sends_each_arrive_once(sender, vendor):
    vendor.latency = 0.02
    account, outcomes = vendor.account(), SimpleQueue()

    sender.submit([(account, vendor.message(), outcomes.put) for _ in range(12)])

    assert [outcomes.get(timeout=30).error for _ in range(12)] == [None] * 12
    assert (vendor.sends, vendor.accepted) == (12, 12)


@pytest.mark.parametrize(
    ("vendor", "case"),
    [
        pytest.param(key, case, id="-".join([*key, case]))
        for key, fake in VENDORS.items()
        for case in Case
        if not fake.cannot.get(case)
    ],
    indirect=["vendor"],
)
def test_a_failure_is_classified_after_one_request_and_affects_no_later_send(
    sender, vendor, case, settings
):
    account, usual_limit = vendor.account(), settings.TIDINGS_MAX_PROVIDER_SECONDS
    if case is Case.TIMEOUT:
        # Import the SDK and get any token first, so that the short limit is spent on the send.
        assert sender.send(account, vendor.message()).error is None
        settings.TIDINGS_MAX_PROVIDER_SECONDS = 0.5
    before = vendor.sends
    vendor.script(case)

    outcome = sender.send(account, vendor.message())

    assert class_and_scope(outcome) == (EXPECTED | vendor.expected)[case], outcome
    assert str(outcome.error)
    assert outcome.receipt is None
    assert outcome.exchange.request
    assert (vendor.sends, vendor.accepted) == (before + 1, before)
    assert_no_secret(vendor, outcome)

    settings.TIDINGS_MAX_PROVIDER_SECONDS = usual_limit
    assert sender.send(account, vendor.message()).error is None
    assert (vendor.sends, vendor.accepted) == (before + 2, before + 1)


@every_vendor
def test_each_known_error_has_its_class_and_scope(sender, vendor):
    outcomes = {}
    for code, (reply, _, _) in vendor.known_errors.items():
        vendor.script(reply)
        outcomes[code] = sender.send(vendor.account(), vendor.message())
        assert_no_secret(vendor, outcomes[code])

    assert {code: class_and_scope(outcome) for code, outcome in outcomes.items()} == {
        code: (kind, scope) for code, (_, kind, scope) in vendor.known_errors.items()
    }
    assert (vendor.sends, vendor.accepted) == (len(outcomes), 0)


@pytest.mark.parametrize("key", VENDORS, ids="-".join)
def test_every_code_in_a_providers_tables_is_a_known_error_of_its_fake(key):
    assert VENDORS[key].known_errors
    assert codes_in_tables(key) - set(map(str, VENDORS[key].known_errors)) == set()


@pytest.mark.parametrize("key", VENDORS, ids="-".join)
def test_a_vendor_that_is_down_is_a_temporary_failure_of_the_config(sender, key):
    with VENDORS[key]() as vendor:
        account = vendor.account()

    outcome = sender.send(account, vendor.message())

    assert class_and_scope(outcome) == (errors.Temporary, CONFIG), outcome
    assert_no_secret(vendor, outcome)
