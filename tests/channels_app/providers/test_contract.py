"""What every provider must do, through the sender, against its vendor's fake."""

from queue import SimpleQueue

import pytest

from channels_app import errors
from channels_app.providers.registry import providers
from tests.fakes.vendors import vendors
from tests.fakes.vendors.base import Case

VENDORS = vendors()
EXPECTED = {
    Case.TEMPORARY: errors.Temporary,
    Case.THROTTLED: errors.Throttled,
    Case.BAD_RECIPIENT: errors.BadRecipient,
    Case.BAD_CONTENT: errors.BadContent,
    Case.BAD_CREDENTIALS: errors.BadConfig,
    Case.TIMEOUT: errors.OutcomeUnknown,
    Case.GARBAGE: errors.OutcomeUnknown,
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


def test_every_provider_that_leaves_the_install_has_a_fake():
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
def test_sends_at_once_each_arrive_once(sender, vendor):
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
def test_a_failure_is_named_after_one_request_and_spoils_no_later_send(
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

    assert type(outcome.error) is EXPECTED[case], outcome
    assert str(outcome.error)
    assert outcome.receipt is None
    assert outcome.exchange.request
    assert (vendor.sends, vendor.accepted) == (before + 1, before)
    assert_no_secret(vendor, outcome)

    settings.TIDINGS_MAX_PROVIDER_SECONDS = usual_limit
    assert sender.send(account, vendor.message()).error is None
    assert (vendor.sends, vendor.accepted) == (before + 2, before + 1)


@pytest.mark.parametrize("key", VENDORS, ids="-".join)
def test_a_vendor_that_is_down_is_a_temporary_failure(sender, key):
    with VENDORS[key]() as vendor:
        account = vendor.account()

    outcome = sender.send(account, vendor.message())

    assert type(outcome.error) is errors.Temporary, outcome
    assert_no_secret(vendor, outcome)
