"""People as routing and sending see them: the stored recipient under what the event said."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from channels_app.messages import DESTINATION_CHANNELS, Channel
from notifications.recipients import clock
from notifications.sql import people as sql
from notifications.states import Priority
from tenants import jsontext
from tenants.access import MEMBER_PREFIX
from tenants.models import Member
from tenants.profile import Profile

PERSONAL_CHANNELS = [channel.value for channel in Channel if channel not in DESTINATION_CHANNELS]
ADDRESS_FIELDS: dict[str, str] = {
    Channel.EMAIL: "email",
    Channel.SMS: "phone",
    Channel.WHATSAPP: "phone",
    Channel.IN_APP: "id",
}
NOBODY: dict[str, Any] = {
    "id": None, "email": "", "phone": "", "name": "", "locale": "", "timezone": "", "data": {},
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Person:
    # What templates and conditions see as `recipient`.
    fields: dict[str, Any]
    # Whether a recipient with this id exists; a one-off address has none.
    stored: bool
    quiet_hours: Mapping[str, str]
    preferences: Mapping[str, Any]

    @classmethod
    def of(cls, key: str | None, row: sql.RecipientRow | None, said: Mapping[str, Any]) -> "Person":
        fields, quiet_hours, preferences = {**NOBODY, "id": key}, {}, {}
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
        fields |= {**said, "data": fields["data"] | said.get("data", {})}
        return cls(fields, row is not None, said.get("quiet_hours", quiet_hours), preferences)

    def address(self, channel: str) -> str:
        return self.fields[ADDRESS_FIELDS[channel]] or ""

    def zone(self, profile: Profile) -> str:
        return self.fields["timezone"] or profile.timezone

    def quiet_until(
        self, at: datetime, step: Mapping[str, Any], priority: int, profile: Profile
    ) -> datetime | None:
        """An inbox wakes nobody, and what is urgent or required does not wait."""
        if step["channel"] == Channel.IN_APP or step.get("required") or priority == Priority.URGENT:
            return None
        return clock.quiet_until(at, self.quiet_hours, self.zone(profile))

    def refusal(self, channel: str, address: str) -> tuple[str, str] | None:
        """Why this person is not sent to, as a reason and a sentence."""
        key = self.fields["id"]
        if key is not None and not self.stored:
            return "unknown_recipient", f"There is no recipient with the id {key}."
        if not address:
            lacking = ADDRESS_FIELDS.get(channel, "device")
            return "no_address", f"The recipient has no {lacking}."
        return None


class Directory:
    """The stored recipients that a batch needs, and their devices when asked for."""

    def __init__(self, wanted: Iterable[tuple[int, str]]) -> None:
        self._wanted = set(wanted)
        self._rows = {(row.tenant_id, row.key): row for row in sql.recipients(self._wanted)}

    @cached_property
    def _devices(self) -> dict[tuple[int, str | None], list[sql.DeviceRow]]:
        found: dict[tuple[int, str | None], list[sql.DeviceRow]] = {}
        for device in sql.devices(self._wanted):
            found.setdefault((device.tenant_id, device.key), []).append(device)
        return found

    def person(self, tenant_id: int, key: str | None, said: Mapping[str, Any]) -> Person:
        return Person.of(key, self._rows.get((tenant_id, key or "")), said)

    def devices(self, tenant_id: int, key: str | None) -> list[sql.DeviceRow]:
        return self._devices.get((tenant_id, key), [])

    def pushes(
        self, tenant_id: int, key: str | None, step: dict[str, Any]
    ) -> list[tuple[dict[str, Any], str]]:
        """The step as it is for each of the recipient's devices, with that device's token."""
        app = step.get("app", "")
        devices = (d for d in self.devices(tenant_id, key) if not app or d.app in ("", app))
        return [({**step, "app": device.app or app}, device.token) for device in devices]


def member_entries(tenant_id: int) -> list[dict[str, Any]]:
    """The tenant's members, as inline recipients."""
    members = Member.objects.joined().filter(tenant_id=tenant_id).order_by("pk")
    said = (
        {"id": f"{MEMBER_PREFIX}{member.user_id}", "email": member.user.email, "name": member.name}
        for member in members.select_related("user")
    )
    return [{name: value for name, value in fields.items() if value} for fields in said]


def inline_rows(entries: Iterable[tuple[int, Any]], now: datetime) -> list[sql.RecipientRow]:
    """A row for each inline recipient among (tenant id, entry of `to`) pairs."""
    merged: dict[tuple[int, str], dict[str, Any]] = {}
    for tenant_id, entry in entries:
        if isinstance(entry, dict) and "id" in entry:
            place = (tenant_id, entry["id"])
            merged[place] = entry | merged.get(place, {})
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
