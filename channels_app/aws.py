"""Calls AWS on a tenant's own keys. Nothing comes from the host's AWS set-up."""

import os
import threading
from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache
from typing import Any

from django.conf import settings as django_settings
from rest_framework import serializers

from channels_app.errors import BadConfig, OutcomeUnknown, SendError, Temporary, Throttled
from channels_app.guard import SdkUrlField, check_sdk_url
from channels_app.http import Reply, status_error
from channels_app.messages import Exchange
from tenants.api.serializers import SecretField, Strict

_HOST_PREFIXES = {"sesv2": "email", "sns": "sns"}
# Connections are made as they are needed; this many are kept.
_POOL_SIZE = 100
_THROTTLED = {"Throttled", "Throttling", "ThrottlingException", "LimitExceededException"}

# A botocore session is not thread-safe, although its clients are.
_building = threading.Lock()
_exchange: ContextVar[Exchange] = ContextVar("exchange")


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
    import boto3
    from botocore.session import Session

    fixed = {
        "profile": None,
        "config_file": os.devnull,
        "credentials_file": os.devnull,
        "csm_enabled": False,
    }
    session = Session({name: (None, None, value, None) for name, value in fixed.items()})
    return boto3.Session(botocore_session=session)


def _record_request(request: Any, **_: Any) -> None:
    exchange = _exchange.get()
    exchange.request = f"{request.method} {request.url}"
    exchange.unsent = False


def _record_reply(response_dict: Mapping[str, Any], **_: Any) -> None:
    exchange = _exchange.get()
    request_id = response_dict["headers"].get("x-amzn-RequestId", "")
    exchange.reply = f"HTTP {response_dict['status_code']}\nx-amzn-RequestId: {request_id}"
    exchange.reply_body = response_dict["body"].decode(errors="replace")


def _build(service: str, settings: Mapping[str, Any]) -> Any:
    from botocore.config import Config

    seconds = django_settings.TIDINGS_MAX_PROVIDER_SECONDS
    client = _session().client(
        service,
        region_name=settings["region"],
        endpoint_url=settings.get("base_url"),
        aws_access_key_id=settings["access_key_id"],
        aws_secret_access_key=settings["secret_access_key"],
        config=Config(
            connect_timeout=seconds / 3,
            read_timeout=seconds,
            retries={"mode": "legacy", "total_max_attempts": 1},
            max_pool_connections=_POOL_SIZE,
            proxies={},
            signature_version="v4",
            # "auto", which the environment can ask for, calls the instance metadata service.
            defaults_mode="legacy",
            ignore_configured_endpoint_urls=True,
            use_fips_endpoint=False,
            use_dualstack_endpoint=False,
        ),
    )
    client.meta.events.register("before-send", _record_request)
    client.meta.events.register("before-parse", _record_reply)
    return client


class Aws:
    """One config's client for one service. Calls block, and any thread may make them."""

    def __init__(self, service: str, settings: Mapping[str, Any]) -> None:
        if not all(settings.get(name) for name in ("region", "access_key_id", "secret_access_key")):
            raise BadConfig("Give region, access_key_id and secret_access_key.")
        self._service, self._settings = service, settings
        self._client: Any = None

    def _ready(self) -> Any:
        if self._client is None:
            if base_url := self._settings.get("base_url"):
                check_sdk_url(base_url, _domains(self._service))
            with _building:
                self._client = self._client or _build(self._service, self._settings)
        return self._client

    def call(self, operation: str, params: Mapping[str, Any], exchange: Exchange) -> dict[str, Any]:
        """Make one request. Refused if AWS says no, a SendError if it says nothing."""
        exchange.unsent = True
        _exchange.set(exchange)
        client = self._ready()
        from botocore import exceptions, parsers

        try:
            return dict(getattr(client, operation)(**params))
        except exceptions.ClientError as error:
            status, said = error.response["ResponseMetadata"], error.response.get("Error", {})
            code, text = said.get("Code") or "", said.get("Message") or ""
            raise Refused(status["HTTPStatusCode"], code, text) from None
        except (exceptions.EndpointConnectionError, exceptions.ConnectTimeoutError):
            exchange.unsent = True
            raise Temporary("Could not connect to AWS.") from None
        except exceptions.SSLError as error:
            if "CERTIFICATE_VERIFY_FAILED" not in str(error):
                raise OutcomeUnknown("The TLS connection to AWS broke.") from None
            exchange.unsent = True
            raise Temporary("Could not connect to AWS: its certificate is not trusted.") from None
        except (exceptions.HTTPClientError, parsers.ResponseParserError, KeyError):
            raise OutcomeUnknown("No usable answer came from AWS.") from None

    def close(self) -> None:
        if self._client:
            self._client.close()


def message_id(answer: Mapping[str, Any]) -> str:
    if not answer.get("MessageId"):
        raise OutcomeUnknown("AWS answered without a message id.")
    return str(answer["MessageId"])
