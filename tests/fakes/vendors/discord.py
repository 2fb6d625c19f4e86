from channels_app.errors import (
    BadContent,
    Refused,
    Temporary,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor

TOKEN = "d1sc0rd-webhook_token-that-is-long"
PATH = f"/api/webhooks/1234/{TOKEN}"


class Discord(HttpVendor):
    channel = "chat"
    provider = "discord"
    address = "ops"
    secrets = (TOKEN,)
    answers = {
        Case.TEMPORARY: Answer(502, f"<html>No upstream for {PATH}</html>"),
        Case.THROTTLED: Answer(429, json={"message": "Rate limited.", "retry_after": 2.5}),
        Case.BAD_RECIPIENT: Answer(404, json={"message": "Unknown Webhook", "code": 10015}),
        Case.BAD_CONTENT: Answer(400, json={"message": "Invalid Form Body", "code": 50035}),
        Case.BAD_CREDENTIALS: Answer(401, json={"message": "Invalid Webhook Token", "code": 50027}),
    }
    expected = {Case.TEMPORARY: (Temporary, CONFIG), Case.BAD_CONTENT: (Refused, MESSAGE)}
    known_errors = {
        "an outage": (Answer(503), Temporary, CONFIG),
        "a crash": (Answer(500), Temporary, MESSAGE),
        "too large": (
            Answer(413, json={"message": "Too large", "code": 40005}),
            BadContent,
            MESSAGE,
        ),
    }

    def settings(self):
        return {"url": self.url + PATH}

    def accept(self, request):
        assert (request.method, request.path, request.query["wait"]) == ("POST", PATH, "true")
        assert request.headers["Content-Type"] == "application/json"
        assert 0 < len(request.json()["content"]) <= 2000
        return Answer(json={"id": str(9000 + self.sends)})
