from standardwebhooks import Webhook

from channels_app.errors import (
    Temporary,
    Throttled,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor, known

SECRET = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3"
TOKEN = "receiver-token-5f2a"


class WebhookReceiver(HttpVendor):
    channel = "webhook"
    provider = "webhook"
    address = "orders"
    secrets = (SECRET, TOKEN)
    cannot = {
        Case.BAD_CONTENT: "A receiver's 400 is retried: it is usually the receiver's own fault.",
        Case.BAD_CREDENTIALS: "A receiver's 401 is retried, like its other refusals.",
    }
    answers = {
        Case.TEMPORARY: Answer(500, f"Crashed while checking {TOKEN} and {SECRET}"),
        Case.THROTTLED: Answer(429, headers={"Retry-After": "7"}),
        Case.BAD_RECIPIENT: Answer(410),
    }
    known_errors = {
        **known(Answer, Temporary, MESSAGE, 400, 401, 404, 413),
        **known(Answer, Temporary, CONFIG, 301, 307, 502, 503, 504),
        **known(Answer, Throttled, MESSAGE, 429),
        "503 with Retry-After": (Answer(503, headers={"Retry-After": "7"}), Throttled, CONFIG),
    }

    def settings(self):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        return {"url": f"{self.url}/hook", "secret": SECRET, "headers": headers}

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/hook")
        assert request.headers["Authorization"] == f"Bearer {TOKEN}"
        assert request.headers["Content-Type"] == "application/json"
        event = Webhook(SECRET).verify(request.body, dict(request.headers))
        assert list(event) == ["id", "type", "source", "created_at", "data"]
        return Answer(204)
