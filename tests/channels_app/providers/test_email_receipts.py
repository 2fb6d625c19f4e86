"""Callbacks from the Anymail vendors, each in that vendor's own form."""

import email
import hmac
import json
from base64 import b64decode, b64encode

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.test import RequestFactory

from channels_app.callbacks import MalformedCallback, UnverifiedCallback
from tests.fakes import messages
from tests.fakes.http import HANG, Receiver
from tests.fakes.vendors import vendors
from tests.fakes.vendors.aws import sns_error
from tests.fakes.vendors.mailgun import fields_and_files

URL = "https://tidings.example.com/callbacks/1"
COPY = "grace@example.com"
TOPIC = "arn:aws:sns:eu-west-1:123456789012:mail"


def ses_event(vendor, fields):
    raw = b64decode(vendor.server.requests[-1].json()["Content"]["Raw"]["Data"])
    headers = [{"name": k, "value": v} for k, v in email.message_from_bytes(raw).items()]
    mail = {"messageId": vendor.last_id, "destination": [vendor.address, COPY], "headers": headers}
    event = json.dumps({"mail": mail, **fields})
    return {"Type": "Notification", "MessageId": "sns-1", "Message": event}


def mailgun_event(vendor, fields):
    form, _ = fields_and_files(vendor.server.requests[-1])
    data = {
        "recipient": COPY,
        "message": {"headers": {"message-id": vendor.last_id.strip("<>")}},
        "user-variables": {name[2:]: form[name] for name in form if name.startswith("v:")},
    }
    signature = hmac.digest(b"signing-key", b"1700000000abc", "sha256").hex()
    return {
        "signature": {"timestamp": "1700000000", "token": "abc", "signature": signature},
        "event-data": data | fields,
    }


def postmark_event(vendor, fields):
    metadata = vendor.server.requests[-1].json()["Metadata"]
    return {"MessageID": vendor.last_id, "Email": COPY, "Metadata": metadata, **fields}


def sendgrid_event(vendor, fields):
    arguments = vendor.server.requests[-1].json()["custom_args"]
    return [{"email": COPY, "anymail_id": vendor.last_id, **arguments, **fields}]


def ses_bounce(kind):
    recipients = [{"emailAddress": COPY, "diagnosticCode": "smtp; 550"}]
    bounce = {"bounceType": kind, "bounceSubType": "General", "bouncedRecipients": recipients}
    return {"eventType": "Bounce", "bounce": bounce}


def ses_complaint(kind):
    complaint = {"complaintFeedbackType": kind, "complainedRecipients": [{"emailAddress": COPY}]}
    return {"notificationType": "Complaint", "complaint": complaint}


def mailgun_failure(severity, reason):
    return {"event": "failed", "severity": severity, "reason": reason}


EVENTS = {
    "ses": ses_event,
    "mailgun": mailgun_event,
    "postmark": postmark_event,
    "sendgrid": sendgrid_event,
}
DELAY = {"delayType": "MailboxFull", "delayedRecipients": [{"emailAddress": COPY}]}
CASES = [
    ("ses", {"eventType": "Delivery", "delivery": {"recipients": [COPY]}}, "delivered", ""),
    ("ses", {"eventType": "DeliveryDelay", "deliveryDelay": DELAY}, "deferred", ""),
    ("ses", ses_bounce("Permanent"), "bounced", "hard_bounce"),
    ("ses", ses_bounce("Transient"), "bounced", ""),
    ("ses", ses_bounce("Undetermined"), "bounced", ""),
    ("ses", ses_complaint("abuse"), "complained", "complaint"),
    ("ses", ses_complaint("not-spam"), None, ""),
    ("ses", {"eventType": "Open", "open": {}}, None, ""),
    ("mailgun", {"event": "delivered"}, "delivered", ""),
    ("mailgun", mailgun_failure("temporary", "bounce"), "deferred", ""),
    ("mailgun", mailgun_failure("permanent", "bounce"), "bounced", "hard_bounce"),
    ("mailgun", mailgun_failure("permanent", "old"), "bounced", ""),
    ("mailgun", mailgun_failure("permanent", "suppress-bounce"), "failed", "hard_bounce"),
    ("mailgun", mailgun_failure("permanent", "suppress-unsubscribe"), "failed", ""),
    ("mailgun", {"event": "complained"}, "complained", "complaint"),
    ("mailgun", {"event": "opened"}, None, ""),
    ("postmark", {"RecordType": "Delivery"}, "delivered", ""),
    ("postmark", {"RecordType": "Bounce", "Type": "Transient"}, "deferred", ""),
    ("postmark", {"RecordType": "Bounce", "Type": "HardBounce"}, "bounced", "hard_bounce"),
    ("postmark", {"RecordType": "Bounce", "Type": "SoftBounce"}, "bounced", ""),
    ("postmark", {"RecordType": "Bounce", "Type": "Blocked"}, "failed", ""),
    (
        "postmark",
        {"RecordType": "SpamComplaint", "Type": "SpamComplaint"},
        "complained",
        "complaint",
    ),
    ("postmark", {"RecordType": "SubscriptionChange", "SuppressionReason": "HardBounce"}, None, ""),
    ("sendgrid", {"event": "delivered"}, "delivered", ""),
    ("sendgrid", {"event": "deferred"}, "deferred", ""),
    ("sendgrid", {"event": "bounce", "type": "bounce"}, "bounced", "hard_bounce"),
    ("sendgrid", {"event": "bounce", "type": "blocked"}, "bounced", ""),
    ("sendgrid", {"event": "dropped", "reason": "Bounced Address"}, "failed", "hard_bounce"),
    ("sendgrid", {"event": "dropped", "reason": "Spam Content"}, "failed", ""),
    ("sendgrid", {"event": "spamreport"}, "complained", "complaint"),
    ("sendgrid", {"event": "click"}, None, ""),
]
every_vendor = pytest.mark.parametrize("vendor", EVENTS, indirect=True)


def only(name):
    return pytest.mark.parametrize("vendor", [name], indirect=True)


@pytest.fixture
def vendor(request, sender):
    """The vendor's fake, after it has taken one message."""
    with vendors()["email", request.param]() as fake:
        fake.sent = fake.message(cc=(COPY,))
        fake.receipt = sender.send(fake.account(), fake.sent).receipt
        yield fake
    assert not fake.problems


@pytest.fixture
def call_back(sender, vendor):
    def call_back(body, secret=None, headers=None, **changes):
        settings = {k: v for k, v in (vendor.settings() | changes).items() if v is not None}
        secret = vendor.settings()["callback_secret"] if secret is None else secret
        usual = {
            "Authorization": f"Basic {b64encode(f'tidings:{secret}'.encode()).decode()}",
            "x-amz-sns-message-type": "Notification",
            "x-amz-sns-message-id": "sns-1",
        }
        headers = {k: v for k, v in (usual | (headers or {})).items() if v}
        request = RequestFactory().post(URL, body, "application/json", headers=headers)
        provider = sender.provider(messages.account("email", vendor.provider, settings))
        return provider.hear(request, URL)

    return call_back


@pytest.mark.parametrize(("vendor", "fields", "status", "suppress"), CASES, indirect=["vendor"])
def test_an_event_names_its_message_and_address(vendor, call_back, fields, status, suppress):
    receipts = call_back(EVENTS[vendor.provider](vendor, fields)).receipts

    expected = (status, suppress, COPY, vendor.receipt.provider_id, vendor.sent.id)
    assert [(r.status, r.suppress, r.address, r.provider_id, r.delivery_id) for r in receipts] == (
        [expected] if status else []
    )


@every_vendor
@pytest.mark.parametrize(
    "call",
    [
        {"secret": "wrong"},
        {"secret": "", "callback_secret": None},
        {"headers": {"Authorization": ""}},
    ],
    ids=["wrong secret", "config has none", "no credentials"],
)
def test_a_call_without_the_secret_is_refused(vendor, call_back, call):
    fields = next(fields for name, fields, *_ in CASES if name == vendor.provider)

    with pytest.raises(UnverifiedCallback):
        call_back(EVENTS[vendor.provider](vendor, fields), **call)


@every_vendor
def test_a_generated_secret_is_unique_and_verifies_a_callback(sender, vendor, call_back):
    made, other = [sender.provider(vendor.account()).new_secrets() for _ in range(2)]
    fields = next(fields for name, fields, *_ in CASES if name == vendor.provider)

    assert made != other
    assert call_back(
        EVENTS[vendor.provider](vendor, fields), made["callback_secret"], **made
    ).receipts


@every_vendor
@pytest.mark.parametrize("body", [b"\xff", b"[1]", b"null"])
def test_an_authentic_call_with_an_unexpected_body_is_malformed(call_back, body):
    with pytest.raises(MalformedCallback):
        call_back(body)


@only("mailgun")
def test_mailguns_signature_is_checked_when_its_key_is_set(vendor, call_back):
    event = mailgun_event(vendor, {"event": "delivered"})

    assert call_back(event, webhook_signing_key="signing-key").receipts
    with pytest.raises(UnverifiedCallback):
        call_back(event, webhook_signing_key="another-key")


@only("sendgrid")
def test_sendgrids_signature_is_checked_when_its_key_is_set(vendor, call_back):
    key = ec.generate_private_key(ec.SECP256R1())
    public = key.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    body = json.dumps(sendgrid_event(vendor, {"event": "delivered"})).encode()
    signature = key.sign(b"1700000000" + body, ec.ECDSA(hashes.SHA256()))
    call = {
        "verification_key": b64encode(public).decode(),
        "headers": {
            "X-Twilio-Email-Event-Webhook-Timestamp": "1700000000",
            "X-Twilio-Email-Event-Webhook-Signature": b64encode(signature).decode(),
        },
    }

    assert call_back(body, **call).receipts
    with pytest.raises(UnverifiedCallback):
        call_back(body.replace(b"delivered", b"bounce"), **call)


@only("ses")
def test_sns_is_challenged_for_its_credentials(call_back):
    with pytest.raises(UnverifiedCallback) as refusal:
        call_back({}, headers={"Authorization": ""})

    assert refusal.value.challenge.startswith("Basic realm=")


@only("ses")
def test_a_message_that_ses_rejects_later_has_failed(vendor, call_back):
    event = ses_event(vendor, {"eventType": "Reject", "reject": {"reason": "Bad content"}})

    receipt = call_back(event).receipts[0]

    assert (receipt.status, receipt.suppress, receipt.detail) == ("failed", "", "Bad content")


def subscribe(call_back, url=""):
    kind = "SubscriptionConfirmation"
    notice = {"Type": kind, "MessageId": "sns-1", "TopicArn": TOPIC, "Token": "t0k"}
    return call_back(notice | {"SubscribeURL": url}, headers={"x-amz-sns-message-type": kind})


@only("ses")
def test_a_subscription_is_confirmed_at_aws_and_not_at_the_url_in_the_notice(vendor, call_back):
    with Receiver() as elsewhere:
        assert not subscribe(call_back, elsewhere.url).receipts

    form = vendor.server.requests[-1].form()
    assert (form["TopicArn"], form["Token"]) == (TOPIC, "t0k")
    assert not elsewhere.requests


@only("ses")
def test_a_confirmation_that_gets_no_response_times_out(vendor, call_back, settings):
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 0.5
    vendor.confirmation = HANG

    with pytest.raises(MalformedCallback, match="did not answer"):
        subscribe(call_back)


@only("ses")
def test_a_refused_confirmation_says_why(vendor, call_back):
    vendor.confirmation = sns_error(403, "AuthorizationError")

    with pytest.raises(MalformedCallback, match="AuthorizationError"):
        subscribe(call_back)
