"""Which addresses an email vendor's refusals and bounces suppress."""

from base64 import b64encode
from urllib.parse import quote

import pytest

from notifications.models import Suppression
from tests.channels_app.providers import test_email_receipts as events
from tests.fakes.vendors import postmark, vendors
from tests.fakes.vendors.base import Case

UNICODE, PUNYCODE = "ada@bücher.example", "ada@xn--bcher-kva.example"
BOUNCES = {
    "ses": lambda address: {
        "eventType": "Bounce",
        "bounce": {
            "bounceType": "Permanent",
            "bounceSubType": "General",
            "bouncedRecipients": [{"emailAddress": address}],
        },
    },
    "mailgun": lambda address: (
        events.mailgun_failure("permanent", "bounce") | {"recipient": address}
    ),
    "postmark": lambda address: {"RecordType": "Bounce", "Type": "HardBounce", "Email": address},
    "sendgrid": lambda address: {"event": "bounce", "email": address},
}


def send_to(tenant, *addresses):
    for address in addresses:
        tenant.send("email", [{"email": address}])
    return [(row["status"], row["reason"]) for row in tenant.settle()][-len(addresses) :]


@pytest.mark.parametrize(
    ("provider", "written", "reported"),
    [
        *((name, UNICODE, PUNYCODE) for name in BOUNCES),
        ("postmark", PUNYCODE, "Ada@BÜCHER.example"),
    ],
)
def test_a_bounce_counts_however_the_domain_is_spelt(tenant, provider, written, reported):
    with vendors()["email", provider]() as vendor:
        config = tenant.config("email", provider, vendor.settings())
        send_to(tenant, written)
        login = b64encode(f"tidings:{vendor.settings()['callback_secret']}".encode()).decode()
        headers = {
            "Authorization": f"Basic {login}",
            "x-amz-sns-message-type": "Notification",
            "x-amz-sns-message-id": "sns-1",
        }
        event = events.EVENTS[provider](vendor, BOUNCES[provider](reported))

        assert tenant.call_back(config, data=event, headers=headers).status == 200

        assert tenant.delivery()["status"] == "bounced"
        assert send_to(tenant, UNICODE, PUNYCODE) == [("skipped", "suppressed")] * 2
    assert [row["address"] for row in tenant.list("suppressions")] == [UNICODE]


@pytest.mark.parametrize("stored", [UNICODE, PUNYCODE])
def test_a_suppression_stored_in_either_spelling_holds_and_is_found(tenant, mail_server, stored):
    tenant.smtp(mail_server)
    tenant.post("suppressions", {"channel": "email", "address": stored}).expect(201)
    # As 0.2.0 stored it.
    Suppression.objects.update(address=stored)

    assert send_to(tenant, UNICODE, PUNYCODE) == [("skipped", "suppressed")] * 2
    for address in (UNICODE, PUNYCODE):
        assert len(tenant.list(f"suppressions?address={quote(address)}")) == 1
    assert send_to(tenant, "ada@bucher.example", "ada@xn--a.example") == [("sent", "")] * 2


@pytest.mark.parametrize("address", [UNICODE, PUNYCODE])
def test_erasure_clears_the_detail_of_a_bounce_in_either_spelling(tenant, mail_server, address):
    mail_server.refuse[PUNYCODE] = "550 5.1.1 Ada has left"
    tenant.smtp(mail_server)
    tenant.put("recipients/ada", {"email": address}).expect(201)
    tenant.send("email", ["ada"])
    tenant.settle()

    assert tenant.post("recipients/ada/erase").status < 300

    assert [row["detail"] for row in tenant.list("suppressions")] == [""]


@pytest.mark.parametrize("answer", [Case.BAD_RECIPIENT, postmark.ONLY_COPIES_SENT])
def test_an_address_that_is_inactive_in_one_postmark_stream_is_not_suppressed(tenant, answer):
    with postmark.Postmark() as vendor:
        tenant.config("email", "postmark", vendor.settings())
        vendor.script(answer)

        assert send_to(tenant, vendor.address) == [("failed", "bad_recipient")]
        assert send_to(tenant, vendor.address) == [("sent", "")]
    assert tenant.list("suppressions") == []
