"""Records the addresses that a change to a recipient replaces, and keeps their opt-outs."""

from collections.abc import Iterable, Mapping
from typing import Any

from notifications.models import EarlierAddress
from notifications.recipients import opt_outs
from notifications.recipients.people import CONTACT_FIELDS


def record(changes: Iterable[tuple[Mapping[str, Any], Mapping[str, Any]]]) -> None:
    """Takes each recipient's stored columns and its new values. Call in the same transaction."""
    replaced = [
        EarlierAddress(recipient_id=old["id"], address=address)
        for old, new in changes
        for name in CONTACT_FIELDS
        if (address := old[name].lower()) and address != new.get(name, address).lower()
    ]
    EarlierAddress.objects.bulk_create(replaced, ignore_conflicts=True)
    opt_outs.keep([(each.recipient_id, each.address) for each in replaced])
