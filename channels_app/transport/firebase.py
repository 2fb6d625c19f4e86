"""Sends push messages with the Firebase SDK. It is slow to import: do so in a thread, when needed.

The SDK signs the token request, builds each message and classifies errors. Our HTTP client replaces
the SDK's: ours has the outbound guard and size limits, ignores proxies and never retries.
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

from channels_app import errors
from channels_app.http import HttpClient, Reply, Request, status_error
from channels_app.messages import Exchange, Message, Receipt

QUOTA_WAIT_SECONDS = 60.0
MAX_TTL_SECONDS = 28 * 24 * 3600

_current_exchange: ContextVar[Exchange] = ContextVar("exchange")


class _Transport:
    """Replaces the SDK's asynchronous HTTP client."""

    def __init__(self, http: HttpClient, credential: Any) -> None:
        self._http, self._credential = http, credential
        self._refreshing: asyncio.Task[str] | None = None

    async def request(
        self, method: str, url: str, headers: Mapping[str, str], json: Any
    ) -> httpx.Response:
        exchange = _current_exchange.get()
        token = await self._token()
        exchange.secrets = (token,)
        bearer = {"Authorization": f"Bearer {token}"}
        request = Request(url, method.upper(), headers, bearer, json=json)
        reply = await self._http.send(request, exchange)
        # A refused APNs key is a 401 too, although our token is good.
        is_token_refused = reply.status == 401 and b"THIRD_PARTY_AUTH_ERROR" not in reply.body
        if is_token_refused and self._credential.token == token:
            self._credential.token = None
        response = httpx.Response(reply.status, content=reply.body, extensions={"reply": reply})
        if not reply.ok:
            response.request = httpx.Request(method, url)
            response.raise_for_status()
        return response

    async def _token(self) -> str:
        """Return an access token. Concurrent sends share one refresh, and its error if it fails."""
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
            raise errors.Temporary("The token endpoint returned no access token.") from None
        return str(self._credential.token)


def _token_error(reply: Reply) -> errors.SendError:
    body = reply.json()
    detail = body.get("error_description") or body.get("error") or f"HTTP {reply.status}"
    if reply.status in (408, 429) or reply.status >= 500:
        return errors.Temporary(f"Google gave no access token: {detail}")
    return errors.BadConfig(f"Google refused the service account: {detail}")


class _Service(messaging._MessagingService):
    """Sets the SDK's URL and client, which have no public setting. Its own client uses proxies."""

    def __init__(self, url: str, transport: _Transport) -> None:
        self._fcm_url, self._async_client = url, transport
        self._fcm_headers = {"X-GOOG-API-FORMAT-VERSION": "2"}

    def close(self) -> None:
        """Do nothing: the provider owns the connections and closes them."""


class FirebaseClient:
    """One config's Firebase app. The constructor blocks while it checks the key."""

    def __init__(self, service_account: Mapping[str, str], base_url: str, http: HttpClient) -> None:
        project = service_account["project_id"]
        certificate = credentials.Certificate(dict(service_account))
        # With no options the SDK would read the host's FIREBASE_CONFIG.
        options = {"projectId": project}
        self._app = firebase_admin.initialize_app(certificate, options, f"tidings-{uuid4()}")
        url = f"{base_url}/v1/projects/{project}/messages:send"
        service = _Service(url, _Transport(http, certificate.get_credential()))
        self._app._get_service(messaging._MESSAGING_ATTRIBUTE, lambda _: service)

    async def send(self, message: Message, data: dict[str, str], exchange: Exchange) -> Receipt:
        notification = messaging.Notification(message.subject or None, message.text or None)
        push = messaging.Message(data, notification, **_expiry_options(message))
        # The `token` argument warns that installation ids are preferred, but devices give tokens.
        push.token = message.address
        _current_exchange.set(exchange)
        try:
            (result,) = (await messaging.send_each_async([push], app=self._app)).responses
        except exceptions.UnknownError as error:
            if isinstance(error.cause, errors.SendError):
                raise error.cause from None
            raise errors.OutcomeUnknown("FCM's response has an unexpected format.") from None
        if result.exception:
            raise _as_send_error(result.exception)
        if not result.success:
            raise errors.OutcomeUnknown("FCM returned no message id.")
        return Receipt(provider_id=result.message_id)

    def close(self) -> None:
        firebase_admin.delete_app(self._app)


def _expiry_options(message: Message) -> dict[str, Any]:
    """Each platform's time to live. By default, FCM keeps an undelivered push for four weeks."""
    if message.expires_at is None:
        return {}
    now = int(time.time())
    ttl = min(max(int(message.expires_at.timestamp()) - now, 0), MAX_TTL_SECONDS)
    return {
        "android": messaging.AndroidConfig(ttl=ttl),
        "apns": messaging.APNSConfig(headers={"apns-expiration": str(now + ttl)}),
        "webpush": messaging.WebpushConfig(headers={"TTL": str(ttl)}),
    }


def _as_send_error(error: exceptions.FirebaseError) -> errors.SendError:
    reply: Reply = error.http_response.extensions["reply"]
    if isinstance(error, messaging.UnregisteredError):
        text = f"FCM no longer knows this device: {error}"
        return errors.BadRecipient(text, suppress="dead_token")
    if isinstance(error, messaging.SenderIdMismatchError):
        text = f"The device's token belongs to another Firebase project: {error}"
        return errors.Temporary(text, scope=errors.Scope.ADDRESS)
    if isinstance(error, messaging.ThirdPartyAuthError):
        text = f"The Firebase project's APNs or web push key was refused: {error}"
        return errors.BadConfig(text, scope=errors.Scope.ROUTE)
    if reply.status == 429:
        wait = reply.retry_after or QUOTA_WAIT_SECONDS
        text, scope = f"An FCM quota is used up: {error}", _quota_scope(error, reply)
        return errors.Throttled(text, retry_after=wait, scope=scope)
    return status_error(reply, str(error))


def _quota_scope(error: exceptions.FirebaseError, reply: Reply) -> errors.Scope:
    """Whether a 429 is about one device, or about the whole project.

    The project's quota comes without FCM's own error code, or with details that name the quota.
    """
    body = reply.body.lower()
    names_quota = b"quotafailure" in body or b"quota_limit" in body
    has_fcm_code = isinstance(error, messaging.QuotaExceededError)
    is_device = b"device" in body or (has_fcm_code and not names_quota)
    return errors.Scope.ADDRESS if is_device else errors.Scope.CONFIG
