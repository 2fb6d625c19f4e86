"""The calls of one tenant's API."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, Self, Unpack
from urllib.parse import parse_qs, quote, urlsplit
from uuid import UUID, uuid4

from tidings_client import types
from tidings_client.transport import HttpTransport, Request, Transport

# The paths on which a POST takes an idempotency key.
INTAKE_PATHS = ("events", "events/batch", "send")
Id = str | int | UUID
Filter = str | int | UUID | date | None


class Client:
    """A client for one tenant. It keeps its connections open, and threads may share it.

    `timeout` is the seconds that an attempt may wait to connect, to write or to read.
    `retries` is the number of attempts after the first.
    """

    def __init__(
        self, url: str, tenant: str, api_key: str, *, timeout: float = 10, retries: int = 3
    ) -> None:
        tenant_url = f"{url.rstrip('/')}/api/v1/tenants/{_segment(tenant)}"
        self._transport: Transport = HttpTransport(tenant_url, api_key, timeout, retries)

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send_event(
        self, type: str, *, idempotency_key: str | None = None, **fields: Unpack[types.EventFields]
    ) -> types.Accepted:
        """Send an event, for the tenant's rules to route."""
        body = {"type": type, **fields}
        return self.request("POST", "events", body, idempotency_key=idempotency_key)

    def send_batch(
        self, events: Iterable[types.NewEvent], *, idempotency_key: str | None = None
    ) -> types.AcceptedBatch:
        """Send several events. Either all are stored, or none."""
        body = {"events": list(events)}
        return self.request("POST", "events/batch", body, idempotency_key=idempotency_key)

    def send(
        self,
        channel: types.Channel,
        *,
        idempotency_key: str | None = None,
        **fields: Unpack[types.SendFields],
    ) -> types.Accepted:
        """Send one message, without a rule."""
        body = {"channel": channel, **fields}
        if "from_" in body:
            body["from"] = body.pop("from_")
        return self.request("POST", "send", body, idempotency_key=idempotency_key)

    def get_event(self, id: Id) -> types.EventDetail:
        return self.request("GET", f"events/{_segment(id)}")

    def cancel_event(self, id: Id) -> types.Cancelled:
        return self.request("POST", f"events/{_segment(id)}/cancel", repeatable=True)

    def list_events(self, **filters: Filter) -> Iterator[types.StoredEvent]:
        return self.paginate("events", **filters)

    def list_deliveries(self, **filters: Filter) -> Iterator[types.Delivery]:
        return self.paginate("deliveries", **filters)

    def put_recipient(self, id: Id, **fields: Unpack[types.RecipientFields]) -> types.Recipient:
        """Create the recipient, or replace all its fields."""
        return self.request("PUT", f"recipients/{_segment(id)}", fields)

    def update_recipient(self, id: Id, **fields: Unpack[types.RecipientFields]) -> types.Recipient:
        """Change only the fields that are given."""
        return self.request("PATCH", f"recipients/{_segment(id)}", fields, repeatable=True)

    def get_recipient(self, id: Id) -> types.Recipient:
        return self.request("GET", f"recipients/{_segment(id)}")

    def delete_recipient(self, id: Id) -> None:
        self.request("DELETE", f"recipients/{_segment(id)}")

    def list_recipients(self, **filters: Filter) -> Iterator[types.Recipient]:
        return self.paginate("recipients", **filters)

    def create_recipient_token(self, id: Id) -> types.RecipientToken:
        """Create a short-lived token for the recipient's inbox, devices and preferences."""
        return self.request("POST", f"recipients/{_segment(id)}/token", repeatable=True)

    def subscribe(self, topic: str, recipients: Sequence[types.Entry]) -> types.TopicChange:
        """Add recipients to a topic, which is created if it is new."""
        body = {"recipients": recipients}
        return self.request("POST", f"topics/{_segment(topic)}/recipients", body, repeatable=True)

    def unsubscribe(self, topic: str, recipients: Sequence[types.Entry]) -> types.TopicChange:
        body = {"recipients": recipients}
        return self.request("DELETE", f"topics/{_segment(topic)}/recipients", body)

    def get_topic(self, topic: str) -> types.Topic:
        return self.request("GET", f"topics/{_segment(topic)}")

    def delete_topic(self, topic: str) -> None:
        self.request("DELETE", f"topics/{_segment(topic)}")

    def list_topics(self, **filters: Filter) -> Iterator[types.Topic]:
        return self.paginate("topics", **filters)

    def list_subscribers(self, topic: str, **filters: Filter) -> Iterator[types.Recipient]:
        return self.paginate(f"topics/{_segment(topic)}/recipients", **filters)

    def paginate(self, path: str, /, **filters: Filter) -> Iterator[Any]:
        """Yield every result of a list. Each page is fetched when it is needed."""
        while True:
            page = self.request("GET", path, query=filters)
            yield from page["results"]
            if not page["next"]:
                return
            # Behind a proxy `next` may name another host, which must not get the API key.
            filters["cursor"] = parse_qs(urlsplit(page["next"]).query)["cursor"][0]

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        query: Mapping[str, Filter] | None = None,
        idempotency_key: str | None = None,
        repeatable: bool = False,
    ) -> Any:
        """Call a path under the tenant, such as `rules`, and return the response's JSON.

        A PATCH, or a POST that takes no idempotency key, is retried only if it is `repeatable`.
        """
        method = method.upper()
        if method == "POST" and path in INTAKE_PATHS:
            idempotency_key, repeatable = idempotency_key or str(uuid4()), True
        if idempotency_key and not re.fullmatch(r"[!-~]([ -~]*[!-~])?", idempotency_key):
            raise ValueError("An idempotency key is printable ASCII, with no space at either end.")
        request = Request(
            method=method,
            path=path,
            query={
                name: _text(value) for name, value in (query or {}).items() if value is not None
            },
            body=None if body is None else _encode(body),
            idempotency_key=idempotency_key,
            repeatable=repeatable or method in ("GET", "PUT", "DELETE"),
        )
        return self._transport.send(request)


def _segment(id: Id) -> str:
    text = str(id)
    # Even when escaped these would lead to another route, because servers decode before routing.
    if id is None or text in ("", ".", "..") or "/" in text:
        raise ValueError(f"{id!r} cannot be used as an id in a URL.")
    return quote(text, safe="")


def _text(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)


def _encode(body: Any) -> bytes:
    return json.dumps(
        body, default=_to_json, allow_nan=False, ensure_ascii=False, separators=(",", ":")
    ).encode()


def _to_json(value: object) -> Any:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, date | Decimal | UUID):
        return _text(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
