"""The message of a step with no template: what it leads with, and what it leaves out."""

import json
import re
from gettext import NullTranslations

import pytest

from notifications.content.default_message import default_message
from tests.emails import above_footer
from tests.notifications.content import payloads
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


def message(channel, event_type, data, **variables):
    context = {"event": {"type": event_type, "source": ""}, "data": data, **variables}
    return default_message(channel, context, NullTranslations())


@pytest.mark.parametrize("channel", ["email", "chat", "push"])
@pytest.mark.parametrize(
    ("event_type", "data", "start", "link"),
    [
        (
            "issue_comment.created",
            payloads.ISSUE_COMMENT,
            f"Comment body: {payloads.COMMENT}\nIssue title: Checkout total is wrong\n",
            f"{payloads.WEB}/issues/42#issuecomment-99",
        ),
        (
            "push",
            payloads.PUSH,
            "Head commit message: Fix a typo\nCommits 1 message: Round each line\n"
            "Commits 2 message: Test coupons\n",
            payloads.PUSH["compare"],
        ),
        (
            "pull_request",
            payloads.PULL_REQUEST,
            "Pull request title: Fix the checkout total\nPull request body: Rounds each line",
            f"{payloads.WEB}/pull/43",
        ),
        (
            "charge.failed",
            payloads.CHARGE_FAILED,
            "Data object failure message: Your card was declined.\n",
            payloads.RECEIPT,
        ),
    ],
    ids=["comment", "push", "pull request", "charge"],
)
def test_a_webhook_leads_with_its_prose_and_has_its_link(channel, event_type, data, start, link):
    content = message(channel, event_type, data)

    assert content["text"].startswith(start) and link in content["text"].split()
    assert "api.github.com" not in content["text"] and MARK not in json.dumps(content)


def test_a_plural_type_names_its_object_too():
    data = {"action": "opened", "issue": payloads.ISSUE_COMMENT["issue"]}

    text = message("chat", "issues.opened", data)["text"]

    assert text.startswith("Issue title: Checkout total is wrong\nIssue body: Steps to reproduce")


def test_a_small_event_keeps_its_order_after_its_prose():
    data = {"id": 7, "url": "https://api.example.com/7", "status": "paid", "note": "Ring twice"}

    text = message("chat", "order.paid", data)["text"]

    assert text == "Note: Ring twice\nId: 7\nUrl: https://api.example.com/7\nStatus: paid"


@pytest.mark.parametrize("channel", ["sms", "chat"])
def test_no_length_of_text_cuts_a_link(channel):
    link = "https://shop.example.com/orders/" + "7" * 30
    for length in range(0, 800, 7):
        data = {"message": f"{'x' * length} {link} and more", "url": link, "invoice": link}
        events = [{"type": "order", "source": "", "data": data}] * 2
        single = message(channel, "order", data)["text"]
        digest = message(channel, "order", data, events=events, digest={"count": 2})["text"]

        assert f"Url: {link}" in single and len(single) <= {"sms": 300, "chat": 1500}[channel]
        assert set(re.findall(r"\bht[^\s;]*", f"{single} {digest}")) == {link}


def test_a_short_message_prefers_plainly_named_facts():
    invoice = {
        **dict.fromkeys(("account_name", "billing_reason", "customer_name"), "other"),
        **{"currency": "usd", "customer_tax_status": "none", "number": "A-7", "status": "open"},
        "total": 4900,
    }
    context = {"event": {"type": "invoice.sent", "source": ""}, "data": invoice}
    lines = default_message("push", context, NullTranslations())["text"].splitlines()
    assert lines[:4] == ["Currency: usd", "Number: A-7", "Status: open", "Total: 4900"]
