import hmac
import json
import re
from base64 import b64encode
from urllib.parse import urlencode
from uuid import uuid4

from channels_app.errors import BadConfig, BadContent, BadRecipient, Refused, Temporary, Throttled
from tests.fakes.http import Answer
from tests.fakes.vendors.base import ADDRESS, CONFIG, MESSAGE, ROUTE, Case, HttpVendor, known

SID = "AC" + "5f" * 16
TOKEN = "twilio-auth-token-91c4"
BASIC = b64encode(f"{SID}:{TOKEN}".encode()).decode()
NUMBER = "+15005550006"


def error(status, code, message, **headers):
    return Answer(status, json={"code": code, "message": message}, headers=headers)


def refusal(code):
    return error(400, code, "The request was refused")


def signature(url, form, key=TOKEN, digest="sha1"):
    signed = url + "".join(name + form[name] for name in sorted(form))
    return b64encode(hmac.digest(key.encode(), signed.encode(), digest)).decode()


class TwilioSms(HttpVendor):
    channel = "sms"
    provider = "twilio"
    address = "+14155552671"
    prefix = ""
    secrets = (TOKEN, BASIC)
    answers = {
        Case.TEMPORARY: error(500, 20500, f"Failed while checking {TOKEN}"),
        Case.THROTTLED: error(429, 20429, "Too Many Requests"),
        Case.BAD_RECIPIENT: error(400, 21211, "Invalid 'To' Phone Number"),
        Case.BAD_CONTENT: error(400, 21617, "The message body exceeds the limit"),
        Case.BAD_CREDENTIALS: error(401, 20003, "Authenticate"),
    }
    known_errors = {
        **known(refusal, BadRecipient, ADDRESS, 21211, 21610, 21614),
        **known(refusal, BadContent, MESSAGE, 21612, 21617, 21655, 21656, 30006),
        **known(refusal, BadConfig, ROUTE, 21408, 21606, 21608, 21659, 21703, 30032, 30034),
        **known(refusal, BadConfig, CONFIG, 20003, 20005, 21212, 21603, 21609, 21660, 21701),
        **known(refusal, BadConfig, CONFIG, 30002, 63007),
        **known(refusal, Throttled, CONFIG, 20429, 21611, 30001, 63018),
        "a new code": (refusal(99999), Refused, MESSAGE),
        "a gateway's page": (Answer(502, "<html>Bad gateway</html>"), Temporary, CONFIG),
    }

    def __init__(self, latency=0):
        super().__init__(latency)
        # The form of each send, with the `sid` that it was given.
        self.messages = []

    def settings(self):
        return {
            "account_sid": SID,
            "auth_token": TOKEN,
            "from_number": NUMBER,
            "base_url": self.url,
        }

    def accept(self, request):
        assert (request.method, request.path) == (
            "POST",
            f"/2010-04-01/Accounts/{SID}/Messages.json",
        )
        assert request.headers["Authorization"] == f"Basic {BASIC}"
        assert request.headers["Content-Type"] == "application/x-www-form-urlencoded"
        form = request.form()
        assert re.fullmatch(rf"{self.prefix}\+\d{{7,15}}", form["To"])
        assert form.get("From") == self.prefix + NUMBER or form["MessagingServiceSid"]
        assert 1 <= int(form.get("ValidityPeriod", 1)) <= 36000
        self.check_content(form)
        self.messages.append(form | {"sid": f"SM{uuid4().hex}"})
        created = {"sid": self.messages[-1]["sid"], "status": "queued", "num_segments": "1"}
        return Answer(201, json=created | {"date_created": "Mon, 04 May 2026 03:02:01 +0000"})

    def receipt(self, message, callback_url, status, code=None):
        """The URL, body and headers of a callback about one of `messages`."""
        url = message["StatusCallback"].partition("#")[0]
        assert url.startswith(callback_url)
        form = {"MessageSid": message["sid"], "MessageStatus": status, "To": message["To"]}
        form |= {"ErrorCode": str(code)} if code else {}
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Twilio-Signature": signature(url, form),
        }
        return url, urlencode(form).encode(), headers

    def check_content(self, form):
        assert 0 < len(form["Body"]) <= 1600


class TwilioWhatsApp(TwilioSms):
    """Holds `templates` by id, and lists two per page."""

    channel = "whatsapp"
    prefix = "whatsapp:"

    def __init__(self, latency=0):
        super().__init__(latency)
        self.templates = {}
        self.submissions = 0

    def hold(self, name, language, body, status="approved", **card):
        """Add a template as if it had been made in Twilio's console."""
        types = {"whatsapp/card" if card else "twilio/text": {"body": body, **card}}
        samples = dict.fromkeys(re.findall(r"{{(\w+)}}", json.dumps(types)), "sample.png")
        content = self._create(
            {"friendly_name": name, "language": language, "types": types, "variables": samples}
        )
        content["approval_requests"] = {"name": name, "category": "UTILITY", "status": status}
        return content["sid"]

    def decide(self, status, reason=""):
        for content in self.templates.values():
            content["approval_requests"] |= {"status": status, "rejection_reason": reason}

    def check_content(self, form):
        if "ContentSid" not in form:
            return super().check_content(form)
        content, values = self.templates[form["ContentSid"]], json.loads(form["ContentVariables"])
        assert "Body" not in form
        assert content["approval_requests"]["status"] == "approved"
        # Twilio would quietly send the sample of a missing variable.
        assert set(values) == set(content["variables"])
        assert all(value and not re.search(r"[\n\t]| {5}", value) for value in values.values())
        return None

    def other(self, request):
        if not request.path.startswith("/v1/"):
            return None
        assert request.headers["Authorization"] == f"Basic {BASIC}"
        match request.method, *request.path.split("/")[2:]:
            case "POST", "Content":
                return Answer(201, json=self._create(request.json()))
            case "POST", "Content", sid, "ApprovalRequests", "whatsapp":
                return self._submit(self.templates[sid], request.json())
            case "GET", "Content", sid, "ApprovalRequests" if sid in self.templates:
                return Answer(json={"whatsapp": self.templates[sid]["approval_requests"]})
            case "GET", "ContentAndApprovals":
                return self._page(int(request.query.get("PageToken", 0)))
        return error(404, 20404, "The requested resource was not found")

    def _create(self, content):
        assert re.fullmatch(r"[a-z]{2,3}(_[A-Z]+)?", content["language"])
        used = set(re.findall(r"{{(\w+)}}", json.dumps(content["types"])))
        assert used == set(content["variables"]) or "whatsapp/authentication" in content["types"]
        for card in content["types"].values():
            assert all(re.match(r"https?://[^/{]+/", url) for url in card.get("media", ()))
        sid = f"HX{uuid4().hex}"
        self.templates[sid] = content | {"sid": sid, "approval_requests": {"status": "unsubmitted"}}
        return self.templates[sid]

    def _submit(self, content, approval):
        assert re.fullmatch(r"[a-z0-9_]+", approval["name"])
        assert approval["category"] in ("UTILITY", "MARKETING", "AUTHENTICATION")
        self.submissions += 1
        content["approval_requests"] = approval | {"status": "received", "rejection_reason": ""}
        return Answer(201, json=content["approval_requests"])

    def _page(self, start):
        contents = list(self.templates.values())
        following = f"{self.url}/v1/ContentAndApprovals?PageSize=2&PageToken={start + 2}"
        meta = {"next_page_url": following if start + 2 < len(contents) else None}
        return Answer(json={"contents": contents[start : start + 2], "meta": meta})
