"""Digests: many notifications joined to one delivery, which stays open until it is claimed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

import msgspec

from notifications.content.liquid import compile_value
from notifications.models import DigestEntry
from notifications.models.fields import new_id
from notifications.recipients.clock import next_time
from notifications.sql import dialect, timing
from notifications.sql.deliveries import NewDelivery
from tenants import jsontext

USUAL_EVENTS = 100
MOST_EVENTS = 1000


@dataclass(frozen=True, slots=True)
class Joining:
    """A notification on its way into a digest. `draft` opens the digest if none is open."""

    draft: NewDelivery
    step_index: int
    at: datetime
    expires_at: datetime | None


def key_of(
    row: NewDelivery, step: Mapping[str, Any], audience: str, context: Mapping[str, Any]
) -> str:
    """Raises LiquidError if the step's key cannot be read from this event."""
    value = compile_value(step["digest"].get("key", "")).resolve(context)
    place = (row.tenant_id, step.get("rule"), step.get("index"), row.channel, audience, row.address)
    return sha256(jsontext.encode([*place, str(value)])).hexdigest()


def closes_at(digest: Mapping[str, Any], opened: datetime, zone: str) -> datetime:
    if "at" in digest:
        return next_time(opened, digest["at"], zone)
    return opened + timedelta(seconds=digest["window"])


def store(joinings: Sequence[Joining], now: datetime) -> list[NewDelivery]:
    """Join what is due, and keep the rest for its time. Answers the digests that were opened."""
    if not joinings:
        return []
    ids, opened = _open([joining.draft for joining in joinings if joining.at <= now])
    entries = []
    for joining in joinings:
        draft = joining.draft
        place = (draft.tenant_id, draft.event_id, draft.notification_id, joining.step_index)
        entry = timing.EntryRow(new_id(), *place, joining.at, joining.expires_at)
        if joining.at <= now:
            entry.delivery_id = ids[draft.digest_key]
        else:
            entry.draft = msgspec.json.encode(draft).decode()
        entries.append(entry)
    dialect.insert(DigestEntry, entries)
    return opened


def join(entries: Sequence[timing.EntryRow]) -> list[NewDelivery]:
    """Join kept entries whose time has come. Answers the digests that were opened."""
    drafts = [msgspec.json.decode(entry.draft, type=NewDelivery) for entry in entries]
    ids, opened = _open(drafts)
    joined = [timing.Joined(e.id, ids[d.digest_key]) for e, d in zip(entries, drafts, strict=True)]
    dialect.update(DigestEntry, joined)
    return opened


def _open(drafts: Sequence[NewDelivery]) -> tuple[dict[Any, Any], list[NewDelivery]]:
    firsts = {str(draft.digest_key): draft for draft in reversed(drafts)}
    ids = timing.open_digests(firsts) if firsts else {}
    return ids, [draft for key, draft in firsts.items() if ids[key] == draft.id]
