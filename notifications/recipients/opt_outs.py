"""Makes an opt-out hold for the person, whether a message names their id or their address.

Each choice is stored where it was made: on a recipient, or for an address. A recipient also obeys
the opt-outs of their addresses, and an address obeys those of the recipients who have it. Only
opt-outs are shared, and only on the channels that use the address. Recipients who have the same
address do not obey each other's, except in a file's row that gives the address.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import F, QuerySet
from django.db.models.functions import Lower

from notifications.models import Recipient
from notifications.recipients import preferences
from notifications.recipients.links import PreferenceLink
from notifications.recipients.people import (
    ADDRESS_FIELDS,
    CONTACT_FIELD_BY_CHANNEL,
    CONTACT_FIELDS,
    Person,
    channels_of,
)
from notifications.recipients.preferences import ChoiceKeys, PreferenceOwner
from notifications.rules.steps import Step
from notifications.sql import dialect
from notifications.sql import people as sql
from tenants import jsontext

Choices = Mapping[str, Any]


def _opt_outs(choices: Choices, channels: Collection[str]) -> list[ChoiceKeys]:
    found: list[ChoiceKeys] = []
    for name, value in choices.items():
        if isinstance(value, Mapping):
            found += [(name, *keys) for keys in _opt_outs(value, channels)]
        elif value is False and name in channels:
            found.append((name,))
    return found


def _turn_off(opt_outs: Iterable[ChoiceKeys]) -> dict[str, Any]:
    return preferences.as_changes(dict.fromkeys(opt_outs, False))


def _with_opt_outs(choices: Choices, opt_outs: Iterable[ChoiceKeys]) -> dict[str, Any]:
    return preferences.merge_choices(choices, _turn_off(opt_outs))


def _shared_with(owner: PreferenceOwner) -> dict[PreferenceOwner, list[ChoiceKeys]]:
    """The opt-outs that the owner may also read and lift, by the recipient or address with each."""
    tenant_id = owner.tenant_id
    # Any sender can fill in a blank address, so that must not give a link more to read or lift.
    is_link = isinstance(owner, PreferenceLink)
    if owner.recipient:
        addresses = {
            (tenant_id, getattr(recipient, name).lower())
            for recipient in sql.recipients({(tenant_id, owner.recipient)})
            for name in CONTACT_FIELDS
            if getattr(recipient, name)
            and not (is_link and getattr(recipient, f"{name}_from_event"))
        }
        found = sql.address_preferences(addresses)
        others = [(PreferenceOwner(tenant_id, address=row.address), row) for row in found]
    else:
        holders = sql.recipient_preferences({(tenant_id, owner.address.lower())})
        holders = [row for row in holders if not (is_link and row.from_event)]
        others = [(PreferenceOwner(tenant_id, row.key), row) for row in holders]
    return {
        other: _opt_outs(jsontext.loads(row.preferences), channels_of(row.address))
        for other, row in others
    }


def choices_in_force(owner: PreferenceOwner) -> dict[str, Any] | None:
    """The owner's choices with the opt-outs that they share, or None if the recipient is gone."""
    choices = preferences.load_choices(owner)
    if choices is None or not (owner.recipient or owner.address):
        return choices
    return _with_opt_outs(choices, chain.from_iterable(_shared_with(owner).values()))


def change(owner: PreferenceOwner, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Stores the changes, and lifts the shared opt-outs that they turn on or remove."""
    with dialect.write_transaction():
        writes = {owner: changes, **_for_earlier_address(owner, changes)}
        for other, shared in _shared_with(owner).items():
            after = preferences.merge_choices(_turn_off(shared), changes)
            if lifted := set(shared) - set(_opt_outs(after, ADDRESS_FIELDS)):
                writes[other] = preferences.as_changes(dict.fromkeys(lifted, None))
        # Recipients by id and then addresses, so that two changes cannot deadlock.
        for each in sorted(writes, key=lambda o: (not o.recipient, o.recipient, o.address)):
            preferences.change(each, writes[each])
        return choices_in_force(owner) or {}


def _for_earlier_address(
    owner: PreferenceOwner, changes: Mapping[str, Any]
) -> dict[PreferenceOwner, dict[str, Any]]:
    """The opt-outs to store for the address that a link went to, if its recipient has left it.

    Nothing is turned on there, because the address may now be someone else's.
    """
    address = owner.address.lower()
    opt_outs = _opt_outs(changes, channels_of(address))
    if not (owner.recipient and address and opt_outs):
        return {}
    if _holders(owner.tenant_id, address).filter(key=owner.recipient).exists():
        return {}
    return {PreferenceOwner(owner.tenant_id, address=address): _turn_off(opt_outs)}


def keep(leaving: Collection[tuple[int, str]]) -> None:
    """Copies opt-outs both ways between recipients and the addresses that they are giving up.

    Takes pairs of a primary key and an address in lower case. Call it before the change, in the
    same transaction.
    """
    pks = {pk for pk, _ in leaving}
    people = Recipient.objects.only("tenant", "key", "preferences").in_bulk(pks)
    wanted = {(people[pk].tenant_id, address) for pk, address in leaving}
    of_address = _by_address(sql.address_preferences(wanted))
    for pk, address in sorted(leaving):
        person, channels = people[pk], channels_of(address)
        for choices in of_address.get((person.tenant_id, address), ()):
            changes = _turn_off(_opt_outs(choices, channels))
            preferences.change(PreferenceOwner(person.tenant_id, person.key), changes)
        own = _opt_outs(person.preferences, channels)
        # A recipient who still has the address would have to obey these.
        if own and not _holders(person.tenant_id, address).exclude(pk__in=pks).exists():
            preferences.change(PreferenceOwner(person.tenant_id, address=address), _turn_off(own))


def _holders(tenant_id: int, address: str) -> QuerySet[Recipient]:
    column = Lower("email") if "@" in address else F("phone")
    return Recipient.objects.alias(address=column).filter(tenant_id=tenant_id, address=address)


def delete_recipient(tenant_id: int, key: str) -> None:
    """Deletes a recipient. Their opt-outs stay in force for their addresses."""
    recipient = Recipient.objects.filter(tenant_id=tenant_id, key=key)
    with dialect.write_transaction():
        for pk, *addresses in recipient.select_for_update().values_list("pk", *CONTACT_FIELDS):
            keep([(pk, address.lower()) for address in addresses if address])
        recipient.delete()


class Addressee(NamedTuple):
    """The person whom a message is for, and the address that it goes to, in lower case."""

    tenant_id: int
    person: Person
    address: str
    # Whether a file's row gave the address. Its id may be a second id for the same person.
    from_file: bool

    def is_one_off(self, channel: str) -> bool:
        return self.from_file or self.address != self.person.stored_address(channel)


class OptOutLookup:
    """The opt-outs that a batch of messages on one channel must obey, read at once."""

    def __init__(self, channel: str, addressees: Iterable[Addressee]) -> None:
        self._channel = channel
        addresses, one_offs = set[tuple[int, str]](), set[tuple[int, str]]()
        for to in addressees if channel in CONTACT_FIELD_BY_CHANNEL else ():
            stored = to.person.stored_address(channel)
            addresses.update((to.tenant_id, each) for each in (to.address, stored) if each)
            if to.address and to.is_one_off(channel):
                one_offs.add((to.tenant_id, to.address))
        self._of_address = _by_address(sql.address_preferences(addresses))
        self._of_recipients = _by_address(sql.recipient_preferences(one_offs))

    def reason(self, to: Addressee, step: Step, defaults: Choices) -> tuple[str, str] | None:
        """The reason and detail if preferences block the message, or else None."""
        person = to.person
        own, shared = person.preferences, self._shared(to)
        if not (own or shared or defaults):
            return None
        if not person.stored:
            own = next(iter(self._of_address.get((to.tenant_id, to.address), ())), {})
        message = (step.channel, step.category, step.rule)
        if not shared:
            return preferences.opt_out_reason(own, defaults, *message)
        others = (keys for _, choices in shared for keys in _opt_outs(choices, [self._channel]))
        why = preferences.opt_out_reason(_with_opt_outs(own, others), defaults, *message)
        if why and not preferences.opt_out_reason(person.preferences, {}, *message):
            # The opt-out is not the recipient's own, so say whose it is.
            named = (preferences.opt_out_reason(c, {}, *message, who) for who, c in shared)
            return next(filter(None, named), why)
        return why

    def _shared(self, to: Addressee) -> list[tuple[str, Choices]]:
        """The choices of others whose opt-outs apply, each with the words that say whose."""
        tenant_id, address = to.tenant_id, to.address
        stored = to.person.stored_address(self._channel)
        places = [("The owner of this address", self._of_address, address)]
        if address != stored:
            places.append(("The owner of the recipient's stored address", self._of_address, stored))
        if to.is_one_off(self._channel):
            places.append(("A recipient who has this address", self._of_recipients, address))
        return [(who, c) for who, found, each in places for c in found.get((tenant_id, each), ())]


def _by_address(rows: Iterable[sql.PreferencesRow]) -> dict[tuple[int, str], list[Choices]]:
    found: dict[tuple[int, str], list[Choices]] = {}
    for row in rows:
        found.setdefault((row.tenant_id, row.address), []).append(jsontext.loads(row.preferences))
    return found
