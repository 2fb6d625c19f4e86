"""A test double for the client, so that an application's tests need no server."""

import json
from typing import Any
from urllib.parse import unquote
from uuid import uuid4

from tidings_client.client import INTAKE_PATHS, Client
from tidings_client.transport import Request


class FakeClient(Client):
    """A Client that sends nothing, and does not check requests as the server would.

    `outbox` has the JSON of each event and send, with the `id` that it was given.
    `calls` has the route and the JSON of every call, such as `("PUT recipients/u1", {...})`.
    `responses` maps a route to its response, or to an exception to raise. Every call other than
    an event or a send needs one.
    """

    def __init__(self) -> None:
        self._transport = fake = _FakeTransport()
        self.outbox, self.calls, self.responses = fake.outbox, fake.calls, fake.responses


class _FakeTransport:
    def __init__(self) -> None:
        self.outbox: list[dict[str, Any]] = []
        self.calls: list[tuple[str, Any]] = []
        self.responses: dict[str, Any] = {}
        self._accepted: dict[str | None, Any] = {}

    def close(self) -> None:
        pass

    def send(self, request: Request) -> Any:
        route = f"{request.method} {unquote(request.path)}"
        body = json.loads(request.body or "null")
        self.calls.append((route, body))
        if route in self.responses:
            if isinstance(response := self.responses[route], Exception):
                raise response
            return response
        if request.method != "POST" or request.path not in INTAKE_PATHS:
            raise AssertionError(f"The FakeClient has no response. Set responses[{route!r}].")
        if request.idempotency_key not in self._accepted:
            self._accepted[request.idempotency_key] = (
                {"events": [self._accept(event) for event in body["events"]]}
                if request.path == "events/batch"
                else self._accept(body)
            )
        return self._accepted[request.idempotency_key]

    def _accept(self, event: dict[str, Any]) -> dict[str, str]:
        accepted = {"id": str(uuid4())}
        self.outbox.append(event | accepted)
        return accepted
