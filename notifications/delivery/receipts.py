"""Stores providers' receipts and applies them. They may come early, twice or out of order."""

import re
from collections.abc import Sequence
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import partial
from hashlib import sha256
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from channels_app import messages
from channels_app.errors import BadConfig, Scope, Temporary, Throttled
from channels_app.models import ChannelConfig
from notifications.delivery.endings import StatusChange, report_changes
from notifications.delivery.lanes.failures import confirm_probe
from notifications.delivery.resends import LateFailure, resend
from notifications.models import Attempt, Delivery, Receipt
from notifications.models.lanes import LaneKey
from notifications.recipients.suppressions import normalise_address, suppress
from notifications.sql import dialect
from notifications.sql import receipts as sql
from notifications.sql.group_commit import GroupCommit
from notifications.sql.receipts import ReceiptRow, ReportedDelivery
from notifications.states import TRANSITIONS, Status

BATCH_SIZE = 500
# A callback with more receipts skips the group commit, so that small ones do not wait for it.
MAX_GROUP_COMMIT_RECEIPTS = 50
# A receipt that matches no delivery by then is about a message that someone else sent.
MAX_UNMATCHED_AGE = timedelta(hours=1)
MIN_RETRY_DELAY = timedelta(seconds=0.2)
_STAGES = {"sent": 0, "deferred": 1, "delivered": 2, "failed": 3, "bounced": 4}
_RETRIED_ERRORS = {kind.code: kind for kind in (BadConfig, Temporary, Throttled)}
_VENDOR_CODE = re.compile(r"\b[A-Z][a-z]+ error \d+")


def store_receipts(config_id: int, receipts: Sequence[messages.Receipt]) -> None:
    """Commit the receipts. Each is applied now, or is given a time to be tried again."""
    now = datetime.now(UTC)
    rows = [_receipt_row(config_id, receipt, now) for receipt in receipts]
    if len(rows) > MAX_GROUP_COMMIT_RECEIPTS:
        for start in range(0, len(rows), BATCH_SIZE):
            _store([rows[start : start + BATCH_SIZE]])
    elif rows:
        _group_commit.commit(rows, among=config_id)


def _receipt_row(config_id: int, receipt: messages.Receipt, now: datetime) -> ReceiptRow:
    error = receipt.error if receipt.status == "failed" else None
    if error and not (error.code in _RETRIED_ERRORS and error.scope is not Scope.MESSAGE):
        error = None
    return ReceiptRow(
        config_id=config_id,
        provider_id=_clean_text(receipt.provider_id, 300),
        named_id=_parse_uuid(receipt.delivery_id),
        fingerprint=sha256(repr((config_id, receipt)).encode()).hexdigest(),
        status=receipt.status,
        address=_clean_text(receipt.address, 320),
        detail=_clean_text(receipt.detail, 1000),
        suppress=receipt.suppress,
        error=error.code if error else "",
        scope=error.scope.value if error else "",
        created_at=now,
    )


def _clean_text(value: object, max_length: int) -> str:
    return str(value)[:max_length].replace("\0", "").encode(errors="replace").decode()


def _parse_uuid(given: object) -> UUID | None:
    try:
        return UUID(str(given))
    except ValueError:
        return None


def _store(callbacks: list[list[ReceiptRow]]) -> None:
    received = {receipt.fingerprint: receipt for callback in callbacks for receipt in callback}
    with dialect.queue_transaction() as now:
        deliveries = _lock_deliveries(list(received.values()))
        # Read under the deliveries' locks, so that a repeat in another process is seen.
        known = sql.stored_fingerprints(received)
        new = [receipt for receipt in received.values() if receipt.fingerprint not in known]
        _match_and_apply(new, deliveries, now)
        # In one order everywhere, so that two processes with the same receipts cannot deadlock.
        new.sort(key=lambda receipt: (_STAGES.get(receipt.status, 5), receipt.fingerprint))
        dialect.insert(Receipt, new, "ON CONFLICT DO NOTHING")


_group_commit = GroupCommit(_store)


def due_receipts(now: datetime) -> QuerySet[Receipt]:
    return Receipt.objects.filter(due_at__lte=now)


def apply_due() -> None:
    """Try again the receipts that came before their delivery's send was recorded."""
    due = due_receipts(timezone.now()).order_by("due_at", "id")
    while due.exists():
        with dialect.queue_transaction() as now:
            receipts = dialect.lock_rows(ReceiptRow, due, BATCH_SIZE)
            _match_and_apply(receipts, _lock_deliveries(receipts), now)
            updates = [
                sql.ReceiptUpdate(r.fingerprint, r.delivery_id, r.due_at, r.detail)
                for r in receipts
            ]
            dialect.update(Receipt, updates)
            if unmatched := [r.fingerprint for r in updates if not (r.delivery_id or r.due_at)]:
                Receipt.objects.filter(fingerprint__in=unmatched).delete()
        if len(receipts) < BATCH_SIZE:
            return


def _lock_deliveries(receipts: list[ReceiptRow]) -> list[ReportedDelivery]:
    return sql.lock_reported(
        {receipt.named_id for receipt in receipts if receipt.named_id},
        {r.provider_id for r in receipts if r.provider_id and not r.named_id},
    )


def _match_and_apply(
    receipts: list[ReceiptRow], deliveries: list[ReportedDelivery], now: datetime
) -> None:
    """Apply each receipt to its delivery, or set when to try again, unless it is too old."""
    by_id: dict[object, list[ReportedDelivery]] = {}
    for row in deliveries:
        for name in (row.id, row.provider_id):
            by_id.setdefault(name, []).append(row)
    matched = []
    for receipt in receipts:
        candidates = by_id.get(receipt.named_id or receipt.provider_id, [])
        delivery = next((row for row in candidates if _was_sent_by(row, receipt)), None)
        age = now - receipt.created_at
        receipt.delivery_id = receipt.due_at = None
        if delivery and delivery.sensitive:
            # A bounce may quote the message, and we no longer have the text to redact it.
            # The vendor's code for a config's failure is kept, because its owners need that.
            code = receipt.error and _VENDOR_CODE.search(receipt.detail)
            receipt.detail = code[0] if code else ""
        if delivery and delivery.status != Status.SENDING:
            receipt.delivery_id = delivery.id
            matched.append((receipt, delivery))
        elif delivery or age <= MAX_UNMATCHED_AGE:
            receipt.due_at = now + max(min(age, MAX_UNMATCHED_AGE) / 4, MIN_RETRY_DELAY)
    _apply(matched, now)


def _was_sent_by(delivery: ReportedDelivery, receipt: ReceiptRow) -> bool:
    """A receipt counts only for a delivery that was sent through its config."""
    if receipt.config_id and LaneKey.parse(delivery.lane_id).config_id == receipt.config_id:
        return True
    config = ChannelConfig.objects.filter(pk=receipt.config_id or 0).only("key", "tenant").first()
    if config is None or config.tenant_id not in (delivery.tenant_id, None):
        return False
    attempts = Attempt.objects.filter(delivery=delivery.id)
    return attempts.filter(config=config.key, shared=config.tenant_id is None).exists()


def _apply(matched: list[tuple[ReceiptRow, ReportedDelivery]], now: datetime) -> None:
    before, changes = [], []
    for receipt, delivery in matched:
        # Copies, because one batch may change a delivery twice, and each change is reported.
        earlier = copy(delivery)
        if not receipt.error and _change_status(receipt, delivery, now):
            before.append(earlier)
            changes.append(copy(delivery))
    last = {d.id: sql.StatusUpdate(d.id, d.status, d.reason, d.detail, d.ended_at) for d in changes}
    dialect.update(Delivery, list(last.values()), prepare=True)
    suppressions = [
        (d.tenant_id, d.channel, _address_of(receipt, d), receipt.suppress, receipt.detail)
        for receipt, d in matched
        if receipt.suppress
    ]
    for entry in sorted(suppressions):
        suppress(*entry)
    report_changes([StatusChange(d, d, d.version) for d in changes], before)
    resend({d.id: failure for r, d in matched if (failure := _late_failure(r, d))}, now)
    for probe in changes:
        if probe.is_probe and probe.ended_at and probe.status == Status.DELIVERED:
            confirm = partial(confirm_probe, probe.lane_id, probe.ended_at)
            transaction.on_commit(confirm, robust=True)


def _late_failure(receipt: ReceiptRow, delivery: ReportedDelivery) -> LateFailure | None:
    """The receipt's error, if it is about the attempt for which the delivery counts as sent."""
    if not (receipt.error and delivery.status == Status.SENT and delivery.ended_at):
        return None
    is_same_config = LaneKey.parse(delivery.lane_id).config_id == receipt.config_id
    if not (is_same_config and _is_about_last_accepted(receipt, delivery)):
        return None
    detail = receipt.detail or "A receipt says that the provider could not send it."
    error = _RETRIED_ERRORS[receipt.error](detail, scope=Scope(receipt.scope))
    return LateFailure(error, delivery.ended_at, delivery.cancelling)


def _address_of(receipt: ReceiptRow, delivery: ReportedDelivery) -> str:
    """The address that the receipt is about. For an email, it may be one in cc or bcc."""
    is_email = delivery.channel == messages.Channel.EMAIL
    return normalise_address(delivery.channel, (is_email and receipt.address) or delivery.address)


def _change_status(receipt: ReceiptRow, delivery: ReportedDelivery, now: datetime) -> bool:
    """Apply the receipt to the delivery, and return whether that changed its status."""
    is_possible = receipt.status in TRANSITIONS[delivery.status]
    if not (is_possible and _is_about_last_accepted(receipt, delivery)):
        return False
    if delivery.status == Status.PENDING and not _may_end_pending(receipt, delivery):
        return False
    is_bad = receipt.status in (Status.BOUNCED, Status.FAILED)
    delivery.status, delivery.detail = receipt.status, receipt.detail
    delivery.reason = (receipt.suppress or "undelivered") if is_bad else ""
    delivery.ended_at = delivery.ended_at or now
    return True


def _is_about_last_accepted(receipt: ReceiptRow, delivery: ReportedDelivery) -> bool:
    """Any other receipt is only history: it is about an old attempt, or a copy in cc or bcc."""
    recipient = normalise_address(delivery.channel, delivery.address)
    have_ids = receipt.provider_id and delivery.provider_id
    is_current = not have_ids or receipt.provider_id == delivery.provider_id
    return is_current and _address_of(receipt, delivery) == recipient


def _may_end_pending(receipt: ReceiptRow, delivery: ReportedDelivery) -> bool:
    """Only if it waits to repeat a send that may have worked, and not for a replay."""
    same_attempt = Receipt.objects.filter(delivery=delivery.id, provider_id=receipt.provider_id)
    if same_attempt.exclude(error="").exists():
        return bool(delivery.reason) and receipt.status == Status.DELIVERED
    return delivery.spent > 0
