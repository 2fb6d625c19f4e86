"""Access tokens by OAuth 2's client credentials grant, from Microsoft Entra or any `token_url`."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rest_framework.serializers import RegexField

from channels_app.errors import Scope, Temporary
from channels_app.http import HttpClient, Request, login_error, status_error
from channels_app.providers.base import regex_field

# A token is renewed after this part of its lifetime, so that it does not expire during a send.
TOKEN_RENEWAL_FRACTION = 0.9


def tenant_id_field(**options: Any) -> RegexField:
    message = "Enter the directory's id or one of its domains."
    return regex_field(r"\A[A-Za-z0-9][A-Za-z0-9.-]{0,252}\Z", message, **options)


@dataclass(slots=True)
class Token:
    value: str = field(repr=False)
    renew_at: float
    has_worked: bool = False

    def discard(self) -> None:
        """A token keeps the permissions it was issued with, so a fixed app needs a new one."""
        self.renew_at = 0


class TokenCache:
    """Caches the access token. Concurrent sends share one token request, and its error."""

    def __init__(self, http: HttpClient, settings: Mapping[str, Any], scope: str) -> None:
        self._http = http
        self._request = Request(
            settings.get("token_url")
            or f"https://login.microsoftonline.com/{settings['tenant_id']}/oauth2/v2.0/token",
            form={
                "grant_type": "client_credentials",
                "client_id": settings["client_id"],
                "client_secret": settings["client_secret"],
                "scope": scope,
            },
        )
        self._token: Token | None = None
        self._fetching: asyncio.Task[Token] | None = None

    async def get(self) -> Token:
        if self._token and time.monotonic() < self._token.renew_at:
            return self._token
        if self._fetching is None or self._fetching.done():
            self._fetching = asyncio.create_task(self._fetch())
        # Shielded, so that one send's deadline does not cancel the request for the others.
        return await asyncio.shield(self._fetching)

    async def _fetch(self) -> Token:
        reply = await self._http.fetch(self._request)
        body = reply.json()
        if not reply.ok:
            detail = f"no token. {body.get('error_description', '')}".strip()
            raise login_error(status_error(reply, detail))
        try:
            seconds = float(body["expires_in"]) * TOKEN_RENEWAL_FRACTION
            self._token = Token(str(body["access_token"]), time.monotonic() + seconds)
        except (KeyError, TypeError, ValueError):
            raise Temporary("The token endpoint returned no token.", scope=Scope.CONFIG) from None
        return self._token
