from tests.fakes.http import Answer
from tests.fakes.vendors.base import Case, HttpVendor

KEY = "msegat-key-0b7e"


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
