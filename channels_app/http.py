"""The one HTTP client of every provider, and a base for providers that make one request."""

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

from channels_app import guard, http_connections
from channels_app.errors import (
    BadConfig,
    BadContent,
    OutcomeUnknown,
    SendError,
    Temporary,
    Throttled,
)
from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.base import Provider
from channels_app.scrub import REDACTED

MAX_REPLY_BYTES = 1024 * 1024
MAX_RETRY_AFTER_SECONDS = 3600.0

_CREDENTIAL = re.compile("auth|cookie|token|secret|key|signature|password", re.IGNORECASE)
_OUR_HEADERS = CIMultiDict({"User-Agent": "Tidings", "Accept-Encoding": "identity"})
# The sender's deadline covers a send, and `fetch` has its own.
_NO_TIMEOUT = aiohttp.ClientTimeout(total=None)


@dataclass(slots=True)
class Request:
    """Give at most one of `json`, `form` and `body`."""

    url: str
    method: str = "POST"
    headers: Mapping[str, str] = field(default_factory=dict)
    # Headers whose values are never recorded.
    credentials: Mapping[str, str] = field(default_factory=dict)
    json: Any = None
    form: Mapping[str, str] | list[tuple[str, str]] | None = None
    body: bytes | None = None
    # Record only the scheme and host, where the URL is itself a credential.
    hide_url: bool = False


@dataclass(slots=True)
class Reply:
    """`body` is cut short if it was too long, too slow or broken off."""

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


def _encode(request: Request) -> tuple[bytes | None, Mapping[str, str]]:
    if request.json is not None:
        kind, body = "application/json", msgspec.json.encode(request.json)
    elif request.form is not None:
        kind, body = "application/x-www-form-urlencoded", urlencode(request.form).encode()
    else:
        return request.body, request.headers
    return body, {"Content-Type": kind, **request.headers}


@lru_cache(maxsize=1024)
def _is_credential(header: str) -> bool:
    return bool(_CREDENTIAL.search(header))


def _describe(first_line: str, headers: Mapping[str, str]) -> str:
    return first_line + "".join(
        [f"\n{k}: {REDACTED if _is_credential(k) else v}" for k, v in headers.items()]
    )


async def _read(response: aiohttp.ClientResponse) -> bytes:
    """As much of the body as comes promptly: the status has been given, and it stands."""
    body = bytearray()
    with suppress(aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError):
        if response.content.is_eof():
            return response.content.read_nowait()[:MAX_REPLY_BYTES]
        async with asyncio.timeout(settings.TIDINGS_MAX_PROVIDER_SECONDS / 3):
            while chunk := await response.content.read(MAX_REPLY_BYTES - len(body)):
                body += chunk
    return bytes(body)


def _cause(error: Exception) -> str:
    """aiohttp's own messages can hold the URL."""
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


class Client:
    """Uses aiohttp's connector without a session.

    What a session adds is unwanted here: redirects, cookies, proxies from the environment, and a
    second try when a connection breaks.
    """

    def __init__(self) -> None:
        self._connector: aiohttp.TCPConnector | None = None

    async def send(self, request: Request, exchange: Exchange) -> Reply:
        """Make the request that carries a message, and record it. Any status is returned."""
        exchange.unsent = True
        body, headers = _encode(request)
        host = "the provider"
        try:
            url = URL(request.url)
            host = url.raw_host or host
            shown = f"{url.origin()}/{REDACTED}" if request.hide_url else request.url
            exchange.request = _describe(
                f"{request.method} {shown}",
                {**headers, **dict.fromkeys(request.credentials, REDACTED)},
            )
            exchange.request_body = body.decode(errors="replace") if body else ""
            sent = _OUR_HEADERS.copy()
            sent.update(headers, **request.credentials)
            async with await self._call(request.method, url, sent, body, exchange) as response:
                status_line = f"HTTP {response.status} {response.reason}"
                exchange.reply = _describe(status_line, response.headers)
                reply = Reply(response.status, response.headers, await _read(response))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # A ValueError that comes before any reply is aiohttp refusing to write the request.
            if isinstance(error, ValueError) and not isinstance(error, OSError):
                raise BadConfig("The URL or a header is not valid.") from None
            if exchange.unsent:
                raise Temporary(f"Could not connect to {host}: {_cause(error)}.") from None
            raise OutcomeUnknown(f"No usable answer came from {host}: {_cause(error)}.") from None
        exchange.reply_body = reply.text
        return reply

    async def _call(
        self,
        method: str,
        url: URL,
        headers: CIMultiDict[str],
        body: bytes | None,
        exchange: Exchange,
    ) -> aiohttp.ClientResponse:
        if url.scheme not in ("http", "https"):
            raise aiohttp.InvalidURL(url)
        data = None if body is None else aiohttp.BytesPayload(body)
        loop, tls = asyncio.get_running_loop(), guard.tls_context()
        request = aiohttp.ClientRequest(method, url, headers=headers, data=data, loop=loop, ssl=tls)
        self._connector = self._connector or http_connections.join()
        connection = await self._connector.connect(request, [], _NO_TIMEOUT)
        exchange.unsent = False
        response = None
        try:
            assert connection.protocol is not None
            connection.protocol.set_response_params(read_until_eof=True, auto_decompress=False)
            response = await request.send(connection)
            return await response.start(connection)
        except BaseException:
            if response:
                response.close()
            connection.close()
            raise

    async def fetch(self, request: Request) -> Reply:
        """Make a request that carries no message, as for a token. It is not recorded."""
        seconds = settings.TIDINGS_MAX_PROVIDER_SECONDS
        try:
            async with asyncio.timeout(seconds):
                return await self.send(request, Exchange())
        except TimeoutError:
            raise Temporary(f"The provider did not answer within {seconds:g} s.") from None
        except OutcomeUnknown as error:
            raise Temporary(str(error)) from None

    async def close(self) -> None:
        if self._connector:
            self._connector = None
            await http_connections.leave()


def status_error(reply: Reply, detail: str = "") -> SendError:
    """What a failing status usually means. `detail` is the vendor's own explanation."""
    text = f"The provider answered HTTP {reply.status}" + (f": {detail}" if detail else ".")
    if reply.status == 429 or (reply.status == 503 and reply.retry_after):
        return Throttled(text, retry_after=reply.retry_after)
    if reply.status in (401, 402, 403, 404, 405) or 300 <= reply.status < 400:
        return BadConfig(text)
    if reply.status in (400, 413, 415, 422):
        return BadContent(text)
    return Temporary(text)


class HttpProvider(Provider):
    """A vendor writes `request`, and as far as it needs them, `receipt` and `explain`."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self.http = Client()

    async def request(self, message: Message, exchange: Exchange) -> Request:
        """Build the call. Get any token with `self.http.fetch`; list it in `exchange.secrets`."""
        raise NotImplementedError

    def receipt(self, reply: Reply) -> Receipt:
        """Read a 2xx reply. A missing key is taken for garbage: the outcome is unknown."""
        return Receipt()

    def explain(self, reply: Reply) -> SendError:
        """Name the error in any other reply. If a key is missing, the status alone decides."""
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
            raise OutcomeUnknown(
                f"The provider answered HTTP {reply.status}, but not in its usual form."
            ) from None

    async def close(self) -> None:
        await self.http.close()
