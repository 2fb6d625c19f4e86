"""Batch SQL for recipients and their devices, suppressions, preferences and subscriptions."""

from collections.abc import Collection, Iterable
from datetime import datetime

from msgspec import Struct, field

from notifications.models import Recipient, Subscription
from notifications.models.recipients import new_link_nonce
from notifications.sql.dialect import fetch_each, fetch_named, insert

# Pairs of a tenant's id and a recipient's id or an address.
TenantKeys = Collection[tuple[int, str]]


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
    link_nonce: str = field(default_factory=new_link_nonce)
    email_from_event: bool = False
    phone_from_event: bool = False


class DeviceRow(Struct):
    id: int
    tenant_id: int
    key: str
    token: str
    app: str
    platform: str


_BLANKS = {
    **dict.fromkeys(("email", "phone", "name", "locale", "timezone"), ""),
    **dict.fromkeys(("data", "quiet_hours"), "{}"),
}
_FILL_BLANKS = "ON CONFLICT (tenant_id, key) DO UPDATE SET {}, {} WHERE {}".format(
    ", ".join(
        f"{c}_from_event = CASE old.{c} WHEN '' THEN excluded.{c} <> '' ELSE old.{c}_from_event END"
        for c in ("email", "phone")
    ),
    ", ".join(f"{c} = COALESCE(NULLIF(old.{c}, '{b}'), excluded.{c})" for c, b in _BLANKS.items()),
    " OR ".join(f"(old.{c} = '{b}' AND excluded.{c} <> '{b}')" for c, b in _BLANKS.items()),
)


def create_or_fill(rows: Iterable[RecipientRow]) -> None:
    """Creates missing recipients. For an existing one, sets only the fields that are blank."""
    # In key order, so that two batches cannot deadlock.
    insert(Recipient, sorted(rows, key=lambda row: (row.tenant_id, row.key)), _FILL_BLANKS)


def recipients(keys: TenantKeys) -> list[RecipientRow]:
    return fetch_named(RecipientRow, "notifications_recipient", "key", keys)


def devices(keys: TenantKeys) -> list[DeviceRow]:
    table = """(SELECT d.id, r.tenant_id, r.key, d.token, d.app, d.platform
        FROM notifications_recipient r
        JOIN notifications_device d ON d.recipient_id = r.id) AS owned"""
    return sorted(fetch_named(DeviceRow, table, "key", keys), key=lambda device: device.id)


class SuppressionRow(Struct):
    tenant_id: int
    address: str
    reason: str


def suppressions(channel: str, keys: TenantKeys) -> list[SuppressionRow]:
    table, condition = "notifications_suppression", "AND channel = %(channel)s"
    return fetch_named(SuppressionRow, table, "address", keys, condition, channel=channel)


class PreferencesRow(Struct):
    tenant_id: int
    address: str
    preferences: str


def address_preferences(keys: TenantKeys) -> list[PreferencesRow]:
    return fetch_named(PreferencesRow, "notifications_preferences", "address", keys)


class RecipientPreferencesRow(PreferencesRow):
    key: str
    from_event: bool


def recipient_preferences(keys: TenantKeys) -> list[RecipientPreferencesRow]:
    """The preferences of the recipients who have these addresses, which are in lower case."""
    found = []
    for name, column in (("email", "lower(email)"), ("phone", "phone")):
        is_email = name == "email"
        # With "+ 0", the planner uses the address's index and never reads a whole tenant.
        table = f"""(SELECT tenant_id + 0 AS tenant_id, {column} AS address, preferences, key,
                {name}_from_event AS from_event
            FROM notifications_recipient WHERE preferences <> '{{}}') AS chosen"""
        wanted = [(tenant_id, each) for tenant_id, each in keys if ("@" in each) == is_email]
        found += fetch_named(RecipientPreferencesRow, table, "address", wanted)
    return found


class Subscriber(Struct):
    id: int
    key: str


def subscribers(topic_ids: Iterable[int], after: int, limit: int) -> list[Subscriber]:
    """Returns the next page of these topics' subscribers, without duplicates."""
    sql = """SELECT s.recipient_id AS id,
            (SELECT key FROM notifications_recipient WHERE id = s.recipient_id) AS name
        FROM notifications_subscription s WHERE s.topic_id = {key} AND s.recipient_id > %(after)s
        ORDER BY s.recipient_id LIMIT {quota}"""
    found = fetch_each(Subscriber, sql, dict.fromkeys(topic_ids, limit), after=after)
    return [row for _, row in sorted({row.id: row for row in found}.items())[:limit]]


class SubscriptionRow(Struct):
    topic_id: int
    recipient_id: int


def subscribe(topic_id: int, tenant_id: int, keys: Iterable[str]) -> int:
    """Adds recipients to the topic. Returns how many were not yet in it."""
    tenant_keys = {(tenant_id, key) for key in keys}
    found = fetch_named(Subscriber, "notifications_recipient", "key", tenant_keys)
    rows = [SubscriptionRow(topic_id, each) for each in sorted(row.id for row in found)]
    return insert(Subscription, rows, "ON CONFLICT DO NOTHING")
