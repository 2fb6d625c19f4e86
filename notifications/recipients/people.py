"""Loads recipients for routing and sending. An event's fields override the stored ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from channels_app.messages import DESTINATION_CHANNELS, Channel
from notifications.recipients import local_time
from notifications.rules.steps import Step
from notifications.sql import people as sql
from notifications.states import Priority
from tenants import jsontext
from tenants.access import MEMBER_PREFIX
from tenants.models import Member
from tenants.profile import TenantProfile

PERSONAL_CHANNELS = [channel.value for channel in Channel if channel not in DESTINATION_CHANNELS]
# The recipient's field that holds each channel's address.
CONTACT_FIELD_BY_CHANNEL: dict[str, str] = {
    Channel.EMAIL: "email",
    Channel.SMS: "phone",
    Channel.WHATSAPP: "phone",
}
ADDRESS_FIELDS: dict[str, str] = {**CONTACT_FIELD_BY_CHANNEL, Channel.IN_APP: "id"}
CONTACT_FIELDS = ("email", "phone")
EMPTY_FIELDS: dict[str, Any] = {
    "id": None, "email": "", "phone": "", "name": "", "locale": "", "timezone": "", "data": {},
}  # fmt: skip


def channels_of(address: str) -> list[str]:
    """The channels that send to an email address or a phone number."""
    return [Channel.EMAIL.value] if "@" in address else [Channel.SMS.value, Channel.WHATSAPP.value]


@dataclass(frozen=True, slots=True)
class Person:
    # What templates and conditions see as `recipient`.
    fields: dict[str, Any]
    # The recipient with this id, if there is one; a one-off address has none.
    row: sql.RecipientRow | None
    quiet_hours: Mapping[str, str]
    preferences: Mapping[str, Any]

    @classmethod
    def of(
        cls, key: str | None, row: sql.RecipientRow | None, given: Mapping[str, Any]
    ) -> "Person":
        fields, quiet_hours, preferences = {**EMPTY_FIELDS, "id": key}, {}, {}
        if row:
            fields |= {
                "email": row.email,
                "phone": row.phone,
                "name": row.name,
                "locale": row.locale,
                "timezone": row.timezone,
                "data": jsontext.loads(row.data),
            }
            quiet_hours, preferences = map(jsontext.loads, (row.quiet_hours, row.preferences))
        fields |= {**given, "data": fields["data"] | given.get("data", {})}
        return cls(fields, row, given.get("quiet_hours", quiet_hours), preferences)

    @property
    def stored(self) -> bool:
        return self.row is not None

    def address(self, channel: str) -> str:
        return self.fields[ADDRESS_FIELDS[channel]] or ""

    def stored_address(self, channel: str) -> str:
        """Their email address in lower case or their phone number, whatever the event gives."""
        field = CONTACT_FIELD_BY_CHANNEL.get(channel)
        return getattr(self.row, field).lower() if self.row and field else ""

    def is_trusted_address(self, channel: str, address: str) -> bool:
        """Whether it is their stored address, and not one that a sender gave or filled in."""
        is_stored = address.lower() == self.stored_address(channel)
        return is_stored and not getattr(self.row, f"{ADDRESS_FIELDS[channel]}_from_event")

    def zone(self, profile: TenantProfile) -> str:
        return self.fields["timezone"] or profile.timezone

    def quiet_until(
        self, at: datetime, step: Step, priority: int, profile: TenantProfile
    ) -> datetime | None:
        """When their quiet hours end. Inbox, urgent and required messages do not wait for that."""
        if step.channel == Channel.IN_APP or step.required or priority == Priority.URGENT:
            return None
        return local_time.quiet_until(at, self.quiet_hours, self.zone(profile))

    def why_unreachable(self, channel: str, address: str) -> tuple[str, str] | None:
        """A reason code and a sentence, or None if the person can be reached."""
        key = self.fields["id"]
        if key is not None and not self.stored:
            return "unknown_recipient", f"There is no recipient with the id {key}."
        if not address:
            missing = ADDRESS_FIELDS.get(channel, "device")
            return "no_address", f"The recipient has no {missing}."
        return None


class RecipientDirectory:
    """Loads the stored recipients of a batch at once, and their devices on first use."""

    def __init__(self, wanted: Iterable[tuple[int, str]]) -> None:
        self._wanted = set(wanted)
        self._rows = {(row.tenant_id, row.key): row for row in sql.recipients(self._wanted)}

    @cached_property
    def _devices(self) -> dict[tuple[int, str | None], list[sql.DeviceRow]]:
        found: dict[tuple[int, str | None], list[sql.DeviceRow]] = {}
        for device in sql.devices(self._wanted):
            found.setdefault((device.tenant_id, device.key), []).append(device)
        return found

    def person(self, tenant_id: int, key: str | None, given: Mapping[str, Any]) -> Person:
        return Person.of(key, self._rows.get((tenant_id, key or "")), given)

    def devices(self, tenant_id: int, key: str | None) -> list[sql.DeviceRow]:
        return self._devices.get((tenant_id, key), [])

    def push_steps(self, tenant_id: int, key: str | None, step: Step) -> list[tuple[Step, str]]:
        """A step and a token for each of the recipient's devices that the step may use."""
        return [
            (step if device.app in ("", step.app) else replace(step, app=device.app), device.token)
            for device in self.devices(tenant_id, key)
            if not step.app or device.app in ("", step.app)
        ]


def member_entries(tenant_id: int) -> list[dict[str, Any]]:
    """The tenant's members, as inline recipients."""
    members = Member.objects.with_access().filter(tenant_id=tenant_id).order_by("pk")
    given = (
        {"id": f"{MEMBER_PREFIX}{member.user_id}", "email": member.user.email, "name": member.name}
        for member in members.select_related("user")
    )
    return [{name: value for name, value in fields.items() if value} for fields in given]


def inline_rows(entries: Iterable[tuple[int, Any]], now: datetime) -> list[sql.RecipientRow]:
    """A row for each inline recipient among (tenant id, entry of `to`) pairs."""
    merged: dict[tuple[int, str], dict[str, Any]] = {}
    for tenant_id, entry in entries:
        if isinstance(entry, dict) and "id" in entry:
            key = (tenant_id, entry["id"])
            merged[key] = entry | merged.get(key, {})
    return [
        sql.RecipientRow(
            tenant_id,
            fields.pop("id"),
            now,
            data=jsontext.dumps(fields.pop("data", {})),
            quiet_hours=jsontext.dumps(fields.pop("quiet_hours", {})),
            **fields,
        )
        for (tenant_id, _), fields in merged.items()
    ]
