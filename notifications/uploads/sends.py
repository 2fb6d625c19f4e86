"""An upload that sends a template to each row."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from channels_app.messages import Channel
from channels_app.whatsapp.catalogue import catalogue_of
from notifications.content.catalogue import pins_of
from notifications.content.context import Occasion
from notifications.content.liquid import LiquidError
from notifications.content.render import content_of
from notifications.delivery import control
from notifications.intake.accept import accept, event_row
from notifications.intake.serializers import SendSerializer, reader
from notifications.models import Delivery, Upload
from notifications.recipients.people import ADDRESS_FIELDS, Directory, Person
from notifications.routing.steps import check_references
from notifications.sql import events
from notifications.states import OPEN, Entrance, Status
from notifications.uploads.entries import Entries, Entry
from notifications.uploads.reading import Column, Unreadable
from notifications.whatsapp.parameters import values_for
from tenants.profile import profile_of

_MISSING = re.compile(r"The variable data\.(\w+) is missing")


def send_of(options: Mapping[str, Any]) -> dict[str, Any]:
    """The send that every row makes, validated, with a stand-in for the row's recipient."""
    schema = reader(SendSerializer, "")
    given = {name: value for name, value in options.items() if name in schema.fields}
    send: dict[str, Any] = schema.run_validation(given | {"to": ["row"], "priority": "bulk"})
    return send


def version_of(tenant_id: int) -> int:
    return events.versions([tenant_id])[tenant_id]


def current_pin(tenant_id: int, options: Mapping[str, Any]) -> dict[str, Any]:
    """The template's version. Raises ValidationError if the send names what does not exist."""
    version = version_of(tenant_id)
    check_references(send_of(options), tenant_id, version)
    return pins_of(tenant_id, version).get(options.get("template", ""), {})


class SendCheck:
    def __init__(self, upload: Upload, columns: list[Column]) -> None:
        self.tenant_id, self.send = upload.tenant_id, send_of(upload.options)
        self.channel = self.send["channel"]
        self.address = ADDRESS_FIELDS.get(self.channel, "id")
        # A faulty phone number is no reason to refuse an email.
        wanted = dict.fromkeys(("id", self.address, "name", "locale", "timezone"))
        self.entries = Entries(columns, upload.options, wanted)
        if not self.entries.sources.keys() & {"id", self.address}:
            needed = " or ".join(dict.fromkeys((self.address, "id")))
            raise Unreadable(f"A send by {self.channel} needs a column called {needed}.")
        self.step = {"channel": self.channel, "template": self.send.get("template"), **upload.pin}
        self.headers = {name: c.header for c in columns for name in (*c.fields, c.key)}

    def prepare(self, entries: list[Entry]) -> None:
        self.version = version_of(self.tenant_id)
        self.directory = Directory(
            (self.tenant_id, entry.person["id"]) for entry in entries if "id" in entry.person
        )

    def judge(self, entry: Entry) -> Any:
        said = entry.person
        person = self.directory.person(self.tenant_id, said.get("id"), said)
        if why := self._unreachable(person, said):
            return entry.refuse(why)
        # A bare id, so that a recipient who is deleted before the start is not made again.
        value = {"to": [said["id"] if said.keys() == {"id"} else said], "data": self._data(entry)}
        try:
            self._render(value, person)
        except LiquidError as error:
            entry.refuse(*self._explained(error))
        return value

    def _data(self, entry: Entry) -> dict[str, str]:
        """A column such as E-mail is there under its usual name too."""
        return {**entry.person, **entry.data} | {
            name: entry.person[name] for name in ("id", self.address) if name in entry.person
        }

    def _unreachable(self, person: Person, said: Mapping[str, Any]) -> str:
        if self.address != "id" and self.address in said:
            return ""
        if self.channel == Channel.PUSH:
            address = "device" if self.directory.devices(self.tenant_id, said.get("id")) else ""
        else:
            address = person.address(self.channel)
        refusal = person.refusal(self.channel, address)
        return refusal[1] if refusal else ""

    def _render(self, value: dict[str, Any], person: Person) -> None:
        row = event_row(self.tenant_id, Entrance.SEND, self.send | value, timezone.now())
        occasion = Occasion(row, profile_of(self.tenant_id, self.version))
        # Each delivery gets its own link; any URL serves for the check.
        context = {
            **occasion.context(person.fields),
            "unsubscribe_url": settings.TIDINGS_PUBLIC_URL,
        }
        if not (key := self.send.get("whatsapp_template")):
            content_of(self.step, occasion, context)
        elif template := catalogue_of(self.tenant_id, self.version).get(key):
            for wording in template.content.values():
                values_for(wording, self.send.get("parameters", {}), context)

    def _explained(self, error: LiquidError) -> tuple[str, str]:
        if not (found := _MISSING.search(str(error))):
            return str(error), ""
        needs = f"The template needs data.{found[1]}"
        if header := self.headers.get(found[1]):
            return f"{needs}, and this cell is blank.", header
        return f"{needs}, and the file has no such column.", ""


def queue(upload: Upload, values: list[dict[str, Any]], now: datetime) -> None:
    send = send_of(upload.options) | {"upload": str(upload.pk)}
    ids = accept(upload.tenant_id, Entrance.SEND, lambda: [send | value for value in values])
    upload.batches.create(event_ids=ids)


def cancel(event_ids: list[str]) -> tuple[int, list[UUID]]:
    """Stop what has not started of these events.

    Answers how many messages that was, and the events to ask about again: a message that a worker
    has in hand may yet be put back unsent, and a push may have become one for each device.
    """
    stopped = control.cancel_unrouted(event_ids)
    deliveries = Delivery.objects.filter(event_id__in=event_ids)
    stopped += control.cancel(deliveries).cancelled
    rows = list(deliveries.values_list("event", "status", "cancelling"))
    in_hand = {event for event, status, _ in rows if status in OPEN}
    put_back = [event for event, status, marked in rows if marked and status == Status.CANCELLED]
    stopped += sum(event not in in_hand for event in put_back)
    return stopped, sorted(in_hand)
