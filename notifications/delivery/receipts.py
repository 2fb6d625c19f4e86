"""Receipts come early, twice and out of order. Each is stored once, then applied when it can be."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from hashlib import sha256
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from channels_app import messages
from channels_app.models import ChannelConfig
from notifications.console import rollups
from notifications.delivery import status_events
from notifications.models import Delivery, Receipt
from notifications.recipients.suppressions import spelled, suppress
from notifications.sql import dialect
from notifications.states import TRANSITIONS, Status

BATCH = 200
# A receipt that matches no delivery by then is about a message that someone else sent.
LOOK_FOR = timedelta(hours=1)


def store(config: ChannelConfig, receipts: Iterable[messages.Receipt]) -> list[str]:
    now = timezone.now()
    rows = [
        Receipt(
            config=config,
            provider_id=_text(receipt.provider_id, 300),
            named_id=_our_id(receipt.delivery_id),
            fingerprint=sha256(repr((config.pk, receipt)).encode()).hexdigest(),
            status=receipt.status,
            address=_text(receipt.address, 320),
            detail=_text(receipt.detail, 1000),
            suppress=receipt.suppress,
            due_at=now,
        )
        for receipt in receipts
    ]
    with dialect.writing():
        Receipt.objects.bulk_create(rows, ignore_conflicts=True)
    return [row.fingerprint for row in rows]


def _text(value: object, most: int) -> str:
    return str(value)[:most].replace("\0", "").encode(errors="replace").decode()


def _our_id(given: object) -> UUID | None:
    try:
        return UUID(str(given))
    except ValueError:
        return None


def apply_due(fingerprints: list[str] | None = None) -> None:
    due = Receipt.objects.filter(due_at__lte=timezone.now())
    if fingerprints is not None:
        due = due.filter(fingerprint__in=fingerprints)
    while due.exists():
        with dialect.working() as now:
            receipts = list(
                due.order_by("due_at", "pk").select_for_update(skip_locked=True)[:BATCH]
            )
            _apply_batch(receipts, now)
        if len(receipts) < BATCH:
            return


def _apply_batch(receipts: list[Receipt], now: datetime) -> None:
    named = Q(pk__in=[receipt.named_id for receipt in receipts if receipt.named_id])
    known = Q(provider_id__in=[receipt.provider_id for receipt in receipts if receipt.provider_id])
    ids = [
        *Delivery.objects.filter(named).values_list("pk", flat=True),
        *Delivery.objects.filter(known).values_list("pk", flat=True),
    ]
    rows = Delivery.objects.filter(pk__in=ids).defer("content").order_by("pk").select_for_update()
    found: dict[object, list[Delivery]] = {}
    for row in rows:
        for name in (row.pk, row.provider_id):
            found.setdefault(name, []).append(row)
    before = rollups.tally(rows)
    for receipt in receipts:
        candidates = found.get(receipt.named_id or receipt.provider_id, [])
        delivery = next((row for row in candidates if _was_sent_by(row, receipt)), None)
        age = now - receipt.created_at
        if delivery and delivery.status != Status.SENDING:
            receipt.delivery, receipt.due_at = delivery, None
            _apply(receipt, delivery, now)
        elif age > LOOK_FOR:
            receipt.delete()
            continue
        else:
            receipt.due_at = now + max(age / 4, timedelta(seconds=0.2))
        receipt.save(update_fields=["delivery", "due_at"])
    rollups.add(rows, before)


def _was_sent_by(delivery: Delivery, receipt: Receipt) -> bool:
    """A config speaks only for what went through it, whatever ids its vendor names."""
    if delivery.lane_id.endswith(f":{receipt.config_id}"):
        return True
    config = receipt.config
    if config is None or config.tenant_id not in (delivery.tenant_id, None):
        return False
    return delivery.attempts.filter(config=config.key, shared=config.tenant_id is None).exists()


def _apply(receipt: Receipt, delivery: Delivery, now: datetime) -> None:
    channel = delivery.channel
    # An email's receipt may be about someone who was copied in.
    about = (
        receipt.address
        if channel == messages.Channel.EMAIL and receipt.address
        else delivery.address
    )
    if receipt.suppress:
        suppress(delivery.tenant_id, channel, about, receipt.suppress, receipt.detail)
    is_its_own = spelled(channel, about) == spelled(channel, delivery.address)
    # After a replay, or with another attempt accepted, an old attempt's receipt is only history.
    is_current = (
        not (receipt.provider_id and delivery.provider_id)
        or receipt.provider_id == delivery.provider_id
    )
    # A pending delivery is settled only if it waits to repeat a send that may have worked.
    is_current &= delivery.status != Status.PENDING or delivery.spent > 0
    if is_its_own and is_current and receipt.status in TRANSITIONS[delivery.status]:
        is_bad = receipt.status in (Status.BOUNCED, Status.FAILED)
        delivery.status, delivery.detail = receipt.status, receipt.detail
        delivery.reason = (receipt.suppress or "undelivered") if is_bad else ""
        delivery.ended_at = delivery.ended_at or now
        delivery.save(update_fields=["status", "reason", "detail", "ended_at"])
        status_events.announce_stored([delivery.pk])
