from channels_app.errors import (
    BadConfig,
    BadContent,
    BadRecipient,
    Refused,
    Temporary,
    Throttled,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import ADDRESS, CONFIG, MESSAGE, Case, HttpVendor, known

KEY = "gateway-key-71c9"


def result(status, **fields):
    return Answer(json={"messages": [{"status": status, **fields}]})


class Gateway(HttpVendor):
    channel = "sms"
    provider = "http"
    address = "+966501234567"
    secrets = (KEY,)
    answers = {
        Case.TEMPORARY: Answer(500, f"Crashed on {KEY}"),
        Case.THROTTLED: Answer(429, headers={"Retry-After": "7"}),
        Case.BAD_RECIPIENT: result(33, error="No such number"),
        Case.BAD_CONTENT: result(6, error="Too long"),
        Case.BAD_CREDENTIALS: result(4, error=f"{KEY} is not a key"),
    }
    known_errors = {
        "a code set to temporary": (result(1), Temporary, MESSAGE),
        "a code set to throttled": (result(2), Throttled, CONFIG),
        "a code set to refused": (result(3), Refused, MESSAGE),
        "a code set to stop": (result(7), BadRecipient, ADDRESS),
        "an unlisted code": (result(98), Temporary, MESSAGE),
        **known(Answer, BadConfig, CONFIG, 301, 401, 402, 403, 404, 405),
        **known(Answer, Refused, MESSAGE, 400, 415, 422),
        **known(Answer, BadContent, MESSAGE, 413),
        **known(Answer, Temporary, MESSAGE, 408, 409),
        **known(Answer, Temporary, CONFIG, 502, 503, 504),
    }

    def settings(self):
        return {
            "base_url": self.url,
            "path": "/sms",
            "headers": {"Authorization": "Bearer {{ secrets.key }}"},
            "body": '{"to": "{{ to }}", "text": "{{ text }}", "reference": "{{ id }}"}',
            "secrets": {"key": KEY},
            "code_field": "messages.0.status",
            "success_codes": ["0"],
            "error_codes": {
                "1": "temporary",
                "2": "throttled",
                "3": "refused",
                "4": "bad_config",
                "6": "bad_content",
                "7": "stop",
                "33": "bad_recipient",
            },
            "detail_field": "messages.0.error",
            "id_field": "messages.0.id",
        }

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/sms")
        assert request.headers["Authorization"] == f"Bearer {KEY}"
        assert request.headers["Content-Type"] == "application/json"
        assert list(request.json()) == ["to", "text", "reference"]
        return result(0, id=f"sms-{self.sends}")
