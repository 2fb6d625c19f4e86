from uuid import uuid4

from channels_app.errors import (
    Refused,
    Temporary,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor

LOGIN = {"email": "ops@example.com", "password": "t2-password-4e81"}
TOKEN = "t2-session-token-aa17"


class T2(HttpVendor):
    channel = "whatsapp"
    provider = "t2"
    address = "+966512345678"
    secrets = (LOGIN["password"], TOKEN)
    cannot = {Case.BAD_RECIPIENT: "How T2 reports a dead number is not known."}
    answers = {
        Case.TEMPORARY: Answer(500, json={"Message": f"Lost session {TOKEN}"}),
        Case.THROTTLED: Answer(429),
        Case.BAD_CONTENT: Answer(400, json={"message": "No such template"}),
        Case.BAD_CREDENTIALS: Answer(403, json={"Message": "The account is closed"}),
    }
    expected = {Case.BAD_CONTENT: (Refused, MESSAGE)}
    known_errors = {
        "an expired token": (Answer(401), Temporary, CONFIG),
        "an outage": (Answer(503), Temporary, CONFIG),
    }

    def __init__(self, latency=0):
        super().__init__(latency)
        self.texts = []
        self.logins = 0

    def settings(self):
        return LOGIN | {"base_url": f"{self.url}/api"}

    def other(self, request):
        if request.path != "/api/auth/login":
            return None
        self.logins += 1
        return Answer(json={"token": TOKEN}) if request.json() == LOGIN else Answer(401)

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/api/message/send-custom")
        assert request.headers["Authorization"] == f"Bearer {TOKEN}"
        assert request.json()["recipient"]["id"].isdigit()
        self.texts.append(request.json()["message"]["text"])
        return Answer(json={"id": 1, "messageId": uuid4().hex})
