"""Reading and creating recipients in batches."""

from collections.abc import Collection, Iterable
from datetime import datetime

from msgspec import Struct

from notifications.models import Recipient, Subscription
from notifications.sql.dialect import fetch_each, fetch_named, insert

# Pairs of a tenant's id and a recipient's id or an address.
Names = Collection[tuple[int, str]]


class RecipientRow(Struct):
    tenant_id: int
    key: str
    created_at: datetime
    email: str = ""
    phone: str = ""
    name: str = ""
    locale: str = ""
    timezone: str = ""
    data: str = "{}"
    quiet_hours: str = "{}"
    preferences: str = "{}"


class DeviceRow(Struct):
    id: int
    tenant_id: int
    key: str
    token: str
    app: str


_BLANKS = {
    **dict.fromkeys(("email", "phone", "name", "locale", "timezone"), ""),
    **dict.fromkeys(("data", "quiet_hours"), "{}"),
}
_FILL_BLANKS = "ON CONFLICT (tenant_id, key) DO UPDATE SET {} WHERE {}".format(
    ", ".join(f"{c} = COALESCE(NULLIF(old.{c}, '{b}'), excluded.{c})" for c, b in _BLANKS.items()),
    " OR ".join(f"(old.{c} = '{b}' AND excluded.{c} <> '{b}')" for c, b in _BLANKS.items()),
)


def create_or_fill(rows: Iterable[RecipientRow]) -> None:
    # In key order, so that two batches cannot deadlock.
    insert(Recipient, sorted(rows, key=lambda row: (row.tenant_id, row.key)), _FILL_BLANKS)


def recipients(wanted: Names) -> list[RecipientRow]:
    return fetch_named(RecipientRow, "notifications_recipient", "key", wanted)


def devices(wanted: Names) -> list[DeviceRow]:
    table = """(SELECT d.id, r.tenant_id, r.key, d.token, d.app FROM notifications_recipient r
        JOIN notifications_device d ON d.recipient_id = r.id) AS owned"""
    return sorted(fetch_named(DeviceRow, table, "key", wanted), key=lambda device: device.id)


class SuppressionRow(Struct):
    tenant_id: int
    address: str
    reason: str


def suppressions(channel: str, wanted: Names) -> list[SuppressionRow]:
    table, also = "notifications_suppression", "AND channel = %(channel)s"
    return fetch_named(SuppressionRow, table, "address", wanted, also, channel=channel)


class Chosen(Struct):
    tenant_id: int
    address: str
    preferences: str


def address_preferences(wanted: Names) -> dict[tuple[int, str], str]:
    found = fetch_named(Chosen, "notifications_preferences", "address", wanted)
    return {(row.tenant_id, row.address): row.preferences for row in found}


class Subscriber(Struct):
    id: int
    key: str


def subscribers(topic_ids: Iterable[int], after: int, limit: int) -> list[Subscriber]:
    """The next recipients of any of these topics, each once."""
    found = fetch_each(
        Subscriber,
        """SELECT s.recipient_id AS id,
            (SELECT key FROM notifications_recipient WHERE id = s.recipient_id) AS name
        FROM notifications_subscription s WHERE s.topic_id = {key} AND s.recipient_id > %(after)s
        ORDER BY s.recipient_id LIMIT {quota}""",
        dict.fromkeys(topic_ids, limit),
        after=after,
    )
    return [row for _, row in sorted({row.id: row for row in found}.items())[:limit]]


class SubscriptionRow(Struct):
    topic_id: int
    recipient_id: int


def subscribe(topic_id: int, tenant_id: int, keys: Iterable[str]) -> int:
    """Answers how many were not yet in the topic."""
    found = fetch_named(
        Subscriber, "notifications_recipient", "key", {(tenant_id, key) for key in keys}
    )
    rows = [SubscriptionRow(topic_id, each) for each in sorted(row.id for row in found)]
    return insert(Subscription, rows, "ON CONFLICT DO NOTHING")
