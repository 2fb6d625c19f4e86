"""Calls AWS with a tenant's own keys, never with the host's AWS configuration.

botocore serializes, signs and parses each call, and our HTTP client sends it. botocore's own
client blocks a thread, costs a millisecond more, and would bypass the outbound guard.
"""

import asyncio
import os
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, urlencode

from channels_app.errors import BadConfig, OutcomeUnknown, SendError, Throttled
from channels_app.guard import SdkUrlField, check_sdk_url
from channels_app.http import HttpClient, Reply, Request, status_error
from channels_app.messages import Exchange
from channels_app.providers.base import regex_field
from tenants.api.serializers import SecretField, Strict

_HOST_PREFIXES = {"sesv2": "email", "sns": "sns"}
_THROTTLING_CODES = {"Throttled", "Throttling", "ThrottlingException", "LimitExceededException"}

# A botocore session is not thread-safe.
_session_lock = threading.Lock()


def _domains(service: str) -> list[str]:
    prefix = _HOST_PREFIXES[service]
    return [f"{prefix}.*.amazonaws.com", f"{prefix}-fips.*.amazonaws.com", f"{prefix}.*.api.aws"]


def endpoint_field(service: str) -> SdkUrlField:
    return SdkUrlField(_domains(service), required=False)


class AwsSettings(Strict):
    region = regex_field(
        r"\A[a-z]{2,4}(-[a-z]{2,12}){1,2}-[0-9]{1,2}\Z", "Enter an AWS region, such as eu-west-1."
    )
    access_key_id = regex_field(
        r"\A[A-Za-z0-9_]{16,128}\Z", "Enter an access key id: 16 to 128 letters and digits."
    )
    secret_access_key = SecretField(trim_whitespace=True)


class AwsError(Exception):
    def __init__(self, status: int, code: str, text: str) -> None:
        super().__init__(f"AWS returned HTTP {status}: {code} {text}".strip())
        self.status, self.code, self.text = status, code, text

    def as_send_error(self) -> SendError:
        if self.code in _THROTTLING_CODES:
            return Throttled(str(self))
        usual = status_error(Reply(self.status, {}, b""))
        return type(usual)(str(self), scope=usual.scope)


@cache
def _session() -> Any:
    """One session, so service models load once. It has no credentials and reads no profile."""
    from botocore.session import Session

    fixed = {
        "profile": None,
        "config_file": os.devnull,
        "credentials_file": os.devnull,
        "csm_enabled": False,
    }
    return Session({name: (None, None, value, None) for name, value in fixed.items()})


@lru_cache(64)
def _service_metadata(service: str, region: str) -> Any:
    """The service's model and its URL in the region, from a client that is never called."""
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
    with _session_lock:
        return _session().create_client(service, region_name=region, config=config).meta


class _Codec:
    """Encodes and signs one config's requests, and parses the replies."""

    def __init__(self, service: str, settings: Mapping[str, Any]) -> None:
        from botocore import auth, awsrequest, credentials, parsers, serialize

        if base_url := settings.get("base_url"):
            check_sdk_url(base_url, _domains(service))
        metadata = _service_metadata(service, settings["region"])
        self._model, self._url = metadata.service_model, base_url or metadata.endpoint_url
        protocol = self._model.resolved_protocol
        self._serializer = serialize.create_serializer(protocol, include_validation=False)
        self._parser = parsers.create_parser(protocol)
        self._parse_errors = (parsers.ResponseParserError, AttributeError, LookupError, TypeError)
        self._requests = awsrequest
        keys = credentials.Credentials(settings["access_key_id"], settings["secret_access_key"])
        self._signer = auth.SigV4Auth(keys, self._model.signing_name, settings["region"])

    def encode(self, operation: str, params: Mapping[str, Any]) -> Request:
        model = self._model.operation_model(operation)
        parts = self._serializer.serialize_to_request(params, model)
        if isinstance(parts["body"], dict):
            parts["body"] = urlencode(parts["body"], quote_via=quote).encode()
        self._requests.prepare_request_dict(parts, self._url)
        call = self._requests.create_request_object(parts)
        self._signer.add_auth(call)
        return Request(call.url, call.method, dict(call.headers.items()), body=parts["body"])

    def parse(self, operation: str, reply: Reply) -> dict[str, Any]:
        response = {"status_code": reply.status, "headers": reply.headers, "body": reply.body}
        shape = self._model.operation_model(operation).output_shape
        try:
            parsed: dict[str, Any] = self._parser.parse(response, shape)
        except self._parse_errors:
            raise OutcomeUnknown("No usable response came from AWS.") from None
        if not reply.ok:
            error = parsed.get("Error", {})
            raise AwsError(reply.status, error.get("Code") or "", error.get("Message") or "")
        return parsed


class AwsClient:
    """Makes one config's calls to one AWS service."""

    def __init__(self, service: str, settings: Mapping[str, Any]) -> None:
        if not all(settings.get(name) for name in ("region", "access_key_id", "secret_access_key")):
            raise BadConfig("Provide region, access_key_id and secret_access_key.")
        self._service, self._settings = service, settings
        self._codec: _Codec | None = None
        self._http = HttpClient()

    async def call(
        self, operation: str, params: Mapping[str, Any], exchange: Exchange, *, large: bool = False
    ) -> dict[str, Any]:
        """Make one request. Raises AwsError for an error reply, and SendError for no reply."""
        exchange.unsent = True
        # Loading botocore would block the event loop, and so would encoding a large call.
        codec = self._codec or await asyncio.to_thread(_Codec, self._service, self._settings)
        self._codec = codec
        if large:
            request = await asyncio.to_thread(codec.encode, operation, params)
        else:
            request = codec.encode(operation, params)
        # Keep the readable body that the provider recorded, not the encoded one.
        readable_body = exchange.request_body
        try:
            reply = await self._http.send(request, exchange)
        finally:
            exchange.request_body = readable_body
        return codec.parse(operation, reply)

    async def close(self) -> None:
        await self._http.close()


def message_id(response: Mapping[str, Any]) -> str:
    if not response.get("MessageId"):
        raise OutcomeUnknown("AWS returned no message id.")
    return str(response["MessageId"])
