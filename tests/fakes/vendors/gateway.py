from tests.fakes.http import Answer
from tests.fakes.vendors.base import Case, HttpVendor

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

    def settings(self):
        return {
            "base_url": self.url,
            "path": "/sms",
            "headers": {"Authorization": "Bearer {{ secrets.key }}"},
            "body": '{"to": "{{ to }}", "text": "{{ text }}", "reference": "{{ id }}"}',
            "secrets": {"key": KEY},
            "code_field": "messages.0.status",
            "success_codes": ["0"],
            "error_codes": {"33": "bad_recipient", "6": "bad_content", "4": "bad_config"},
            "detail_field": "messages.0.error",
            "id_field": "messages.0.id",
        }

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/sms")
        assert request.headers["Authorization"] == f"Bearer {KEY}"
        assert request.headers["Content-Type"] == "application/json"
        assert list(request.json()) == ["to", "text", "reference"]
        return result(0, id=f"sms-{self.sends}")
