"""The message of a step with no template leaves out secrets."""

import json

import pytest

from tests.emails import above_footer
from tests.notifications.routing.test_timing import ADA, HOUR, route, time_passes

MARK = "marker-4242"
SECRET_NAMES = (
    "client_secret", "clientSecret", "CLIENTSECRET", "password", "password_hash", "accessToken",
    "card_number", "cardNo", "cc_num", "credit_card", "pan", "security_code", "ssn",
    "refresh-token", "token2", "api_key", "APIKey", "X-API-Key", "aws_access_key_id", "privateKey",
    "Authorization", "Set-Cookie", "credentials", "signature", "cvc", "smtp_pass", "card_pin",
)  # fmt: skip


def test_only_the_values_whose_names_mark_secrets_are_left_out(tenant):
    tenant.config("email")
    tenant.rule("email")
    plain = dict.fromkeys(("code", "key", "issue_key", "author", "secretary", "shipping"), "x")
    tenant.event(data=dict.fromkeys(SECRET_NAMES, MARK) | plain, to=[ADA])

    tenant.settle()

    lines = above_footer(tenant.delivery()["content"]["text"]).splitlines()
    assert lines == [f"{name.capitalize().replace('_', ' ')}: x" for name in plain]


@pytest.mark.parametrize("channel", ["email", "chat"])
def test_secrets_are_left_out_at_any_depth(tenant, channel):
    tenant.config(channel)
    tenant.rule(channel)
    data = {
        "data": {"object": {"client_secret": MARK, "amount": 2000}},
        "charges": [{"tokens": [MARK]}],
        "credentials": {"user": {"id": MARK}},
        "headers": [{"name": "Authorization", "value": MARK}],
    }
    tenant.event("payment_intent.succeeded", data=data, to=[ADA])

    tenant.settle()

    content = json.dumps(tenant.delivery()["content"])
    assert "Data object amount: 2000" in content and MARK not in content


def test_a_digest_leaves_out_secrets_too(tenant):
    tenant.config("email")
    tenant.rule({"channel": "email", "digest": {"window": HOUR}})
    tenant.events(2, data={"token": MARK, "order": 7}, to=[ADA])
    route()
    time_passes()

    tenant.settle()

    content = tenant.delivery()["content"]
    assert content["text"].count("Order: 7") == 2 and MARK not in json.dumps(content)
