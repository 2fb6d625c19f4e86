"""Finds what is stored about one recipient."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from rest_framework.exceptions import NotFound

from notifications.models import (
    Delivery,
    Event,
    Notification,
    Preferences,
    Recipient,
    Suppression,
    UploadRow,
)
from notifications.states import Entrance
from tenants import jsontext


@dataclass
class Traces:
    tenant_id: int
    # Unsaved if the recipient was deleted, which leaves their history.
    recipient: Recipient

    @classmethod
    def of(cls, tenant_id: int, key: str) -> "Traces":
        stored = Recipient.objects.filter(tenant=tenant_id, key=key).first()
        traces = cls(tenant_id, stored or Recipient(key=key))
        if not (stored or traces.notifications()):
            raise NotFound
        return traces

    @property
    def key(self) -> str:
        return self.recipient.key

    @cached_property
    def addresses(self) -> list[str]:
        return [each for each in (self.recipient.email.lower(), self.recipient.phone) if each]

    def is_called(self, text: str) -> bool:
        return text == self.key or text.lower() in self.addresses

    def is_named_by(self, entry: Any) -> bool:
        """Whether an entry of `to` is them: by id or, having none, by one of their addresses."""
        if not isinstance(entry, dict):
            return bool(entry == self.key)
        if "id" in entry:
            return bool(entry["id"] == self.key)
        return any(entry.get(name, "").lower() in self.addresses for name in ("email", "phone"))

    @cached_property
    def theirs(self) -> Q:
        """Of notifications: theirs, and the one-off messages to their addresses."""
        found = Q(recipient=self.key)
        if email := self.recipient.email.lower():
            found |= Q(audience__startswith=f"to:{email} ")
        if phone := self.recipient.phone:
            found |= Q(audience__startswith="to:", audience__endswith=f" {phone}")
        return found

    def notifications(self) -> list[tuple[UUID, UUID]]:
        rows = Notification.objects.filter(self.theirs, tenant=self.tenant_id)
        return sorted(rows.values_list("pk", "event"))

    def quoting(self, field: str) -> Q:
        """Narrows a search of JSON text; what it finds must still be read."""
        texts = map(jsontext.dumps, [self.key, *self.addresses])
        return reduce(or_, (Q(**{f"{field}__icontains": text}) for text in texts))

    def events_quoting(self) -> QuerySet[Event]:
        return Event.objects.filter(self.quoting("options"), tenant=self.tenant_id)

    def events(self, notifications: list[tuple[UUID, UUID]]) -> list[UUID]:
        """Those that led to these notifications, list them in `to`, or report on a delivery."""
        ids = {event for _, event in notifications}
        options: Any
        for pk, options in self.events_quoting().values_list("pk", "options").iterator():
            if any(map(self.is_named_by, options.get("to", ()))):
                ids.add(pk)
        reports = Event.objects.filter(
            self.quoting("data"), tenant=self.tenant_id, entrance=Entrance.STATUS
        )
        for pk, text in reports.values_list("pk", "data").iterator():
            data = jsontext.loads(text)
            if self.is_named_by(data["recipient"] or {"email": data["address"]}):
                ids.add(pk)
        return sorted(ids)

    def with_others(self, event_ids: list[UUID]) -> set[UUID]:
        """Those that notified another person too. Webhook and chat destinations are nobody."""
        others = Notification.objects.filter(event=OuterRef("pk")).exclude(audience="")
        events = Event.objects.filter(Exists(others.exclude(self.theirs)), pk__in=event_ids)
        return set(events.values_list("pk", flat=True))

    def upload_rows(self) -> list[UploadRow]:
        """Rows of uploaded files that are not yet used, or could not be."""
        rows = UploadRow.objects.filter(
            Q(key=self.key) | self.quoting("value"), upload__tenant=self.tenant_id
        )
        return [
            row
            for row in rows
            if row.key == self.key or any(map(self.is_named_by, row.value.get("to", [row.value])))
        ]

    def suppressions(self) -> QuerySet[Suppression]:
        sent = Delivery.objects.filter(tenant=self.tenant_id, recipient=self.key)
        used = set(sent.values_list("address", flat=True).distinct())
        addresses = {*self.addresses, *used, *(address.lower() for address in used)}
        return Suppression.objects.filter(tenant=self.tenant_id, address__in=addresses)

    def address_preferences(self) -> QuerySet[Preferences]:
        return Preferences.objects.filter(tenant=self.tenant_id, address__in=self.addresses)
