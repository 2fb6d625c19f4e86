import hmac
import json
import re
from itertools import count
from uuid import uuid4

from channels_app import errors
from tests.fakes.http import Answer
from tests.fakes.vendors.base import ADDRESS, CONFIG, MESSAGE, ROUTE, Case, HttpVendor, known

TOKEN = "EAAG-meta-access-token-77d1"
APP_SECRET = "meta-app-secret-0b3e"
VERIFY_TOKEN = "meta-verify-token-c9a2"
PHONE, WABA = "106540352242922", "102290129340398"
SAMPLE = b"\x89PNG a sample"
_ids = count(594425479261596)


def error(code, message="Refused", status=400, **more):
    return Answer(status, json={"error": {"message": message, "code": code, **more}})


def webhook(field, value, secret=APP_SECRET):
    """The body of a webhook, and its headers."""
    entry = {"id": WABA, "changes": [{"field": field, "value": value}]}
    body = json.dumps({"object": "whatsapp_business_account", "entry": [entry]}).encode()
    signature = hmac.digest(secret.encode(), body, "sha256").hex()
    return body, {"X-Hub-Signature-256": f"sha256={signature}"}


def _variables(component):
    return set(re.findall(r"{{(\w+)}}", component.get("text", "{{1}}")))


class Meta(HttpVendor):
    """Holds `templates` by id, and lists two per page. Serves a picture at /sample.png."""

    channel = "whatsapp"
    provider = "meta"
    address = "+14155552671"
    secrets = (TOKEN, APP_SECRET, VERIFY_TOKEN)
    cannot = {Case.BAD_RECIPIENT: "None of Meta's errors proves that a number is dead."}
    answers = {
        Case.TEMPORARY: error(131016, "Service unavailable"),
        Case.THROTTLED: error(130429, "Rate limit hit"),
        Case.BAD_CONTENT: error(131047, "Re-engagement message"),
        Case.BAD_CREDENTIALS: error(190, f"Malformed access token {TOKEN}"),
    }
    expected = {
        Case.TEMPORARY: (errors.Temporary, CONFIG),
        Case.BAD_CONTENT: (errors.BadContent, ADDRESS),
    }
    known_errors = {
        **known(error, errors.Throttled, CONFIG, 4, 80007, 80008, 130429),
        **known(error, errors.Throttled, ADDRESS, 131056),
        **known(error, errors.Temporary, CONFIG, 2, 131016, 131057, 133004),
        **known(error, errors.Temporary, MESSAGE, 1, 131000),
        **known(error, errors.BadConfig, CONFIG, 0, 3, 10, 33, 190, *range(200, 300), 368, 131005),
        **known(error, errors.BadConfig, CONFIG, 131031, 131037, 131042, 131045, 131048, 131064),
        **known(error, errors.BadConfig, CONFIG, 133010),
        **known(error, errors.BadConfig, ROUTE, 130497),
        **known(error, errors.BadContent, ADDRESS, 130403, 130472, 131021, 131026, 131030, 131047),
        **known(error, errors.BadContent, ADDRESS, 131049, 131050),
        **known(error, errors.BadContent, MESSAGE, 100, 131008, 131009, 131051, 131053, 131063),
        **known(error, errors.BadContent, MESSAGE, *range(132000, 132100)),
        **known(error, errors.TemplatePaused, MESSAGE, 132015),
        **known(error, errors.Refused, MESSAGE, 135000, 999999),
        "no such object": (error(100, error_subcode=33), errors.BadConfig, CONFIG),
        "no such template": (error(132001, status=404), errors.BadContent, MESSAGE),
    }

    def __init__(self, latency=0):
        super().__init__(latency)
        self.messages = []
        self.templates = {}
        self.submissions = 0

    def settings(self):
        return {
            "access_token": TOKEN,
            "phone_number_id": PHONE,
            "waba_id": WABA,
            "app_secret": APP_SECRET,
            "verify_token": VERIFY_TOKEN,
            "base_url": self.url,
        }

    def hold(self, name, language, body, status="approved", more=()):
        """Add a template as if it had been made in WhatsApp Manager."""
        components = [{"type": "BODY", "text": body}, *more]
        about = {"name": name, "language": language, "category": "UTILITY"}
        return self._keep(about | {"components": components}, status.upper())

    def decide(self, status, reason="NONE"):
        for template in self.templates.values():
            template |= {"status": status.upper(), "rejected_reason": reason}

    def accept(self, request):
        assert (request.method, request.path) == ("POST", f"/v25.0/{PHONE}/messages")
        assert request.headers["Authorization"] == f"Bearer {TOKEN}"
        message = request.json()
        assert message["messaging_product"] == "whatsapp"
        assert re.fullmatch(r"\+\d{7,15}", message["to"])
        if message["type"] == "text":
            assert 0 < len(message["text"]["body"]) <= 4096
        elif self._template_of(message["template"])["status"] == "PAUSED":
            return error(132015, "Template is paused")
        else:
            self._check_filling(message["template"])
        self.messages.append(message | {"id": f"wamid.{uuid4().hex}"})
        return Answer(json={"messages": [{"id": self.messages[-1]["id"]}]})

    def receipt(self, message, callback_url, status, code=None):
        """The URL, body and headers of a callback about one of `messages`."""
        report = {key: message[key] for key in ("id", "biz_opaque_callback_data")}
        report |= {
            "status": status,
            "errors": [{"code": code, "title": "Not sent"}] if code else [],
        }
        value = {"metadata": {"phone_number_id": PHONE}, "statuses": [report]}
        return callback_url, *webhook("messages", value)

    def _find(self, name, language):
        found = [
            t for t in self.templates.values() if (t["name"], t["language"]) == (name, language)
        ]
        return found[0] if found else None

    def _template_of(self, sent):
        return self._find(sent["name"], sent["language"]["code"])

    def _check_filling(self, sent):
        template = self._template_of(sent)
        assert template["status"] == "APPROVED"
        given = {c["type"]: c["parameters"] for c in sent["components"]}
        for component in template["components"]:
            if component["type"] in ("HEADER", "BODY"):
                assert len(given.get(component["type"].lower(), ())) == len(_variables(component))
        for parameter in given.get("body", ()):
            assert parameter["text"]
            assert not re.search(r"[\n\t]| {5}", parameter["text"])
        buttons = [button for c in template["components"] for button in c.get("buttons", ())]
        for part in sent["components"]:
            if part.get("sub_type") == "url" and (url := buttons[int(part["index"])].get("url")):
                assert _variables({"text": url}) == {
                    part["parameters"][0].get("parameter_name", "1")
                }

    def other(self, request):
        path = request.path.removeprefix("/v25.0/")
        if path.endswith("/messages"):
            return None
        if path == "/sample.png":
            assert "Authorization" not in request.headers
            return Answer(body=SAMPLE, headers={"Content-Type": "image/png"})
        if path == "upload:1":
            assert request.headers["Authorization"] == f"OAuth {TOKEN}"
            assert (request.headers["file_offset"], request.body) == ("0", SAMPLE)
            return Answer(json={"h": "4::handle"})
        assert request.headers["Authorization"] == f"Bearer {TOKEN}"
        if path == "app/uploads":
            assert int(request.query["file_length"]) == len(SAMPLE)
            return Answer(json={"id": "upload:1"})
        if path == f"{WABA}/message_templates":
            return self._submit(request.json()) if request.method == "POST" else self._page(request)
        if path in self.templates:
            return Answer(json=self.templates[path])
        return error(100, "Unsupported get request.", error_subcode=33)

    def _keep(self, template, status):
        key = str(next(_ids))
        self.templates[key] = template | {"id": key, "status": status, "rejected_reason": "NONE"}
        return key

    def _submit(self, template):
        assert re.fullmatch(r"[a-z0-9_]{1,512}", template["name"])
        assert template["category"] in ("UTILITY", "MARKETING", "AUTHENTICATION")
        self.submissions += 1
        if self._find(template["name"], template["language"]):
            return error(100, "Invalid parameter", error_user_msg="This language already exists.")
        for component in template["components"]:
            if component.get("text", "").endswith("}}") and component["type"] == "BODY":
                return error(
                    100, "Invalid parameter", error_user_msg="Variables can't be at the end."
                )
            if "{{" in component.get("text", ""):
                assert component["example"]
            if component.get("format", "TEXT") != "TEXT":
                assert component["example"] == {"header_handle": ["4::handle"]}
        key = self._keep(template, "PENDING")
        return Answer(json={"id": key, "status": "PENDING", "category": template["category"]})

    def _page(self, request):
        start, templates = int(request.query.get("after", 0)), list(self.templates.values())
        paging = {"cursors": {"before": str(start), "after": str(start + 2)}}
        if start + 2 < len(templates):
            paging["next"] = f"{self.url}{request.path}?after={start + 2}"
        return Answer(json={"data": templates[start : start + 2], "paging": paging})
