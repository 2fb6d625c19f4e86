from dataclasses import replace

import pytest
from django.test import RequestFactory

from channels_app.callbacks import (
    Keyword,
    KeywordReply,
    MalformedCallback,
    TemplateStatus,
    UnverifiedCallback,
)
from tests.fakes.vendors.meta import PHONE, VERIFY_TOKEN, Meta, webhook

OURS = {"metadata": {"phone_number_id": PHONE}}


@pytest.fixture
def meta():
    with Meta() as fake:
        yield fake
    assert not fake.problems


@pytest.fixture
def provider(sender, meta):
    return sender.provider(meta.account())


def post(provider, body, headers):
    return provider.hear(RequestFactory().post("/", body, "application/json", headers=headers), "")


def subscribe(provider, token):
    query = {"hub.mode": "subscribe", "hub.verify_token": token, "hub.challenge": "1158201444"}
    return provider.hear(RequestFactory().get("/", query), "")


def test_the_subscription_check_is_answered_only_for_the_right_token(provider):
    assert subscribe(provider, VERIFY_TOKEN).reply == "1158201444"
    with pytest.raises(UnverifiedCallback):
        subscribe(provider, "wröng")


def test_a_config_without_secrets_accepts_no_callback(sender, meta):
    account = meta.account()
    blank = {**account.settings, "app_secret": "", "verify_token": ""}
    provider = sender.provider(replace(account, settings=blank))

    with pytest.raises(UnverifiedCallback):
        subscribe(provider, "")
    with pytest.raises(UnverifiedCallback):
        post(provider, *webhook("messages", OURS, secret=""))


def test_a_wrong_signature_or_a_malformed_body_is_refused(provider):
    with pytest.raises(UnverifiedCallback):
        post(provider, *webhook("messages", OURS, secret="another app"))
    with pytest.raises(MalformedCallback):
        post(provider, *webhook("messages", []))


def test_a_receipt_names_the_delivery_and_the_reason(sender, meta, provider):
    message = meta.message()
    outcome = sender.send(meta.account(), message)
    status = {key: meta.messages[0][key] for key in ("id", "biz_opaque_callback_data")}
    status |= {"status": "failed", "errors": [{"code": 131026, "title": "Undeliverable"}]}

    [receipt] = post(provider, *webhook("messages", OURS | {"statuses": [status]})).receipts

    assert (receipt.provider_id, receipt.delivery_id) == (outcome.receipt.provider_id, message.id)
    assert (receipt.status, receipt.suppress) == ("failed", "")
    assert receipt.detail == "Meta error 131026: Undeliverable"


def test_only_a_stop_sent_to_this_number_opts_out(provider):
    texts = {"1415": "Stop", "1416": "Cancel"}
    replies = {"messages": [{"from": who, "text": {"body": text}} for who, text in texts.items()]}
    elsewhere = {"metadata": {"phone_number_id": "7"}}

    assert post(provider, *webhook("messages", OURS | replies)).replies == [
        KeywordReply(Keyword.STOP, "+1415")
    ]
    assert post(provider, *webhook("messages", elsewhere | replies)).replies == []


def test_a_templates_status_update_is_parsed_with_its_id_as_text(provider):
    update = {
        "event": "REJECTED",
        "message_template_id": 594425479261596,
        "message_template_name": "shipped",
        "message_template_language": "pt_BR",
        "reason": "SCAM",
    }

    assert post(provider, *webhook("message_template_status_update", update)).templates == [
        TemplateStatus("594425479261596", "shipped", "pt-BR", "rejected", "SCAM")
    ]
