"""Looks up a recipient's current and earlier addresses, and who else has used them."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from notifications.models import Delivery, EarlierAddress, Recipient
from notifications.recipients.people import CONTACT_FIELD_BY_CHANNEL, CONTACT_FIELDS


def current(recipient: Recipient) -> list[str]:
    return [each for each in (recipient.email.lower(), recipient.phone) if each]


def earlier(tenant_id: int, recipient: Recipient) -> list[str]:
    """The addresses that the recipient used to have.

    `EarlierAddress` has no rows for a deleted recipient, or for a change that 0.2.0 made. So this
    also reads the addresses of the recipient's deliveries.
    """
    found = set(
        EarlierAddress.objects.filter(recipient=recipient.pk).values_list("address", flat=True)
    )
    sent: Any = Delivery.objects.filter(
        tenant=tenant_id, recipient=recipient.key, channel__in=CONTACT_FIELD_BY_CHANNEL
    )
    for channel, address, given in sent.values_list("channel", "address", "person").distinct():
        # An address that an event gave may be anyone's, such as that of a gift's receiver.
        if CONTACT_FIELD_BY_CHANNEL[channel] not in given:
            found.add(address.lower())
    if recipient.pk:
        # But the event that created the recipient gave the addresses that were stored.
        before = sent.filter(event__created_at__lte=recipient.created_at).order_by("event")
        given = before.values_list("person", flat=True).first() or {}
        found |= {given.get(name, "").lower() for name in CONTACT_FIELDS}
    return sorted(found - {"", *current(recipient)})


def recipients_with(tenant_id: int, addresses: Collection[str]) -> QuerySet[Recipient]:
    rows = Recipient.objects.filter(tenant=tenant_id).alias(lower_email=Lower("email"))
    return rows.filter(Q(lower_email__in=addresses) | Q(phone__in=addresses))


def other_users(tenant_id: int, addresses: Collection[str], key: str) -> set[tuple[str, str]]:
    """Finds the recipients, other than `key`, who have used one of the addresses.

    That means it is their current or an earlier address, or a delivery for them went to it.
    Returns pairs of an address and a recipient's id.
    """
    stored = recipients_with(tenant_id, addresses)
    recorded = EarlierAddress.objects.filter(recipient__tenant=tenant_id, address__in=addresses)
    sent: Any = Delivery.objects.filter(
        tenant=tenant_id, recipient__isnull=False, channel__in=CONTACT_FIELD_BY_CHANNEL
    )
    sent = sent.annotate(used=Lower("address")).filter(used__in=addresses)
    found = {
        *((address, each.key) for each in stored for address in current(each)),
        *recorded.values_list("address", "recipient__key"),
        *sent.values_list("used", "recipient").distinct(),
    }
    return {(address, other) for address, other in found if address in addresses and other != key}
