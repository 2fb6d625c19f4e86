"""One config's Firebase app. Importing this loads the SDK, so do it on first use, off the loop.

The SDK signs the token request, builds each message and names its errors. Its connections are
replaced with ours, which are guarded and capped, ignore proxies and never repeat a request.
"""

import asyncio
import time
from collections.abc import Mapping
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

import firebase_admin  # type: ignore[import-untyped]
import httpx
from firebase_admin import credentials, exceptions, messaging
from google.auth.exceptions import RefreshError

from channels_app.errors import (
    BadConfig,
    BadRecipient,
    OutcomeUnknown,
    SendError,
    Temporary,
    Throttled,
)
from channels_app.http import Client, Reply, Request, status_error
from channels_app.messages import Exchange, Message, Receipt

QUOTA_WAIT_SECONDS = 60.0
MAX_TTL_SECONDS = 28 * 24 * 3600

_exchange: ContextVar[Exchange] = ContextVar("exchange")


class _Transport:
    """Stands in for the SDK's asynchronous HTTP client."""

    def __init__(self, http: Client, credential: Any) -> None:
        self._http, self._credential = http, credential
        self._refreshing: asyncio.Task[str] | None = None

    async def request(
        self, method: str, url: str, headers: Mapping[str, str], json: Any
    ) -> httpx.Response:
        exchange = _exchange.get()
        token = await self._token()
        exchange.secrets = (token,)
        bearer = {"Authorization": f"Bearer {token}"}
        request = Request(url, method.upper(), headers, bearer, json=json)
        reply = await self._http.send(request, exchange)
        if reply.status == 401 and self._credential.token == token:
            self._credential.token = None
        response = httpx.Response(reply.status, content=reply.body, extensions={"reply": reply})
        if not reply.ok:
            response.request = httpx.Request(method, url)
            response.raise_for_status()
        return response

    async def _token(self) -> str:
        """Sends that need a token at the same time share one request for it, and its failure."""
        if self._credential.valid:
            return str(self._credential.token)
        if self._refreshing is None or self._refreshing.done():
            refresh = asyncio.to_thread(self._refresh, asyncio.get_running_loop())
            self._refreshing = asyncio.create_task(refresh)
        return await asyncio.shield(self._refreshing)

    def _refresh(self, loop: asyncio.AbstractEventLoop) -> str:
        def post(url: str, method: str, headers: Mapping[str, str], body: bytes) -> Any:
            fetch = self._http.fetch(Request(url, method, headers, body=body))
            reply = asyncio.run_coroutine_threadsafe(fetch, loop).result()
            # Raised here, because the SDK would sleep and try again.
            if reply.status != 200:
                raise _token_error(reply)
            return SimpleNamespace(status=reply.status, data=reply.body)

        try:
            self._credential.refresh(post)
        except (RefreshError, TypeError, ValueError):
            raise Temporary("The token endpoint answered without an access token.") from None
        return str(self._credential.token)


def _token_error(reply: Reply) -> SendError:
    said = reply.json()
    detail = said.get("error_description") or said.get("error") or f"HTTP {reply.status}"
    if reply.status in (408, 429) or reply.status >= 500:
        return Temporary(f"Google gave no access token: {detail}")
    return BadConfig(f"Google refused the service account: {detail}")


class _Service(messaging._MessagingService):
    """The SDK has no public way to set a URL or client, and making its own reads proxy settings."""

    def __init__(self, url: str, transport: _Transport) -> None:
        self._fcm_url, self._async_client = url, transport
        self._fcm_headers = {"X-GOOG-API-FORMAT-VERSION": "2"}

    def close(self) -> None:
        """The connections are the provider's, which closes them."""


class Firebase:
    """Making one blocks, to check the key."""

    def __init__(self, service_account: Mapping[str, str], base_url: str, http: Client) -> None:
        project = service_account["project_id"]
        certificate = credentials.Certificate(dict(service_account))
        # With no options the SDK would read the host's FIREBASE_CONFIG.
        options = {"projectId": project}
        self._app = firebase_admin.initialize_app(certificate, options, f"tidings-{uuid4()}")
        url = f"{base_url}/v1/projects/{project}/messages:send"
        service = _Service(url, _Transport(http, certificate.get_credential()))
        self._app._get_service(messaging._MESSAGING_ATTRIBUTE, lambda _: service)

    async def send(self, message: Message, data: dict[str, str], exchange: Exchange) -> Receipt:
        shown = messaging.Notification(message.subject or None, message.text or None)
        push = messaging.Message(data, shown, **_expiry(message))
        # As an argument it warns, in favour of installation ids. Devices register tokens.
        push.token = message.address
        _exchange.set(exchange)
        try:
            (result,) = (await messaging.send_each_async([push], app=self._app)).responses
        except exceptions.UnknownError as error:
            if isinstance(error.cause, SendError):
                raise error.cause from None
            raise OutcomeUnknown("FCM answered, but not in its usual form.") from None
        if result.exception:
            raise _explain(result.exception)
        if not result.success:
            raise OutcomeUnknown("FCM answered without a message id.")
        return Receipt(provider_id=result.message_id)

    def close(self) -> None:
        firebase_admin.delete_app(self._app)


def _expiry(message: Message) -> dict[str, Any]:
    """Otherwise FCM keeps a push for a device that is off for four weeks."""
    if message.expires_at is None:
        return {}
    now = int(time.time())
    ttl = min(max(int(message.expires_at.timestamp()) - now, 0), MAX_TTL_SECONDS)
    return {
        "android": messaging.AndroidConfig(ttl=ttl),
        "apns": messaging.APNSConfig(headers={"apns-expiration": str(now + ttl)}),
        "webpush": messaging.WebpushConfig(headers={"TTL": str(ttl)}),
    }


def _explain(error: exceptions.FirebaseError) -> SendError:
    reply: Reply = error.http_response.extensions["reply"]
    if isinstance(error, messaging.UnregisteredError):
        return BadRecipient(f"FCM no longer knows this device: {error}", suppress="dead_token")
    # These two concern some devices only. Holding the config would stop pushes to the others.
    if isinstance(error, messaging.SenderIdMismatchError):
        text = f"The device's token belongs to another Firebase project: {error}"
        return Temporary(text, recipient_only=True)
    if isinstance(error, messaging.ThirdPartyAuthError):
        text = f"The Firebase project's APNs or web push key was refused: {error}"
        return Temporary(text, recipient_only=True)
    if reply.status == 429:
        wait = reply.retry_after or QUOTA_WAIT_SECONDS
        return Throttled(f"An FCM quota is used up: {error}", retry_after=wait)
    return status_error(reply, str(error))
