from dataclasses import replace

import pytest
from rest_framework.exceptions import ValidationError

from channels_app import errors
from channels_app.transport import aws
from tests.fakes import messages
from tests.fakes.http import Answer, Receiver
from tests.fakes.vendors.aws import Ses, Sns

both = pytest.mark.parametrize("vendor", [Ses, Sns], indirect=True)
sns = pytest.mark.parametrize("vendor", [Sns], indirect=True)


@pytest.fixture
def vendor(request, sender):
    with request.param() as fake:
        yield fake
    assert not fake.problems


def account(vendor, **changes):
    return messages.account(vendor.channel, vendor.provider, vendor.settings() | changes)


@both
def test_the_hosts_own_aws_set_up_is_ignored(sender, vendor, monkeypatch):
    with Receiver() as host:
        for name, value in {
            "AWS_ACCESS_KEY_ID": "HOSTKEYID0000000001",
            "AWS_SECRET_ACCESS_KEY": "host-secret",
            "AWS_SESSION_TOKEN": "host-token",
            "AWS_PROFILE": "missing",
            "AWS_MAX_ATTEMPTS": "5",
            "AWS_DEFAULTS_MODE": "auto",
            "AWS_USE_FIPS_ENDPOINT": "true",
            "AWS_EC2_METADATA_SERVICE_ENDPOINT": host.url,
            "AWS_ENDPOINT_URL": host.url,
            "http_proxy": host.url,
            "no_proxy": "",
            "NO_PROXY": "",
        }.items():
            monkeypatch.setenv(name, value)
        aws._session.cache_clear()
        vendor.script(Answer(500))
        config = vendor.account()
        first, second = [sender.send(config, vendor.message()) for _ in range(2)]

    assert type(first.error) is errors.Temporary
    assert second.receipt.provider_id == vendor.last_id
    assert vendor.sends == 2
    assert not host.requests


@both
def test_a_config_without_keys_sends_nothing(sender, vendor):
    config = vendor.account()
    config = replace(config, settings={**config.settings, "secret_access_key": ""})

    assert type(sender.send(config, vendor.message()).error) is errors.BadConfig
    assert not vendor.server.requests


@both
@pytest.mark.parametrize(
    ("name", "value"),
    [("region", "example.com/"), ("region", "s3"), ("base_url", "https://aws.example.com")],
)
def test_settings_that_point_outside_aws_are_refused(vendor, name, value):
    with pytest.raises(ValidationError) as refusal:
        account(vendor, **{name: value})

    assert list(refusal.value.detail) == [name]


@sns
def test_an_sms_is_transactional_and_carries_its_sender(sender, vendor):
    sender.send(account(vendor, sender_id="Shop"), vendor.message(text="رمزك 1234 & more"))

    form = vendor.server.requests[0].form()
    entries = [f"MessageAttributes.entry.{number}" for number in (1, 2)]
    assert (form["PhoneNumber"], form["Message"]) == (vendor.address, "رمزك 1234 & more")
    assert {form[f"{entry}.Name"]: form[f"{entry}.Value.StringValue"] for entry in entries} == {
        "AWS.SNS.SMS.SMSType": "Transactional",
        "AWS.SNS.SMS.SenderID": "Shop",
    }


@sns
def test_an_overlong_sms_fails_with_the_limit(sender, vendor):
    error = sender.send(vendor.account(), vendor.message(text="x" * 1700)).error

    assert type(error) is errors.BadContent
    assert "1600" in str(error)
    assert vendor.sends == 0


@sns
@pytest.mark.parametrize("body", ["", "Welcome", "<html>Welcome</html>"])
def test_a_response_without_an_id_is_not_a_success(sender, vendor, body):
    vendor.script(Answer(200, body))

    assert type(sender.send(vendor.account(), vendor.message()).error) is errors.OutcomeUnknown
