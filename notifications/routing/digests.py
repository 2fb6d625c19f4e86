"""Digests: many notifications in one delivery, which takes more of them until it is claimed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

import msgspec
from django.db.models import QuerySet

from notifications.models import DigestEntry
from notifications.models.fields import new_id
from notifications.recipients.local_time import next_time
from notifications.rules.steps import Digest, Step
from notifications.sql import dialect, timing
from notifications.sql.deliveries import NewDelivery
from tenants import jsontext


@dataclass(frozen=True, slots=True)
class PlannedEntry:
    """A notification that is to join a digest. `draft` becomes the digest if none is open."""

    draft: NewDelivery
    step_index: int
    joins_at: datetime
    expires_at: datetime | None


def key_of(row: NewDelivery, step: Step, audience_key: str, value: str) -> str:
    scope = [row.tenant_id, *step.identity, audience_key, row.address, value]
    return sha256(jsontext.encode(scope)).hexdigest()


def closes_at(digest: Digest, opened: datetime, zone: str) -> datetime:
    if digest.window:
        return opened + timedelta(seconds=digest.window)
    return next_time(opened, digest.at, zone)


def store(planned: Sequence[PlannedEntry], now: datetime) -> list[NewDelivery]:
    """Store the entries, and add those that are due to their digests. Returns the new digests."""
    if not planned:
        return []
    ids, opened = _open([entry.draft for entry in planned if entry.joins_at <= now])
    rows = []
    for entry in planned:
        draft = entry.draft
        owner = (draft.tenant_id, draft.event_id, draft.notification_id, entry.step_index)
        row = timing.DigestEntryRow(new_id(), *owner, entry.joins_at, entry.expires_at)
        if entry.joins_at <= now:
            row.delivery_id = ids[draft.digest_key]
        else:
            row.draft = msgspec.json.encode(draft).decode()
        rows.append(row)
    dialect.insert(DigestEntry, rows)
    return opened


def due_entries(now: datetime) -> QuerySet[DigestEntry]:
    return DigestEntry.objects.filter(delivery=None, joins_at__lte=now)


def join(entries: Sequence[timing.DigestEntryRow]) -> list[NewDelivery]:
    """Add scheduled entries that are now due to their digests. Returns the new digests."""
    drafts = [msgspec.json.decode(entry.draft, type=NewDelivery) for entry in entries]
    ids, opened = _open(drafts)
    pairs = zip(entries, drafts, strict=True)
    dialect.update(DigestEntry, [timing.JoinedEntry(e.id, ids[d.digest_key]) for e, d in pairs])
    return opened


def _open(drafts: Sequence[NewDelivery]) -> tuple[dict[Any, Any], list[NewDelivery]]:
    """Return the id of each key's open digest, and the drafts that became digests."""
    firsts = {str(draft.digest_key): draft for draft in reversed(drafts)}
    ids = timing.open_digests(firsts) if firsts else {}
    return ids, [draft for key, draft in firsts.items() if ids[key] == draft.id]
