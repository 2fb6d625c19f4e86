"""Checks, queues and cancels an upload that sends a template to each row."""

import re
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from channels_app.messages import Channel
from channels_app.whatsapp.catalogue import get_catalogue
from notifications.content.catalogue import template_pins
from notifications.content.context import EventContext
from notifications.content.liquid import LiquidError
from notifications.content.render import render_step
from notifications.delivery.actions import changes
from notifications.delivery.whatsapp.parameters import render_values
from notifications.intake.accept import accept, build_event_row
from notifications.intake.serializers import SendSerializer
from notifications.models import Delivery, Upload
from notifications.recipients.people import ADDRESS_FIELDS, Person, RecipientDirectory
from notifications.routing.step_serializers import check_references
from notifications.rules.steps import Step
from notifications.sql import events
from notifications.states import OPEN, Entrance, Status
from notifications.uploads.reading import BadFile, Column
from notifications.uploads.row_parser import ParsedRow, RowParser
from tenants.api.serializers import cached_serializer
from tenants.profile import profile_of

_MISSING = re.compile(r"The variable data\.(\w+) is missing")


def validate_send(options: Mapping[str, Any]) -> dict[str, Any]:
    """The send that every row makes, validated, with a placeholder for the row's recipient."""
    schema = cached_serializer(SendSerializer, "")
    given = {name: value for name, value in options.items() if name in schema.fields}
    send: dict[str, Any] = schema.run_validation(given | {"to": ["row"], "priority": "bulk"})
    return send


def tenant_version(tenant_id: int) -> int:
    return events.tenant_versions([tenant_id])[tenant_id]


def current_pin(tenant_id: int, options: Mapping[str, Any]) -> dict[str, Any]:
    """The template's version. Raises ValidationError if the send names what does not exist."""
    version = tenant_version(tenant_id)
    check_references(validate_send(options), tenant_id, version)
    return template_pins(tenant_id, version).get(options.get("template", ""), {})


class SendCheck:
    def __init__(self, upload: Upload, columns: list[Column]) -> None:
        self.tenant_id, self.send = upload.tenant_id, validate_send(upload.options)
        self.channel = self.send["channel"]
        self.address = ADDRESS_FIELDS.get(self.channel, "id")
        # Only these fields are checked, so that a bad phone number does not stop an email.
        wanted = dict.fromkeys(("id", self.address, "name", "locale", "timezone"))
        self.parser = RowParser(columns, upload.options, wanted)
        if not self.parser.sources.keys() & {"id", self.address}:
            needed = " or ".join(dict.fromkeys((self.address, "id")))
            raise BadFile(f"A send by {self.channel} needs a column called {needed}.")
        self.step = Step(self.channel, self.send.get("template") or "", **upload.pin)
        self.headers = {name: c.header for c in columns for name in (*c.fields, c.key)}

    def prepare(self, entries: list[ParsedRow]) -> None:
        self.version = tenant_version(self.tenant_id)
        self.directory = RecipientDirectory(
            (self.tenant_id, entry.person["id"]) for entry in entries if "id" in entry.person
        )

    def check(self, entry: ParsedRow) -> Any:
        given = entry.person
        person = self.directory.person(self.tenant_id, given.get("id"), given)
        if why := self._why_unreachable(person, given):
            return entry.reject(why)
        # A bare id, so that a recipient who is deleted before the start is not made again.
        recipient = given["id"] if given.keys() == {"id"} else given
        # A column such as "E-mail" is also in the data as `email`.
        identity = {name: given[name] for name in ("id", self.address) if name in given}
        value = {"to": [recipient], "data": given | entry.data | identity}
        try:
            self._render(value, person)
        except LiquidError as error:
            entry.reject(*self._explain_error(error))
        return value

    def _why_unreachable(self, person: Person, given: Mapping[str, Any]) -> str:
        if self.address != "id" and self.address in given:
            return ""
        if self.channel == Channel.PUSH:
            address = "device" if self.directory.devices(self.tenant_id, given.get("id")) else ""
        else:
            address = person.address(self.channel)
        why = person.why_unreachable(self.channel, address)
        return why[1] if why else ""

    def _render(self, value: dict[str, Any], person: Person) -> None:
        row = build_event_row(self.tenant_id, Entrance.SEND, self.send | value, timezone.now())
        event = EventContext(row, profile_of(self.tenant_id, self.version))
        # Each delivery gets its own link; any URL serves for the check.
        context = event.variables(person.fields, settings.TIDINGS_PUBLIC_URL)
        if not (key := self.send.get("whatsapp_template")):
            render_step(self.step, event, context)
        elif template := get_catalogue(self.tenant_id, self.version).get(key):
            for wording in template.content.values():
                render_values(wording, self.send.get("parameters", {}), context)

    def _explain_error(self, error: LiquidError) -> tuple[str, str]:
        if not (found := _MISSING.search(str(error))):
            return str(error), ""
        needs = f"The template needs data.{found[1]}"
        if header := self.headers.get(found[1]):
            return f"{needs}, and this cell is blank.", header
        return f"{needs}, and the file has no such column.", ""


def queue_sends(upload: Upload, values: list[dict[str, Any]]) -> None:
    send = validate_send(upload.options) | {"upload": str(upload.pk), "pin": upload.pin}
    ids = accept(upload.tenant, Entrance.SEND, lambda: [send | value for value in values])
    upload.batches.create(event_ids=ids)


def cancel(event_ids: list[str]) -> tuple[int, list[UUID]]:
    """Stop what has not started of these events.

    Returns how many messages were stopped, and the events to cancel again later: a claimed
    message may still be put back unsent, and a push may have become one for each device.
    """
    stopped = changes.cancel_unrouted(event_ids)
    deliveries = Delivery.objects.filter(event_id__in=event_ids)
    stopped += changes.cancel(deliveries).cancelled
    changes.prevent_resends(deliveries)
    rows = list(deliveries.values_list("event", "status", "cancelling"))
    still_open = {event for event, status, _ in rows if status in OPEN}
    put_back = [event for event, status, marked in rows if marked and status == Status.CANCELLED]
    stopped += sum(event not in still_open for event in put_back)
    return stopped, sorted(still_open)
