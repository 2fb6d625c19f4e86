import re

from channels_app.errors import (
    BadConfig,
    Refused,
    Temporary,
    Throttled,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor

KEY = "SG.sendgrid-api-key-d41c"
CALLBACK_SECRET = "sendgrid-callback-secret-35"


def sendgrid_error(status, text, field=None):
    return Answer(status, json={"errors": [{"message": text, "field": field, "help": None}]})


class SendGrid(HttpVendor):
    channel = "email"
    provider = "sendgrid"
    address = "ada@example.com"
    secrets = (KEY, CALLBACK_SECRET)
    cannot = {Case.BAD_RECIPIENT: "SendGrid takes any address, and reports a bounce later."}
    answers = {
        Case.TEMPORARY: sendgrid_error(500, f"Crashed on {KEY}"),
        Case.THROTTLED: sendgrid_error(429, "too many requests"),
        Case.BAD_CONTENT: Answer(413, "<html>Request Entity Too Large</html>"),
        Case.BAD_CREDENTIALS: sendgrid_error(401, "The authorization grant is invalid."),
    }
    known_errors = {
        "a bad sender": (sendgrid_error(400, "Not an address.", "from.email"), BadConfig, CONFIG),
        "an unverified sender": (sendgrid_error(403, "Not verified.", "from"), BadConfig, CONFIG),
        "another field": (sendgrid_error(400, "It is required.", "subject"), Refused, MESSAGE),
        "a rate limit": (Answer(429, headers={"X-RateLimit-Reset": "1"}), Throttled, CONFIG),
        "an outage": (Answer(503, "<html>Down</html>"), Temporary, CONFIG),
    }

    def settings(self):
        return {
            "api_key": KEY,
            "from_email": "Shop <shop@example.com>",
            "callback_secret": CALLBACK_SECRET,
            "base_url": self.url,
        }

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/v3/mail/send")
        assert request.headers["Authorization"] == f"Bearer {KEY}"
        assert request.headers["Content-Type"] == "application/json"
        body = request.json()
        [people] = body["personalizations"]
        everyone = [box["email"] for field in ("to", "cc", "bcc") for box in people.get(field, [])]
        assert people["to"]
        assert len(everyone) == len(set(everyone))
        assert body["from"]["email"]
        types = [each["type"] for each in body["content"]]
        assert types in (["text/plain"], ["text/html"], ["text/plain", "text/html"])
        for file in body.get("attachments", ()):
            assert re.fullmatch(r"[^;]+|text/calendar; method=[A-Z]+", file["type"])
        self.last_id = people["custom_args"]["anymail_id"]
        return Answer(202)
