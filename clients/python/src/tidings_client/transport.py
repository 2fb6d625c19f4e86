"""Sends a request over HTTP, repeats it when that is safe, and turns a failure into an error."""

import random
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Protocol

import httpx

from tidings_client.errors import TidingsError

FIRST_BACKOFF_SECONDS = 0.5
MAX_BACKOFF_SECONDS = 8
MAX_RETRY_AFTER_SECONDS = 30


@dataclass(frozen=True)
class Request:
    method: str
    # Relative to the tenant, and escaped.
    path: str
    query: dict[str, str]
    # Encoded once, because the server compares a repeated body with the first, byte for byte.
    body: bytes | None
    idempotency_key: str | None
    repeatable: bool


class Transport(Protocol):
    def send(self, request: Request) -> Any:
        """Return the response's JSON, or None if it has no body. Raise TidingsError."""

    def close(self) -> None: ...


class HttpTransport:
    def __init__(self, tenant_url: str, api_key: str, timeout: float, retries: int) -> None:
        if not re.match(r"(?i)https?://[^/]", tenant_url):
            raise ValueError("The URL must begin with http:// or https:// and a host.")
        # httpx would refuse such a key too, but its error would show the key.
        if not (api_key and re.fullmatch(r"[!-~]+", api_key)):
            raise ValueError("The API key is empty, or has a space or another invalid character.")
        self._url, self._retries = tenant_url, retries
        self._http = httpx.Client(headers={"Authorization": f"Bearer {api_key}"}, timeout=timeout)

    def close(self) -> None:
        self._http.close()

    def send(self, request: Request) -> Any:
        attempt = 0
        while True:
            response = None
            try:
                response = self._attempt(request)
                return _parse(response)
            except TidingsError as error:
                wait = _seconds_until_retry(response, attempt)
                if wait is None or not request.repeatable or attempt >= self._retries:
                    error.idempotency_key = request.idempotency_key
                    raise
            time.sleep(wait)
            attempt += 1

    def _attempt(self, request: Request) -> httpx.Response:
        url = f"{self._url}/{request.path}".removesuffix("/")
        headers = {"Content-Type": "application/json"}
        if request.idempotency_key:
            headers["Idempotency-Key"] = request.idempotency_key
        try:
            return self._http.request(
                request.method,
                httpx.URL(url).copy_merge_params(request.query),
                content=request.body,
                headers=headers,
            )
        except httpx.TimeoutException as error:
            raise TidingsError("Tidings did not answer in time.", code="timeout") from error
        except httpx.RequestError as error:
            detail = f"The connection to Tidings failed: {error}"
            raise TidingsError(detail, code="connection_failed") from error


def _parse(response: httpx.Response) -> Any:
    status = response.status_code
    if status == 204:
        return None
    with suppress(ValueError):
        body = response.json()
        if response.is_success:
            return body
        if isinstance(body, dict) and body.keys() >= {"code", "detail"}:
            errors = body.get("errors", ())
            raise TidingsError(body["detail"], code=body["code"], status=status, errors=errors)
    detail = f"The response, with status {status}, is not from the Tidings API."
    raise TidingsError(detail, code="unexpected_response", status=status)


def _seconds_until_retry(response: httpx.Response | None, attempt: int) -> float | None:
    """None if another attempt would not help, or if the server asks for too long a wait."""
    if response is not None:
        if response.status_code != 429 and not response.is_server_error:
            return None
        if (asked := _retry_after(response.headers.get("Retry-After", ""))) is not None:
            return asked if asked <= MAX_RETRY_AFTER_SECONDS else None
    return min(FIRST_BACKOFF_SECONDS * 2.0**attempt, MAX_BACKOFF_SECONDS) * random.uniform(0.5, 1)


def _retry_after(header: str) -> float | None:
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    try:
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    except ValueError:
        return None
