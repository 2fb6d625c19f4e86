"""Makes Twilio's SDK send its requests through our guarded HTTP client. Slow to import."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from twilio.http import AsyncHttpClient
from twilio.http.response import Response
from twilio.rest import Client

from channels_app.http import Reply, Request


class _Transport(AsyncHttpClient):
    def __init__(self, post: Callable[[Request], Awaitable[Reply]]) -> None:
        super().__init__(logging.getLogger(__name__), is_async=True)
        self._post = post

    async def request(self, method: str, uri: str, **parts: Any) -> Response:
        reply = await self._post(Request(uri, method, parts["headers"], form=parts["data"]))
        return Response(reply.status, reply.text, reply.headers)


def messages_resource(
    settings: Mapping[str, Any], base_url: str, post: Callable[[Request], Awaitable[Reply]]
) -> Any:
    client = Client(
        settings["account_sid"],
        settings["auth_token"],
        http_client=_Transport(post),
        # With an empty mapping, the SDK would read credentials and the edge from os.environ.
        environment={"TWILIO_EDGE": ""},
    )
    client.api.base_url = base_url
    return client.messages
