"""Sample input for providers."""

import itertools
from datetime import UTC, datetime
from uuid import uuid4

from channels_app.messages import Channel, Message, SourceEvent
from channels_app.providers.registry import providers
from channels_app.transport.sender import Account

EVENT = SourceEvent(
    "evt_1", "order.shipped", "shop", datetime(2026, 5, 4, 3, 2, 1, tzinfo=UTC), '{"order": 7}'
)
_ids = itertools.count(1)


def message(channel="email", address="ada@example.com", **fields):
    content = {"event": EVENT, "subject": "Order 7 has shipped", "text": "It is on its way."}
    return Message(
        **{"id": str(uuid4()), "channel": Channel(channel), "address": address} | content | fields
    )


def account(channel, provider, settings):
    """A new account, whose settings have passed the provider's schema."""
    schema = providers()[channel, provider].settings_schema(data=settings)
    schema.is_valid(raise_exception=True)
    return Account(next(_ids), 1, channel, provider, schema.validated_data)
