from functools import cache

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt

from tests.fakes.http import Answer
from tests.fakes.vendors.base import Case, HttpVendor

GOOGLE_TOKEN_URL = "https://oauth2.googleapis.com/token"


@cache
def _key():
    return rsa.generate_private_key(65537, 2048)


def refusal(status, name, code=None, message="Refused.", **options):
    kind = "type.googleapis.com/google.firebase.fcm.v1.FcmError"
    details = [{"@type": kind, "errorCode": code}] if code else []
    error = {"code": status, "message": message, "status": name, "details": details}
    return Answer(status, json={"error": error}, **options)


class Fcm(HttpVendor):
    channel = "push"
    provider = "fcm"
    address = "device-1:APA91b"
    answers = {
        Case.TEMPORARY: refusal(503, "UNAVAILABLE", "UNAVAILABLE"),
        Case.THROTTLED: refusal(429, "RESOURCE_EXHAUSTED", "QUOTA_EXCEEDED"),
        Case.BAD_RECIPIENT: refusal(404, "NOT_FOUND", "UNREGISTERED"),
        Case.BAD_CONTENT: refusal(400, "INVALID_ARGUMENT", "INVALID_ARGUMENT"),
        Case.BAD_CREDENTIALS: refusal(401, "UNAUTHENTICATED"),
    }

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
            return None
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
