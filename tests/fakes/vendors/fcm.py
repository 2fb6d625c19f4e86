from functools import cache

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt

from channels_app.errors import BadConfig, BadRecipient, Refused, Temporary, Throttled
from tests.fakes.http import Answer
from tests.fakes.vendors.base import ADDRESS, CONFIG, MESSAGE, ROUTE, Case, HttpVendor

GOOGLE_TOKEN_URL = "https://oauth2.googleapis.com/token"


@cache
def _key():
    return rsa.generate_private_key(65537, 2048)


def refusal(status, name, code=None, message="Refused.", more=(), **options):
    kind = "type.googleapis.com/google.firebase.fcm.v1.FcmError"
    details = [{"@type": kind, "errorCode": code}] if code else []
    error = {"code": status, "message": message, "status": name, "details": [*details, *more]}
    return Answer(status, json={"error": error}, **options)


def quota(code, kind, **detail):
    """A 429 with one of Google's standard details, and FCM's own error code if there is one."""
    more = [{"@type": f"type.googleapis.com/google.rpc.{kind}", **detail}]
    return refusal(429, "RESOURCE_EXHAUSTED", code, "Quota exceeded.", more)


def violation(description):
    return quota("QUOTA_EXCEEDED", "QuotaFailure", violations=[{"description": description}])


DEVICE_QUOTA = refusal(429, "RESOURCE_EXHAUSTED", "QUOTA_EXCEEDED")
PROJECT_QUOTA = quota(None, "ErrorInfo", metadata={"quota_limit": "SendsPerMinutePerProject"})
APNS_REFUSED = refusal(401, "UNAUTHENTICATED", "THIRD_PARTY_AUTH_ERROR", "Auth error from APNS")


class Fcm(HttpVendor):
    channel = "push"
    provider = "fcm"
    address = "device-1:APA91b"
    answers = {
        Case.TEMPORARY: refusal(503, "UNAVAILABLE", "UNAVAILABLE"),
        Case.THROTTLED: PROJECT_QUOTA,
        Case.BAD_RECIPIENT: refusal(404, "NOT_FOUND", "UNREGISTERED"),
        Case.BAD_CONTENT: refusal(400, "INVALID_ARGUMENT", "INVALID_ARGUMENT"),
        Case.BAD_CREDENTIALS: refusal(401, "UNAUTHENTICATED"),
    }
    expected = {Case.TEMPORARY: (Temporary, CONFIG), Case.BAD_CONTENT: (Refused, MESSAGE)}
    known_errors = {
        "UNREGISTERED": (answers[Case.BAD_RECIPIENT], BadRecipient, ADDRESS),
        "INVALID_ARGUMENT": (answers[Case.BAD_CONTENT], Refused, MESSAGE),
        "SENDER_ID_MISMATCH": (
            refusal(403, "PERMISSION_DENIED", "SENDER_ID_MISMATCH"), Temporary, ADDRESS,
        ),
        "THIRD_PARTY_AUTH_ERROR": (APNS_REFUSED, BadConfig, ROUTE),
        "QUOTA_EXCEEDED": (DEVICE_QUOTA, Throttled, ADDRESS),
        "the device's rate": (violation("Device message rate exceeded"), Throttled, ADDRESS),
        "the overall rate": (violation("Message rate exceeded"), Throttled, CONFIG),
        "the project's quota": (PROJECT_QUOTA, Throttled, CONFIG),
        "UNAVAILABLE": (answers[Case.TEMPORARY], Temporary, CONFIG),
        "INTERNAL": (refusal(500, "INTERNAL", "INTERNAL"), Temporary, MESSAGE),
        "UNAUTHENTICATED": (answers[Case.BAD_CREDENTIALS], BadConfig, CONFIG),
        "PERMISSION_DENIED": (refusal(403, "PERMISSION_DENIED"), BadConfig, CONFIG),
        "NOT_FOUND": (refusal(404, "NOT_FOUND"), BadConfig, CONFIG),
    }  # fmt: skip

    def __init__(self, latency=0, project="shop-app"):
        super().__init__(latency)
        self.project = project
        self.email = f"push@{project}.iam.gserviceaccount.com"
        self.token = f"ya29.access-to-{project[::-1]}"
        self.pem = (
            _key()
            .private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
            .decode()
        )
        self.secrets = (self.token, self.pem.splitlines()[1])
        self.token_answer = Answer(json={"access_token": self.token, "expires_in": 3600})
        self.token_requests = 0
        self.pushes = []
        # The answer for each device token that is refused.
        self.refused = {}

    def settings(self):
        account = {
            "type": "service_account",
            "project_id": self.project,
            "private_key_id": "0123456789abcdef",
            "private_key": self.pem,
            "client_email": self.email,
            "client_id": "1234567890",
            "token_uri": f"{self.url}/token",
        }
        return {"service_account": account, "base_url": self.url}

    def other(self, request):
        if request.path != "/token":
            answer = self.refused.get(request.json()["message"]["token"])
            self.sends += bool(answer)
            return answer
        self.token_requests += 1
        form = request.form()
        assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        public = (
            _key()
            .public_key()
            .public_bytes(
                serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
            )
        )
        claims = jwt.decode(form["assertion"], public, audience=GOOGLE_TOKEN_URL)
        assert claims["iss"] == self.email
        assert "https://www.googleapis.com/auth/cloud-platform" in claims["scope"].split()
        return self.token_answer

    def accept(self, request):
        assert request.method == "POST"
        assert request.path == f"/v1/projects/{self.project}/messages:send"
        assert request.headers["Authorization"] == f"Bearer {self.token}"
        push = request.json()["message"]
        assert push["token"]
        for name, value in push.get("data", {}).items():
            assert isinstance(value, str)
            assert name not in ("from", "message_type")
            assert not name.startswith(("google", "gcm"))
        self.pushes.append(push)
        return Answer(json={"name": f"projects/{self.project}/messages/{self.sends}"})
