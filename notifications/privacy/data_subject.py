"""Finds everything stored about one person, who in the GDPR's terms is a data subject."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from rest_framework.exceptions import NotFound

from channels_app.messages import Channel
from channels_app.models import WhatsAppContact
from channels_app.whatsapp import numbers
from notifications.models import (
    Delivery,
    Device,
    Event,
    Notification,
    Preferences,
    Recipient,
    SkippedRecipient,
    Suppression,
    UploadRow,
)
from notifications.privacy import addresses, upload_rows
from notifications.recipients.people import CONTACT_FIELD_BY_CHANNEL, CONTACT_FIELDS
from notifications.states import Entrance
from tenants import jsontext
from tenants.addresses import spellings
from tenants.api.problems import Problem

MAX_LISTED_IDS = 20


@dataclass
class DataSubject:
    tenant_id: int
    # An unsaved instance if the recipient was deleted, since deletion keeps their history.
    # For someone who has only an address, its key is empty.
    recipient: Recipient

    @classmethod
    def of(cls, tenant_id: int, key: str) -> "DataSubject":
        stored = Recipient.objects.filter(tenant=tenant_id, key=key).first()
        person = cls(tenant_id, stored or Recipient(key=key))
        if not (
            stored or person.notifications() or person.skipped().exists() or person.upload_rows()
        ):
            raise NotFound
        return person

    @classmethod
    def at_address(cls, tenant_id: int, email: str = "", phone: str = "") -> "DataSubject":
        """The recipient who has the address now. One who had it earlier may be someone else."""
        unsaved = Recipient(email=email, phone=phone)
        stored = addresses.recipients_with(tenant_id, addresses.current(unsaved))
        found = sorted(stored[:MAX_LISTED_IDS], key=str)
        if len(found) > 1:
            ids = ", ".join(each.key for each in found)
            detail = f"Several recipients have this address: {ids}. Export or erase each by its id."
            raise Problem(409, "shared_address", detail)
        return cls(tenant_id, found[0] if found else unsaved)

    @property
    def key(self) -> str:
        return self.recipient.key

    @cached_property
    def earlier_addresses(self) -> list[str]:
        return addresses.earlier(self.tenant_id, self.recipient)

    @cached_property
    def addresses(self) -> list[str]:
        """Their current addresses, and the earlier ones that no other recipient has used."""
        earlier = self.earlier_addresses
        taken = dict(addresses.other_users(self.tenant_id, earlier, self.key))
        return addresses.current(self.recipient) + [each for each in earlier if each not in taken]

    @property
    def address_spellings(self) -> set[str]:
        """Their addresses in each form that a suppression or a receipt may have."""
        return {form for address in self.addresses for form in spellings(address)}

    def other_recipients(self) -> list[str]:
        """For someone who has only an address: the recipients whose history has it too."""
        if self.key:
            return []
        return sorted(key for _, key in addresses.other_users(self.tenant_id, self.addresses, ""))

    def is_id_or_address(self, text: str) -> bool:
        return bool(text) and (text == self.key or text.lower() in self.addresses)

    def is_named_by(self, entry: Any) -> bool:
        """Whether an entry of `to` is this person: by its id or, if it has none, by address."""
        if not isinstance(entry, dict):
            return bool(entry == self.key)
        if "id" in entry:
            return bool(entry["id"] == self.key)
        return any(entry.get(name, "").lower() in self.addresses for name in CONTACT_FIELDS)

    @cached_property
    def notification_filter(self) -> Q:
        """Matches their notifications, including one-off messages to their addresses."""
        found = Q(recipient=self.key)
        for address in self.addresses:
            if "@" in address:
                found |= Q(audience__startswith=f"to:{address} ")
            else:
                found |= Q(audience__startswith="to:", audience__endswith=f" {address}")
        return found

    def notifications(self) -> list[tuple[UUID, UUID]]:
        """One-off messages come first, because the others show the earlier addresses.

        An erasure that is interrupted therefore finds the same addresses when it is repeated.
        """
        rows = Notification.objects.filter(self.notification_filter, tenant=self.tenant_id)
        found = sorted(
            (bool(key), pk, event)
            for key, pk, event in rows.values_list("recipient", "pk", "event")
        )
        return [(pk, event) for _, pk, event in found]

    def mentions(self, field: str) -> Q:
        """Matches JSON text that contains their id or an address. Callers must verify each row."""
        texts = map(jsontext.dumps, filter(None, [self.key, *self.addresses]))
        return reduce(or_, (Q(**{f"{field}__icontains": text}) for text in texts))

    def events_mentioning(self) -> QuerySet[Event]:
        return Event.objects.filter(self.mentions("options"), tenant=self.tenant_id)

    def events(self, notifications: list[tuple[UUID, UUID]]) -> list[UUID]:
        """Returns the events behind these notifications, and those that list or report on them."""
        ids = {event for _, event in notifications}
        options: Any
        for pk, options in self.events_mentioning().values_list("pk", "options").iterator():
            if any(map(self.is_named_by, options.get("to", ()))):
                ids.add(pk)
        reports = Event.objects.filter(tenant=self.tenant_id, entrance=Entrance.STATUS)
        for pk, text in reports.filter(self.mentions("data")).values_list("pk", "data").iterator():
            data = jsontext.loads(text)
            if self.is_named_by(data["recipient"] or {"email": data["address"]}):
                ids.add(pk)
        return sorted(ids)

    def shared_events(self, event_ids: list[UUID]) -> set[UUID]:
        """Returns the events that also notified another person. Webhooks and chats do not count."""
        others = Notification.objects.filter(event=OuterRef("pk")).exclude(audience="")
        others = others.exclude(self.notification_filter)
        events = Event.objects.filter(Exists(others), pk__in=event_ids)
        return set(events.values_list("pk", flat=True))

    def skipped(self) -> QuerySet[SkippedRecipient]:
        """The records of routing that left them out of an event."""
        found = Q(recipient=self.key)
        found |= Q(Q(email__in=self.addresses) | Q(phone__in=self.addresses), recipient=None)
        return SkippedRecipient.objects.filter(found, tenant=self.tenant_id)

    def upload_rows(self) -> list[UploadRow]:
        return upload_rows.find(self.tenant_id, self.key, self.addresses)

    def suppressions(self) -> QuerySet[Suppression]:
        """Those of their addresses, their inbox, and device tokens that nobody else has now."""
        sent = Delivery.objects.filter(tenant=self.tenant_id, recipient=self.key)
        others = Device.objects.filter(tenant=self.tenant_id, token=OuterRef("address"))
        others = others.exclude(recipient__key=self.key)
        sent = sent.exclude(channel__in=CONTACT_FIELD_BY_CHANNEL).filter(~Exists(others))
        used = {*self.address_spellings, *sent.values_list("address", flat=True).distinct()}
        found = Q(address__in=used) | Q(
            channel=Channel.WHATSAPP, address__in=self._whatsapp_numbers
        )
        return Suppression.objects.filter(found, tenant=self.tenant_id)

    @property
    def _whatsapp_numbers(self) -> list[str]:
        return [each for address in self.addresses for each in numbers.spellings(address)]

    def whatsapp_contacts(self) -> QuerySet[WhatsAppContact]:
        """At the tenant's own configs, and at the shared ones through which it wrote to them."""
        phones = self._whatsapp_numbers
        sent = Delivery.objects.filter(
            tenant=self.tenant_id, channel=Channel.WHATSAPP, address__in=phones
        )
        configs = Q(config__tenant=self.tenant_id) | Q(config__in=sent.values("lane__config"))
        return WhatsAppContact.objects.filter(configs, phone__in=phones).order_by("pk")

    def address_preferences(self) -> QuerySet[Preferences]:
        return Preferences.objects.filter(tenant=self.tenant_id, address__in=self.addresses)
