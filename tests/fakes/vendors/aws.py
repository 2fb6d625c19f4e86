import hmac
import re
from base64 import b64decode
from functools import partial
from hashlib import sha256
from uuid import uuid4

from channels_app.errors import (
    BadConfig,
    Refused,
    Temporary,
    Throttled,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor, known

REGION = "eu-west-1"
KEY_ID = "TENANTKEYID00000001"
SECRET = "tenant/secret+key/7c1e94"
CALLBACK_SECRET = "ses-callback-secret-41d0"
THROTTLING = ("Throttled", "Throttling", "ThrottlingException", "LimitExceededException")
UNVERIFIED = "Email address is not verified. The following identities failed the check: "


def check_signature(request, service):
    """Check Signature Version 4 with our own code, so that the SDK does not verify itself."""
    key_id, scope, names, signature = re.fullmatch(
        r"AWS4-HMAC-SHA256 Credential=(\w+)/(\S+), SignedHeaders=(\S+), Signature=(\w+)",
        request.headers["Authorization"],
    ).groups()
    date = request.headers["X-Amz-Date"]
    assert (key_id, scope) == (KEY_ID, f"{date[:8]}/{REGION}/{service}/aws4_request")
    assert "X-Amz-Security-Token" not in request.headers
    headers = "".join(f"{name}:{request.headers[name]}\n" for name in names.split(";"))
    lines = [request.method, request.path, "", headers, names, sha256(request.body).hexdigest()]
    digest = sha256("\n".join(lines).encode()).hexdigest()
    key = f"AWS4{SECRET}".encode()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{date}\n{scope}\n{digest}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    assert signature == key.hex()


def ses_error(status, code, text="Refused."):
    return Answer(status, json={"message": text}, headers={"x-amzn-ErrorType": code})


def sns_error(status, code, text="Refused."):
    error = f"<Error><Type>Sender</Type><Code>{code}</Code><Message>{text}</Message></Error>"
    return Answer(status, f"<ErrorResponse>{error}</ErrorResponse>")


def sns_result(action, inner):
    return Answer(
        body=f"<{action}Response><{action}Result>{inner}</{action}Result></{action}Response>"
    )


class AwsVendor(HttpVendor):
    secrets = (SECRET, CALLBACK_SECRET)
    error_modules = ("channels_app.transport.aws",)

    def settings(self):
        keys = {"access_key_id": KEY_ID, "secret_access_key": SECRET}
        return {"region": REGION, "base_url": self.url, **keys}


class Ses(AwsVendor):
    channel = "email"
    provider = "ses"
    address = "ada@example.com"
    cannot = {Case.BAD_RECIPIENT: "SES takes any address, and reports a bounce later."}
    answers = {
        Case.TEMPORARY: ses_error(500, "InternalFailure", f"Crashed on {SECRET}"),
        Case.THROTTLED: ses_error(429, "TooManyRequestsException"),
        Case.BAD_CONTENT: ses_error(400, "MessageRejected", "Message contains a virus."),
        Case.BAD_CREDENTIALS: ses_error(403, "UnrecognizedClientException"),
    }
    expected = {Case.BAD_CONTENT: (Refused, MESSAGE)}
    confirmation = sns_result("ConfirmSubscription", "<SubscriptionArn>arn</SubscriptionArn>")
    known_errors = {
        **known(partial(ses_error, 400), Throttled, CONFIG, *THROTTLING),
        **known(
            partial(ses_error, 400),
            BadConfig,
            CONFIG,
            "AccountSuspendedException",
            "SendingPausedException",
            "MailFromDomainNotVerifiedException",
        ),
        **known(partial(ses_error, 404), BadConfig, CONFIG, "NotFoundException"),
        **known(partial(ses_error, 503), Temporary, CONFIG, "ServiceUnavailable"),
        "an unverified sender": (
            ses_error(400, "MessageRejected", f"{UNVERIFIED}Shop <shop@example.com>"),
            BadConfig,
            CONFIG,
        ),
        "an unverified recipient": (
            ses_error(400, "MessageRejected", f"{UNVERIFIED}ada@example.com"),
            Refused,
            MESSAGE,
        ),
    }

    def settings(self):
        own = {"from_email": "Shop <shop@example.com>", "callback_secret": CALLBACK_SECRET}
        return super().settings() | own

    def other(self, request):
        if request.path != "/":
            return None
        check_signature(request, "sns")
        assert request.form()["Action"] == "ConfirmSubscription"
        return self.confirmation

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/v2/email/outbound-emails")
        check_signature(request, "ses")
        body = request.json()
        assert body["Destination"]["ToAddresses"]
        assert b"\r\nFrom: " in b"\r\n" + b64decode(body["Content"]["Raw"]["Data"], validate=True)
        self.last_id = f"0102-{uuid4()}-000000"
        return Answer(json={"MessageId": self.last_id})


class Sns(AwsVendor):
    channel = "sms"
    provider = "sns"
    address = "+14155550123"
    cannot = {Case.BAD_RECIPIENT: "SNS takes any number, and reports only to CloudWatch."}
    answers = {
        Case.TEMPORARY: sns_error(500, "InternalError", f"Crashed on {SECRET}"),
        Case.THROTTLED: sns_error(400, "Throttling", "Rate exceeded"),
        Case.BAD_CONTENT: sns_error(400, "InvalidParameter", "Invalid parameter: Message"),
        Case.BAD_CREDENTIALS: sns_error(403, "AuthorizationError"),
    }
    expected = {Case.BAD_CONTENT: (Refused, MESSAGE)}
    known_errors = {
        **known(partial(sns_error, 400), Throttled, CONFIG, *THROTTLING),
        **known(partial(sns_error, 503), Temporary, CONFIG, "ServiceUnavailable"),
        "a refused setting": (
            sns_error(400, "InvalidParameter", "Invalid value for AWS.SNS.SMS.SMSType"),
            BadConfig,
            CONFIG,
        ),
    }

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/")
        check_signature(request, "sns")
        form = request.form()
        assert form["Action"] == "Publish"
        assert re.fullmatch(r"\+\d{7,15}", form["PhoneNumber"])
        assert 0 < len(form["Message"]) <= 1600
        self.last_id = str(uuid4())
        return sns_result("Publish", f"<MessageId>{self.last_id}</MessageId>")
