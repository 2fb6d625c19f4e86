from channels_app.errors import (
    BadConfig,
    BadContent,
    Refused,
    Temporary,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor, known

KEY = "msegat-key-0b7e"


def refusal(code):
    return Answer(json={"code": code, "message": "Refused"})


class Msegat(HttpVendor):
    channel = "sms"
    provider = "msegat"
    address = "+966501234567"
    secrets = (KEY,)
    cannot = {Case.BAD_RECIPIENT: "One code means a bad number or a setting of the account."}
    answers = {
        Case.TEMPORARY: Answer(503, "<html>Down</html>"),
        Case.THROTTLED: Answer(429),
        Case.BAD_CONTENT: Answer(json={"code": "1140", "message": "MSG length is too long"}),
        Case.BAD_CREDENTIALS: Answer(json={"code": "M0002", "message": "Invalid login info"}),
    }
    expected = {Case.TEMPORARY: (Temporary, CONFIG)}
    known_errors = {
        **known(refusal, BadConfig, CONFIG, "M0002", "M0037", "1020", "1060", "1064", "1110"),
        **known(refusal, BadContent, MESSAGE, "1050", "1061", "1140"),
        **known(refusal, Refused, MESSAGE, "M0001", "M0008", "1010", "1120"),
        "an unlisted code": (refusal("9999"), Temporary, MESSAGE),
    }

    def settings(self):
        return {"username": "shop", "api_key": KEY, "sender": "Shop", "base_url": self.url}

    def accept(self, request):
        assert (request.method, request.path) == ("POST", "/gw/sendsms.php")
        sms = request.json()
        assert (sms["userName"], sms["apiKey"], sms["userSender"]) == ("shop", KEY, "Shop")
        assert sms["numbers"].isdigit()
        assert sms["msg"]
        assert sms["msgEncoding"] == "UTF8"
        return Answer(json={"code": f"1-{7000 + self.sends}", "message": "Success"})
