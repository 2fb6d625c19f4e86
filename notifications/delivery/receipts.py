"""Receipts come early, twice and out of order. Each is stored once, and applied when it can be."""

from collections.abc import Sequence
from copy import copy
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from uuid import UUID

from django.utils import timezone

from channels_app import messages
from channels_app.models import ChannelConfig
from notifications.console import rollups
from notifications.delivery import status_events
from notifications.models import Attempt, Delivery, Receipt
from notifications.recipients.suppressions import spelled, suppress
from notifications.sql import dialect
from notifications.sql import receipts as sql
from notifications.sql.receipts import ReceiptRow, Reported
from notifications.sql.together import Together
from notifications.states import TRANSITIONS, Status

BATCH = 500
# A callback with more is written alone, so that small ones do not wait for it.
MOST_TOGETHER = 50
# A receipt that matches no delivery by then is about a message that someone else sent.
LOOK_FOR = timedelta(hours=1)
SOONEST = timedelta(seconds=0.2)
_STAGES = {"sent": 0, "deferred": 1, "delivered": 2, "failed": 3, "bounced": 4}


def take(config_id: int, receipts: Sequence[messages.Receipt]) -> None:
    """When this returns, each is committed: applied, or due to be tried again."""
    now = datetime.now(UTC)
    rows = [_row(config_id, receipt, now) for receipt in receipts]
    if len(rows) > MOST_TOGETHER:
        for start in range(0, len(rows), BATCH):
            _store([rows[start : start + BATCH]])
    elif rows:
        _together.commit(rows, among=config_id)


def _row(config_id: int, receipt: messages.Receipt, now: datetime) -> ReceiptRow:
    return ReceiptRow(
        config_id=config_id,
        provider_id=_text(receipt.provider_id, 300),
        named_id=_our_id(receipt.delivery_id),
        fingerprint=sha256(repr((config_id, receipt)).encode()).hexdigest(),
        status=receipt.status,
        address=_text(receipt.address, 320),
        detail=_text(receipt.detail, 1000),
        suppress=receipt.suppress,
        created_at=now,
    )


def _text(value: object, most: int) -> str:
    return str(value)[:most].replace("\0", "").encode(errors="replace").decode()


def _our_id(given: object) -> UUID | None:
    try:
        return UUID(str(given))
    except ValueError:
        return None


def _store(calls: list[list[ReceiptRow]]) -> None:
    heard = {receipt.fingerprint: receipt for call in calls for receipt in call}
    with dialect.working() as now:
        deliveries = _lock(list(heard.values()))
        # Asked under the deliveries' locks, so that a repeat in another process is seen.
        known = sql.known(heard)
        new = [receipt for receipt in heard.values() if receipt.fingerprint not in known]
        _place(new, deliveries, now)
        # In one order everywhere, so that two processes with the same receipts cannot deadlock.
        new.sort(key=lambda receipt: (_STAGES.get(receipt.status, 5), receipt.fingerprint))
        dialect.insert(Receipt, new, "ON CONFLICT DO NOTHING")


_together = Together(_store)


def apply_due() -> None:
    """Those that came before their delivery was at rest."""
    due = Receipt.objects.filter(due_at__lte=(began := timezone.now()))
    while due.exists():
        with dialect.working() as now:
            receipts = sql.lock_due(began, BATCH)
            _place(receipts, _lock(receipts), now)
            placed = [
                sql.Placed(r.fingerprint, r.delivery_id, r.due_at, r.detail) for r in receipts
            ]
            dialect.update(Receipt, placed)
            if strays := [r.fingerprint for r in placed if not (r.delivery_id or r.due_at)]:
                Receipt.objects.filter(fingerprint__in=strays).delete()
        if len(receipts) < BATCH:
            return


def _lock(receipts: list[ReceiptRow]) -> list[Reported]:
    return sql.lock_reported(
        {receipt.named_id for receipt in receipts if receipt.named_id},
        {r.provider_id for r in receipts if r.provider_id and not r.named_id},
    )


def _place(receipts: list[ReceiptRow], deliveries: list[Reported], now: datetime) -> None:
    """Give each receipt its delivery and apply it, or a time to look again; a stray has neither."""
    named: dict[object, list[Reported]] = {}
    for row in deliveries:
        for name in (row.id, row.provider_id):
            named.setdefault(name, []).append(row)
    before, matched = rollups.tally(deliveries), []
    for receipt in receipts:
        candidates = named.get(receipt.named_id or receipt.provider_id, [])
        delivery = next((row for row in candidates if _was_sent_by(row, receipt)), None)
        age = now - receipt.created_at
        receipt.delivery_id = receipt.due_at = None
        if delivery and delivery.sensitive:
            # A bounce may quote the message, whose words are no longer there to mask it with.
            receipt.detail = ""
        if delivery and delivery.status != Status.SENDING:
            receipt.delivery_id = delivery.id
            matched.append((receipt, delivery))
        elif delivery or age <= LOOK_FOR:
            receipt.due_at = now + max(min(age, LOOK_FOR) / 4, SOONEST)
    _apply(matched, now)
    rollups.add(deliveries, before)


def _was_sent_by(delivery: Reported, receipt: ReceiptRow) -> bool:
    """A config speaks only for what went through it, whatever ids its vendor names."""
    if delivery.lane_id.endswith(f":{receipt.config_id}"):
        return True
    config = ChannelConfig.objects.filter(pk=receipt.config_id or 0).only("key", "tenant").first()
    if config is None or config.tenant_id not in (delivery.tenant_id, None):
        return False
    attempts = Attempt.objects.filter(delivery=delivery.id)
    return attempts.filter(config=config.key, shared=config.tenant_id is None).exists()


def _apply(matched: list[tuple[ReceiptRow, Reported]], now: datetime) -> None:
    # Copies, because one batch may change a delivery twice, and each change is announced.
    changes = [copy(delivery) for receipt, delivery in matched if _raise(receipt, delivery, now)]
    last = {d.id: sql.Raised(d.id, d.status, d.reason, d.detail, d.ended_at) for d in changes}
    dialect.update(Delivery, list(last.values()), prepare=True)
    refused = [
        (d.tenant_id, d.channel, _about(receipt, d), receipt.suppress, receipt.detail)
        for receipt, d in matched
        if receipt.suppress
    ]
    for entry in sorted(refused):
        suppress(*entry)
    status_events.announce((d.version, d, d) for d in changes if d.version is not None)


def _about(receipt: ReceiptRow, delivery: Reported) -> str:
    """An email's receipt may be about someone who was copied in."""
    is_email = delivery.channel == messages.Channel.EMAIL
    return spelled(delivery.channel, (is_email and receipt.address) or delivery.address)


def _raise(receipt: ReceiptRow, delivery: Reported, now: datetime) -> bool:
    """Answers whether the receipt changed the delivery's status."""
    is_its_own = _about(receipt, delivery) == spelled(delivery.channel, delivery.address)
    # After a replay, or with another attempt accepted, an old attempt's receipt is only history.
    is_current = (
        not (receipt.provider_id and delivery.provider_id)
        or receipt.provider_id == delivery.provider_id
    )
    # A pending delivery is settled only if it waits to repeat a send that may have worked.
    is_current &= delivery.status != Status.PENDING or delivery.spent > 0
    if not (is_its_own and is_current and receipt.status in TRANSITIONS[delivery.status]):
        return False
    is_bad = receipt.status in (Status.BOUNCED, Status.FAILED)
    delivery.status, delivery.detail = receipt.status, receipt.detail
    delivery.reason = (receipt.suppress or "undelivered") if is_bad else ""
    delivery.ended_at = delivery.ended_at or now
    return True
