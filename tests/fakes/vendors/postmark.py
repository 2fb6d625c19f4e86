from uuid import uuid4

from channels_app.errors import (
    BadConfig,
    BadContent,
    BadRecipient,
    Refused,
    Temporary,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import ADDRESS, CONFIG, MESSAGE, Case, HttpVendor, known

TOKEN = "postmark-server-token-2c9d"
CALLBACK_SECRET = "postmark-callback-secret-08"
INACTIVE = "Found inactive addresses: ada@example.com. Inactive recipients are ones that bounced."
ONLY_COPIES_SENT = Answer(json={"ErrorCode": 0, "Message": INACTIVE, "MessageID": "1"})


def postmark_error(code, text="Refused.", status=422):
    return Answer(status, json={"ErrorCode": code, "Message": text})


class Postmark(HttpVendor):
    channel = "email"
    provider = "postmark"
    address = "ada@example.com"
    secrets = (TOKEN, CALLBACK_SECRET)
    answers = {
        Case.TEMPORARY: postmark_error(0, f"Crashed on {TOKEN}", 500),
        Case.THROTTLED: Answer(429),
        Case.BAD_RECIPIENT: postmark_error(406, INACTIVE),
        Case.BAD_CONTENT: postmark_error(411, "Forbidden attachment type."),
        Case.BAD_CREDENTIALS: postmark_error(10, "Bad or missing API token.", 401),
    }
    known_errors = {
        **known(postmark_error, BadConfig, CONFIG, 10, 400, 401, 405, 412, 413, 1235, 1236),
        **known(postmark_error, BadContent, MESSAGE, 300, 411),
        **known(postmark_error, Temporary, CONFIG, 100),
        406: (postmark_error(406, INACTIVE), BadRecipient, ADDRESS),
        "sent only to the copies": (ONLY_COPIES_SENT, BadRecipient, ADDRESS),
        "an unknown code": (postmark_error(9999), Refused, MESSAGE),
    }

    def settings(self):
        return {
            "server_token": TOKEN,
            "from_email": "Shop <shop@example.com>",
            "callback_secret": CALLBACK_SECRET,
            "base_url": self.url,
        }

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/email")
        assert request.headers["X-Postmark-Server-Token"] == TOKEN
        assert request.headers["Content-Type"] == request.headers["Accept"] == "application/json"
        body = request.json()
        assert body["From"] and body["To"] and (body.get("TextBody") or body.get("HtmlBody"))
        self.last_id = str(uuid4())
        result = {"ErrorCode": 0, "Message": "OK", "MessageID": self.last_id, "To": body["To"]}
        return Answer(json=result)
