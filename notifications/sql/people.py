"""Reading and creating recipients in batches."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from notifications.models import Recipient
from notifications.sql.dialect import among, columns, fetch, fetch_each, insert, run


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


def recipients(tenant_id: int, keys: Iterable[str]) -> list[RecipientRow]:
    sql = f"""SELECT {columns(RecipientRow)} FROM notifications_recipient
        WHERE tenant_id = %(tenant)s AND {among("key", "keys")}"""
    return fetch(RecipientRow, sql, tenant=tenant_id, keys=list(keys))


def devices(tenant_id: int, keys: Iterable[str]) -> list[DeviceRow]:
    sql = f"""SELECT r.key, d.token, d.app FROM notifications_recipient r
        JOIN notifications_device d ON d.recipient_id = r.id
        WHERE r.tenant_id = %(tenant)s AND {among("r.key", "keys")} ORDER BY d.id"""
    return fetch(DeviceRow, sql, tenant=tenant_id, keys=list(keys))


def suppressions(
    tenant_ids: Iterable[int], channel: str, addresses: Iterable[str]
) -> list[tuple[int, str, str]]:
    return run(
        f"""SELECT tenant_id, address, reason FROM notifications_suppression
        WHERE {among("tenant_id", "tenants")} AND channel = %(channel)s
        AND {among("address", "addresses")}""",
        tenants=list(tenant_ids),
        channel=channel,
        addresses=list(addresses),
    )


def address_preferences(tenant_id: int, addresses: Iterable[str]) -> dict[str, str]:
    sql = f"""SELECT address, preferences FROM notifications_preferences
        WHERE tenant_id = %(tenant)s AND {among("address", "addresses")}"""
    return dict(run(sql, tenant=tenant_id, addresses=list(addresses)))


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


def subscribe(topic_id: int, tenant_id: int, keys: Iterable[str]) -> int:
    """Answers how many were not yet in the topic."""
    sql = f"""INSERT INTO notifications_subscription (topic_id, recipient_id)
        SELECT %(topic)s, id FROM notifications_recipient
        WHERE tenant_id = %(tenant)s AND {among("key", "keys")}
        ON CONFLICT DO NOTHING RETURNING id"""
    return len(run(sql, topic=topic_id, tenant=tenant_id, keys=list(keys)))
