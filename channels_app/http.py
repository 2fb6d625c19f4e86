"""The HTTP client that all providers use, and a base class for providers that make one request."""

import asyncio
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

import aiohttp
import msgspec
from django.conf import settings
from multidict import CIMultiDict
from yarl import URL

from channels_app import errors
from channels_app.errors import Scope
from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.base import Provider
from channels_app.scrub import REDACTED
from channels_app.transport import http_connections

MAX_REPLY_BYTES = 1024 * 1024
MAX_RETRY_AFTER_SECONDS = 3600.0

_DEFAULT_HEADERS = CIMultiDict({"User-Agent": "Tidings", "Accept-Encoding": "identity"})
_SENT = Receipt()
_CREDENTIAL_HEADER = re.compile("auth|cookie|token|secret|key|signature|password", re.IGNORECASE)
_is_credential = lru_cache(maxsize=1024)(_CREDENTIAL_HEADER.search)


@dataclass(slots=True)
class Request:
    """An HTTP request. Give at most one of `json`, `form` and `body`."""

    url: str
    method: str = "POST"
    headers: Mapping[str, str] = field(default_factory=dict)
    # Headers whose values are never recorded.
    credentials: Mapping[str, str] = field(default_factory=dict)
    json: Any = None
    form: Mapping[str, str] | list[tuple[str, str]] | None = None
    body: bytes | None = None
    # Record only the scheme and host, because the URL itself is a credential.
    redact_url: bool = False


@dataclass(slots=True)
class Reply:
    """An HTTP response. `body` is truncated if it was too long, too slow or interrupted."""

    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def retry_after(self) -> float | None:
        return parse_retry_after(self.headers.get("Retry-After", ""))

    def json(self) -> dict[str, Any]:
        """The body's JSON object; empty if it is anything else, such as a proxy's error page."""
        try:
            return msgspec.json.decode(self.body, type=dict)
        except (ValueError, RecursionError, msgspec.DecodeError):
            return {}


def parse_retry_after(value: str) -> float | None:
    """Seconds to wait, from a number or an HTTP date: at least one, at most an hour."""
    try:
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else float(value)
    except (ValueError, OverflowError):
        return None
    return None if math.isnan(seconds) else min(max(seconds, 1.0), MAX_RETRY_AFTER_SECONDS)


def _encode_body(request: Request) -> tuple[bytes | None, Mapping[str, str]]:
    if request.json is not None:
        content_type, body = "application/json", msgspec.json.encode(request.json)
    elif request.form is not None:
        content_type, body = "application/x-www-form-urlencoded", urlencode(request.form).encode()
    else:
        return request.body, request.headers
    return body, {"Content-Type": content_type, **request.headers}


@lru_cache(1024)
def _without_path(url: str) -> str:
    return f"{URL(url).origin()}/{REDACTED}"


def _format_head(first_line: str, headers: Mapping[str, str]) -> str:
    return first_line + "".join(
        [f"\n{k}: {REDACTED if _is_credential(k) else v}" for k, v in headers.items()]
    )


async def _read_body(response: aiohttp.ClientResponse) -> bytes:
    """Read as much of the body as arrives in time. The status counts even if the body fails."""
    body = bytearray()
    with suppress(aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError):
        if response.content.is_eof():
            return response.content.read_nowait()[:MAX_REPLY_BYTES]
        async with asyncio.timeout(settings.TIDINGS_MAX_PROVIDER_SECONDS / 3):
            while chunk := await response.content.read(MAX_REPLY_BYTES - len(body)):
                body += chunk
    return bytes(body)


def _describe_error(error: Exception) -> str:
    """Say why a request failed. aiohttp's own message may contain the URL, which can be secret."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return f"its certificate is not trusted ({error.certificate_error})"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its name does not resolve"
    if isinstance(error, aiohttp.ClientSSLError):
        return "the TLS handshake failed"
    if isinstance(error, TimeoutError):
        limit = settings.TIDINGS_MAX_PROVIDER_SECONDS
        return f"it took longer than {limit:g} s (TIDINGS_MAX_PROVIDER_SECONDS)"
    if isinstance(error, aiohttp.ClientResponseError):
        return "the reply was not HTTP"
    return "the connection was refused or lost"


class HttpClient:
    """Makes one config's requests, with no redirects, cookies, proxies or retries."""

    def __init__(self) -> None:
        self._pool: aiohttp.TCPConnector | None = None

    async def send(self, request: Request, exchange: Exchange) -> Reply:
        """Make the request that carries a message, and record it. Any status is returned."""
        exchange.unsent = True
        body, headers = _encode_body(request)
        host = "the provider"
        try:
            url = URL(request.url)
            host = url.raw_host or host
            recorded_url = _without_path(request.url) if request.redact_url else request.url
            exchange.request = _format_head(
                f"{request.method} {recorded_url}",
                {**headers, **dict.fromkeys(request.credentials, REDACTED)},
            )
            exchange.request_body = body.decode(errors="replace") if body else ""
            all_headers = _DEFAULT_HEADERS.copy()
            all_headers.update(headers, **request.credentials)
            prepared = http_connections.build_request(request.method, url, all_headers, body)
            self._pool = self._pool or http_connections.acquire_pool()
            async with await http_connections.send(self._pool, prepared, exchange) as response:
                status_line = f"HTTP {response.status} {response.reason}"
                exchange.reply = _format_head(status_line, response.headers)
                reply = Reply(response.status, response.headers, await _read_body(response))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # aiohttp raises ValueError for a request that it cannot write.
            if isinstance(error, ValueError) and not isinstance(error, OSError):
                raise errors.BadConfig("The URL or a header is not valid.") from None
            cause = _describe_error(error)
            if exchange.unsent:
                text = f"Could not connect to {host}: {cause}."
                raise errors.Temporary(text, scope=Scope.CONFIG) from None
            raise errors.OutcomeUnknown(f"No usable response came from {host}: {cause}.") from None
        exchange.reply_body = reply.text
        return reply

    async def fetch(self, request: Request) -> Reply:
        """Make a request that carries no message, such as one for a token. It is not recorded."""
        seconds = settings.TIDINGS_MAX_PROVIDER_SECONDS
        try:
            async with asyncio.timeout(seconds):
                return await self.send(request, Exchange())
        except TimeoutError:
            text = f"The provider did not respond within {seconds:g} s."
            raise errors.Temporary(text, scope=Scope.CONFIG) from None
        except errors.OutcomeUnknown as error:
            raise errors.Temporary(str(error), scope=Scope.CONFIG) from None

    async def close(self) -> None:
        if self._pool:
            self._pool = None
            await http_connections.release_pool()


def status_error(reply: Reply, detail: str = "") -> errors.SendError:
    """The error that an HTTP status usually means. `detail` is the vendor's own explanation."""
    text = f"The provider returned HTTP {reply.status}" + (f": {detail}" if detail else ".")
    if reply.status == 429 or (reply.status == 503 and reply.retry_after):
        return errors.Throttled(text, retry_after=reply.retry_after)
    if reply.status in (401, 402, 403, 404, 405) or 300 <= reply.status < 400:
        return errors.BadConfig(text)
    if reply.status == 413:
        return errors.BadContent(text)
    if reply.status in (400, 415, 422):
        return errors.Refused(text)
    # These come from a gateway whose server is away. A 500 may be about this message alone.
    return errors.Temporary(text, scope=Scope.CONFIG if reply.status in (502, 503, 504) else None)


def login_error(error: errors.SendError) -> errors.SendError:
    """The error of a request for a token, which carries no message and so is about the config."""
    if isinstance(error, errors.BadContent):
        return errors.BadConfig(str(error))
    error.scope = Scope.CONFIG
    return error


class HttpProvider(Provider):
    """A subclass implements `request`, and may override `receipt` and `explain`."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self.http = HttpClient()

    async def request(self, message: Message, exchange: Exchange) -> Request:
        """Build the request. Get any token with `self.http.fetch`; add it to `exchange.secrets`."""
        raise NotImplementedError

    def receipt(self, reply: Reply) -> Receipt:
        """Parse a 2xx reply. If a key is missing, the outcome is unknown."""
        return _SENT

    def explain(self, reply: Reply) -> errors.SendError:
        """Return the error for any other reply. If a key is missing, the status alone decides."""
        return status_error(reply)

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        reply = await self.http.send(await self.request(message, exchange), exchange)
        try:
            if not reply.ok:
                raise self.explain(reply)
            return self.receipt(reply)
        except (AttributeError, LookupError, TypeError, ValueError):
            if not reply.ok:
                raise status_error(reply) from None
            raise errors.OutcomeUnknown(
                f"The provider returned HTTP {reply.status}, but in an unexpected format."
            ) from None

    async def close(self) -> None:
        await self.http.close()
