"""Finds addresses that were given in `to` where a recipient's id belongs."""

import re
from collections.abc import Sequence
from typing import Any

from notifications.sql import people

_ADDRESS = re.compile(r"(?P<email>[^@]+@[^@]+\.[^@]+)|(?P<phone>\+[\d ().-]{7,})")


def mistaken_id_errors(tenant_id: int, lists: Sequence[Sequence[Any]]) -> dict[int, Any]:
    """Returns validation errors for the ids that look like an address and name no recipient.

    `lists` has the `to` of each event of a request, and the result is keyed by the event's index.
    An address is a valid id, so only the database can tell. Other ids cause no query.
    """
    suspects = [
        (list_index, index, entry, found.lastgroup)
        for list_index, entries in enumerate(lists)
        for index, entry in enumerate(entries)
        if isinstance(entry, str) and (found := _ADDRESS.fullmatch(entry))
    ]
    if not suspects:
        return {}
    known = {row.key for row in people.recipients({(tenant_id, key) for _, _, key, _ in suspects})}
    # The same request may create the recipient.
    known |= {e["id"] for entries in lists for e in entries if isinstance(e, dict) and "id" in e}
    errors: dict[int, Any] = {}
    for list_index, index, key, field in suspects:
        if key not in known:
            message = f'No recipient has this id. To send to an address, use {{"{field}": "…"}}.'
            errors.setdefault(list_index, {"to": {}})["to"][index] = [message]
    return errors
