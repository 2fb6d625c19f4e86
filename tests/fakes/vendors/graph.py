from base64 import b64decode
from collections import deque
from functools import partial

from channels_app.errors import (
    BadConfig,
    Refused,
    Temporary,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor, known

SECRET = "graph~client.secret-93be"
TOKEN = "graph-access-token-"


def graph_error(status, code, **options):
    return Answer(status, json={"error": {"code": code, "message": "Refused."}}, **options)


class Graph(HttpVendor):
    channel = "email"
    provider = "graph"
    address = "ada@example.com"
    secrets = (SECRET, TOKEN)
    cannot = {Case.BAD_RECIPIENT: "Graph takes any address; a bounce goes to the sender's mailbox."}
    answers = {
        Case.TEMPORARY: Answer(500, f"Crashed on {TOKEN}1"),
        Case.THROTTLED: graph_error(429, "ApplicationThrottled", headers={"Retry-After": "2.128"}),
        Case.BAD_CONTENT: graph_error(400, "ErrorMimeContentInvalid"),
        Case.BAD_CREDENTIALS: graph_error(403, "ErrorAccessDenied"),
    }
    expected = {Case.BAD_CONTENT: (Refused, MESSAGE)}
    known_errors = {
        **known(
            partial(graph_error, 400),
            BadConfig,
            CONFIG,
            "ErrorInvalidUser",
            "MailboxNotEnabledForRESTAPI",
        ),
        **known(partial(graph_error, 401), BadConfig, CONFIG, "InvalidAuthenticationToken"),
        **known(partial(graph_error, 503), Temporary, CONFIG, "ServiceUnavailable"),
    }

    def __init__(self, latency=0):
        super().__init__(latency)
        self.token_requests = 0
        self.token_answers = deque()
        self.token_life = 3599

    def settings(self):
        return {
            "tenant_id": "example.onmicrosoft.com",
            "client_id": "app-1",
            "client_secret": SECRET,
            "from_email": "Shop <shop@example.com>",
            "base_url": self.url,
            "token_url": f"{self.url}/token",
        }

    def other(self, request):
        if request.path != "/token":
            return None
        assert request.form() == {
            "grant_type": "client_credentials",
            "client_id": "app-1",
            "client_secret": SECRET,
            "scope": "https://graph.microsoft.com/.default",
        }
        self.token_requests += 1
        if self.token_answers:
            return self.token_answers.popleft()
        token = f"{TOKEN}{self.token_requests}"
        return Answer(json={"access_token": token, "expires_in": self.token_life})

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/v1.0/users/shop@example.com/sendMail")
        issued = [f"Bearer {TOKEN}{number + 1}" for number in range(self.token_requests)]
        assert request.headers["Authorization"] in issued
        assert request.headers["Content-Type"] == "text/plain"
        assert b"\r\nTo: " in b"\r\n" + b64decode(request.body, validate=True)
        return Answer(202)
