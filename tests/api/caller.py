"""Sends a request to the WSGI application, checks the reply against the schema, and rolls back."""

import hmac
import re
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

import pytest
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from schemathesis import checks
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks as openapi
from werkzeug.test import Client

from config.wsgi import application
from tests.api.awkward import encode
from tests.api.world import KEY, SOURCE_SECRET

CHECKS = [
    checks.not_a_server_error,
    openapi.status_code_conformance,
    openapi.content_type_conformance,
    openapi.response_schema_conformance,
]
T = "/api/v1/tenants/{slug}"
OPERATORS = re.compile(r"/shared/|/tenants$|\{slug\}/(suspend|resume)$")
RECIPIENTS = re.compile(r"/recipients/\{id\}/(inbox|devices|preferences)")


@dataclass(frozen=True)
class Request:
    # The path as in the schema. A parameter that is not in `names` gets the sample's value.
    method: str
    path: str
    body: object = None
    names: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)


def _bytes(value):
    return value if isinstance(value, bytes) else str(value).encode(errors="surrogatepass")


def _callers(path):
    if OPERATORS.search(path):
        return ["operator"]
    return ["key", "owner", "operator", *["recipient"] * 3 * bool(RECIPIENTS.search(path))]


class Caller:
    def __init__(self, schema, samples, rng):
        self.schema, self.samples, self.rng = schema, samples, rng
        self.client = Client(application, use_cookies=False)
        self.errors = {}

    def attempt(self, request):
        """Return the status. After an accepted write, check that the result is usable."""
        with transaction.atomic():
            reply = self._send(request)
            if request.method != "GET" and reply.status_code < 300:
                for following in self._following(request, reply):
                    if b"routing_error" in self._send(following, request).data:
                        self._record_error(request, "It could not be routed.", following)
                if connection.vendor == "postgresql":
                    connection.check_constraints()
            transaction.set_rollback(True)
        return reply.status_code

    def check(self):
        if self.errors:
            pytest.fail("\n\n".join(self.errors.values()), pytrace=False)

    def _following(self, request, reply):
        path = request.path
        if reply.status_code == 202 and path.endswith(("/events", "/send", "/ingest")):
            yield Request("POST", f"{T}/events/{{id}}/process", names={"id": reply.json["id"]})
            yield Request("GET", f"{T}/notifications")
        while path and "get" not in self.schema.raw_schema["paths"].get(path, ()):
            path = path.rpartition("/")[0]
        if path:
            yield Request("GET", path, names=request.names)

    def _send(self, request, cause=None):
        body, content_type = self._body(request)
        reply = self.client.open(
            self._url(request),
            method=request.method,
            query_string=urlencode(
                [(_bytes(name), _bytes(value)) for name, value in request.query.items()]
            ),
            headers=self._credentials(request, body) | request.headers,
            data=body,
            content_type=content_type,
            buffered=True,
        )
        operation = self.schema[request.path][request.method]
        case = operation.Case(path_parameters={p.name: KEY for p in operation.path_parameters})
        try:
            case.validate_response(reply, checks=CHECKS)
        except FailureGroup as group:
            first = group.exceptions[0]
            self._record_error(
                cause or request, f"{first.title}: {' '.join(first.message.split())}"[:500], request
            )
        return reply

    def _record_error(self, cause, error, seen_by):
        where = f"{seen_by.method} {seen_by.path}"
        text = re.sub(r"(.)\1{40,}", r"\1\1\1…", f"{where}\n{error}\nAfter {cause!a}")
        self.errors.setdefault((where, error[:60]), text[:2500])

    def _url(self, request):
        def named(found):
            value = request.names.get(found[2], self.samples.names.get(found[1], KEY))
            return f"{found[1]}/{quote(_bytes(value), safe='')}"

        return re.sub(r"([\w-]+)/\{(\w+)\}", named, request.path)

    def _body(self, request):
        if request.path.endswith("/uploads") and isinstance(request.body, dict):
            parts = {
                quote(_bytes(name)): ContentFile(_bytes(value), "people.csv")
                if name == "file"
                else [_bytes(value)]
                for name, value in request.body.items()
            }
            return encode_multipart(BOUNDARY, parts), MULTIPART_CONTENT
        if request.body is None or isinstance(request.body, bytes):
            return request.body or b"", "application/json"
        return encode(request.body), "application/json"

    def _credentials(self, request, body):
        if "/ingest/" in request.path:
            signature = hmac.digest(SOURCE_SECRET.encode(), body, "sha256").hex()
            named = {"X-GitHub-Event": "issues", "X-GitHub-Delivery": "1"}
            return named | {"X-Hub-Signature-256": f"sha256={signature}"}
        if request.path.endswith("/ingest"):
            secret = self.samples.ingest_secret.encode()
            return {"X-Webhook-Signature": hmac.digest(secret, body, "sha256").hex()}
        token = self.samples.tokens[self.rng.choice(_callers(request.path))]
        return {"Authorization": f"Bearer {token}"}
