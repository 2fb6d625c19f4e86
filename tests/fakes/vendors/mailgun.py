from base64 import b64encode
from io import BytesIO
from uuid import uuid4

from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import QueryDict
from django.http.multipartparser import MultiPartParser

from channels_app.errors import (
    BadConfig,
    Refused,
    Temporary,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor

KEY = "mailgun-api-key-6b1f"
CALLBACK_SECRET = "mailgun-callback-secret-77"


def fields_and_files(request):
    kind = request.headers["Content-Type"]
    if kind == "application/x-www-form-urlencoded":
        return QueryDict(request.body), {}
    meta = {"CONTENT_TYPE": kind, "CONTENT_LENGTH": len(request.body)}
    return MultiPartParser(meta, BytesIO(request.body), [MemoryFileUploadHandler()]).parse()


class Mailgun(HttpVendor):
    channel = "email"
    provider = "mailgun"
    address = "ada@example.com"
    secrets = (KEY, CALLBACK_SECRET)
    cannot = {Case.BAD_RECIPIENT: "Mailgun takes any address, and reports a bounce later."}
    answers = {
        Case.TEMPORARY: Answer(500, json={"message": f"Crashed on {KEY}"}),
        Case.THROTTLED: Answer(429, json={"message": "Too many requests"}),
        Case.BAD_CONTENT: Answer(400, json={"message": "Need at least one of text or html"}),
        Case.BAD_CREDENTIALS: Answer(401, "Forbidden"),
    }
    expected = {Case.BAD_CONTENT: (Refused, MESSAGE)}
    known_errors = {
        "a wrong path": (Answer(200, "Mailgun Magnificent API"), BadConfig, CONFIG),
        "a wrong domain": (Answer(404, json={"message": "Domain not found"}), BadConfig, CONFIG),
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
        is_mime = request.path.endswith(".mime")
        assert request.method == "POST"
        assert request.path.removesuffix(".mime") == "/v3/example.com/messages"
        login = b64encode(f"api:{KEY}".encode()).decode()
        assert request.headers["Authorization"] == f"Basic {login}"
        fields, files = fields_and_files(request)
        assert fields["to"]
        assert files["message"] if is_mime else fields["from"] and fields["text"]
        self.last_id = f"<{uuid4().hex}@example.com>"
        return Answer(json={"id": self.last_id, "message": "Queued. Thank you."})
