"""Calls AWS on a tenant's own keys. Nothing comes from the host's AWS set-up.

botocore writes, signs and reads each call. It does not dial: its client blocks a thread, costs
a millisecond more, and knows nothing of the outbound guard.
"""

import asyncio
import os
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, urlencode

from rest_framework import serializers

from channels_app.errors import BadConfig, OutcomeUnknown, SendError, Throttled
from channels_app.guard import SdkUrlField, check_sdk_url
from channels_app.http import Client, Reply, Request, status_error
from channels_app.messages import Exchange
from tenants.api.serializers import SecretField, Strict

_HOST_PREFIXES = {"sesv2": "email", "sns": "sns"}
_THROTTLED = {"Throttled", "Throttling", "ThrottlingException", "LimitExceededException"}

# A botocore session is not thread-safe.
_building = threading.Lock()


def _domains(service: str) -> list[str]:
    prefix = _HOST_PREFIXES[service]
    return [f"{prefix}.*.amazonaws.com", f"{prefix}-fips.*.amazonaws.com", f"{prefix}.*.api.aws"]


def endpoint_field(service: str) -> SdkUrlField:
    return SdkUrlField(_domains(service), required=False)


class AwsSettings(Strict):
    region = serializers.RegexField(
        r"\A[a-z]{2,4}(-[a-z]{2,12}){1,2}-[0-9]{1,2}\Z",
        error_messages={"invalid": "Enter an AWS region, such as eu-west-1."},
    )
    access_key_id = serializers.RegexField(
        r"\A[A-Za-z0-9_]{16,128}\Z",
        error_messages={"invalid": "Enter an access key id: 16 to 128 letters and digits."},
    )
    secret_access_key = SecretField(trim_whitespace=True)


class Refused(Exception):
    """AWS answered with an error."""

    def __init__(self, status: int, code: str, text: str) -> None:
        super().__init__(f"AWS answered HTTP {status}: {code} {text}".strip())
        self.status, self.code, self.text = status, code, text

    def usual_meaning(self) -> SendError:
        if self.code in _THROTTLED:
            return Throttled(str(self))
        return type(status_error(Reply(self.status, {}, b"")))(str(self))


@cache
def _session() -> Any:
    """Shared for its parsed service models. It holds no credentials and reads no profile."""
    from botocore.session import Session

    fixed = {
        "profile": None,
        "config_file": os.devnull,
        "credentials_file": os.devnull,
        "csm_enabled": False,
    }
    return Session({name: (None, None, value, None) for name, value in fixed.items()})


@lru_cache(64)
def _described(service: str, region: str) -> Any:
    """The service's model, and its URL in the region. The client that knows them makes no call."""
    from botocore import UNSIGNED
    from botocore.config import Config

    config = Config(
        signature_version=UNSIGNED,
        proxies={},
        # "auto", which the environment can ask for, calls the instance metadata service.
        defaults_mode="legacy",
        ignore_configured_endpoint_urls=True,
        use_fips_endpoint=False,
        use_dualstack_endpoint=False,
    )
    with _building:
        return _session().create_client(service, region_name=region, config=config).meta


class _Wire:
    """How one config's calls are written and its answers read."""

    def __init__(self, service: str, settings: Mapping[str, Any]) -> None:
        from botocore import auth, awsrequest, credentials, parsers, serialize

        if base_url := settings.get("base_url"):
            check_sdk_url(base_url, _domains(service))
        described = _described(service, settings["region"])
        self._model, self._url = described.service_model, base_url or described.endpoint_url
        protocol = self._model.resolved_protocol
        self._serializer = serialize.create_serializer(protocol, include_validation=False)
        self._parser = parsers.create_parser(protocol)
        self._unreadable = (parsers.ResponseParserError, AttributeError, LookupError, TypeError)
        self._requests = awsrequest
        keys = credentials.Credentials(settings["access_key_id"], settings["secret_access_key"])
        self._signer = auth.SigV4Auth(keys, self._model.signing_name, settings["region"])

    def write(self, operation: str, params: Mapping[str, Any]) -> Request:
        model = self._model.operation_model(operation)
        written = self._serializer.serialize_to_request(params, model)
        if isinstance(written["body"], dict):
            written["body"] = urlencode(written["body"], quote_via=quote).encode()
        self._requests.prepare_request_dict(written, self._url)
        call = self._requests.create_request_object(written)
        self._signer.add_auth(call)
        return Request(call.url, call.method, dict(call.headers.items()), body=written["body"])

    def read(self, operation: str, reply: Reply) -> dict[str, Any]:
        answer = {"status_code": reply.status, "headers": reply.headers, "body": reply.body}
        shape = self._model.operation_model(operation).output_shape
        try:
            said: dict[str, Any] = self._parser.parse(answer, shape)
        except self._unreadable:
            raise OutcomeUnknown("No usable answer came from AWS.") from None
        if not reply.ok:
            error = said.get("Error", {})
            raise Refused(reply.status, error.get("Code") or "", error.get("Message") or "")
        return said


class Aws:
    """One config's calls to one service, on kept connections."""

    def __init__(self, service: str, settings: Mapping[str, Any]) -> None:
        if not all(settings.get(name) for name in ("region", "access_key_id", "secret_access_key")):
            raise BadConfig("Give region, access_key_id and secret_access_key.")
        self._service, self._settings = service, settings
        self._wire: _Wire | None = None
        self._http = Client()

    async def call(
        self, operation: str, params: Mapping[str, Any], exchange: Exchange, *, large: bool = False
    ) -> dict[str, Any]:
        """Make one request. Refused if AWS says no, a SendError if it says nothing."""
        exchange.unsent = True
        # Loading botocore would hold up the event loop, as would writing a large call.
        wire = self._wire or await asyncio.to_thread(_Wire, self._service, self._settings)
        self._wire = wire
        if large:
            request = await asyncio.to_thread(wire.write, operation, params)
        else:
            request = wire.write(operation, params)
        # The provider has put the readable form there.
        shown = exchange.request_body
        try:
            reply = await self._http.send(request, exchange)
        finally:
            exchange.request_body = shown
        return wire.read(operation, reply)

    async def close(self) -> None:
        await self._http.close()


def message_id(answer: Mapping[str, Any]) -> str:
    if not answer.get("MessageId"):
        raise OutcomeUnknown("AWS answered without a message id.")
    return str(answer["MessageId"])
