"""A small HTTP client for a running install."""

import hashlib
import hmac
import json
from contextlib import closing
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from urllib.parse import urlsplit


@dataclass
class Reply:
    status: int
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)

    def expect(self, status):
        """Check the status, and return the JSON body."""
        assert self.status == status, f"{self.status}: {self.body[:2000]!r}"
        return self.json() if self.body else None


class Client:
    """Paths without a leading slash are relative to `prefix`. Safe to share between threads."""

    def __init__(self, url, token=None, prefix="/"):
        self.url, self.token, self.prefix = url, token, prefix

    def request(self, method, path, data=None, *, body=None, headers=None):
        sent = {"Content-Type": "application/json"}
        if self.token:
            sent["Authorization"] = f"Bearer {self.token}"
        if data is not None:
            body = json.dumps(data).encode()
        if not path.startswith("/"):
            path = self.prefix + path
        with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=60)) as connection:
            connection.request(method, path, body, sent | (headers or {}))
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, data=None, **options):
        return self.request("POST", path, data, **options)

    def list(self, path):
        """Every result of a list, through all its pages."""
        results = []
        path += f"{'&' if '?' in path else '?'}limit=500"
        while True:
            page = self.get(path).expect(200)
            results += page["results"]
            if not page["next"]:
                return results
            following = urlsplit(page["next"])
            path = f"{following.path}?{following.query}"


class TenantClient(Client):
    """`tenant.post("events", {...})` posts to that tenant's events."""

    def __init__(self, url, slug, api_key, ingest_secret):
        super().__init__(url, api_key, f"/api/v1/tenants/{slug}/")
        self.slug, self.api_key, self.ingest_secret = slug, api_key, ingest_secret

    def anonymous(self):
        return Client(self.url)

    def ingest(self, body, event_type, source=""):
        signature = hmac.new(self.ingest_secret.encode(), body, hashlib.sha256).hexdigest()
        headers = {
            "X-Webhook-Signature": signature,
            "X-Event-Type": event_type,
            "X-Event-Source": source,
        }
        return self.anonymous().post(f"/webhooks/{self.slug}/ingest", body=body, headers=headers)
