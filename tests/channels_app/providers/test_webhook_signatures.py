"""Webhook signatures, verified with the Standard Webhooks library."""

import json
from base64 import b64encode
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from standardwebhooks import Webhook, WebhookVerificationError

from tests.fakes import messages
from tests.properties import any_json, seeded

secrets = st.binary(min_size=24, max_size=64).filter(any)


@settings(seeded, max_examples=40)
@given(
    # HMAC pads a key with zeros.
    keys=st.lists(secrets, min_size=3, max_size=3, unique_by=lambda key: key.rstrip(b"\0")),
    padded=st.booleans(),
    data=any_json,
    kind=st.text(min_size=1),
)
def test_any_event_verifies_under_both_secrets_and_no_other(
    sender, receiver, keys, padded, data, kind
):
    encoded = [f"whsec_{b64encode(key).decode()}" for key in keys]
    secret, previous = (each if padded else each.rstrip("=") for each in encoded[:2])
    hook = {"url": receiver.url, "secret": secret, "previous_secret": previous}
    event = replace(messages.EVENT, type=kind, data=json.dumps(data, ensure_ascii=False))
    message = messages.message("webhook", "orders", event=event)

    assert sender.send(messages.account("webhook", "webhook", hook), message).error is None

    request = receiver.requests[-1]
    for each in encoded[:2]:
        payload = Webhook(each).verify(request.body, dict(request.headers))
        assert (payload["type"], payload["data"]) == (kind, data)
    with pytest.raises(WebhookVerificationError):
        Webhook(encoded[2]).verify(request.body, dict(request.headers))
