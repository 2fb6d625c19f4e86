"""Records a batch of results in one transaction: deliveries, attempts, then lanes."""

import logging
import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError
from msgspec.structs import replace

from channels_app.errors import BadRecipient
from channels_app.providers.capture import Capture
from channels_app.providers.webhook import Webhook
from notifications.delivery.endings import StatusChange, report_changes
from notifications.delivery.lanes import daily_caps
from notifications.delivery.lanes.config_limits import refund_rate_limits
from notifications.delivery.lanes.failures import blame_configs, charge_lanes, update_breakers
from notifications.delivery.whatsapp.waiting import poll_after_pauses
from notifications.delivery.worker import attempt_log
from notifications.delivery.worker.results import Result
from notifications.inbox import arrivals
from notifications.models import Attempt, Delivery
from notifications.models.lanes import lane_key
from notifications.queue.enqueue import enqueue
from notifications.recipients.suppressions import suppress
from notifications.search import indexing
from notifications.sql import deliveries, dialect
from notifications.states import Status
from tenants import jsontext

logger = logging.getLogger(__name__)
MAX_DETAIL_LENGTH = 1000
WORD = re.compile(r"[^\W_]{3,}")


def record(results: Sequence[Result]) -> int:
    """Returns how many could not be recorded. Each of those is sent again when its lease ends."""
    try:
        with dialect.queue_transaction() as now:
            write_results(results, now)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        if half := len(results) // 2:
            return record(results[:half]) + record(results[half:])
        logger.exception("Recording failed", extra={"delivery_id": results[0].row.id})
        return 1
    return 0


def write_results(results: Sequence[Result], now: datetime) -> None:
    """Call in a transaction. A result whose lease was taken over is dropped."""
    states = deliveries.lock_claimed(result.row for result in results)
    # After a freeze this process may hold a row twice: under the claim it lost, and a new one.
    results = [r for r in results if (state := states.get(r.row.id)) and state.claim == r.row.claim]
    results = [_finalize(result, states[result.row.id]) for result in blame_configs(results)]
    by_lane = charge_lanes(results)
    updates = [_delivery_update(result, now) for result in results]
    for kind in (deliveries.DeliveryUpdate, deliveries.DeliveryUpdateWithContent):
        rows = [row for row in updates if type(row) is kind]
        dialect.update(Delivery, rows, "claim = NULL, lease_until = NULL")
    attempts = [_attempt_row(r, now) for r in results if r.outcome and not r.accepted_at]
    dialect.insert(Attempt, attempts)
    report_changes(
        [
            StatusChange(r.row, update, None if r.is_status_webhook else r.tenant_version)
            for r, update in zip(results, updates, strict=True)
        ]
    )
    _suppress_bad_addresses(results)
    poll_after_pauses(results, now)
    arrivals.add_to_inboxes((r.row for r in results if r.decision.status == Status.DELIVERED), now)
    changed = (r.row for r in results if r.content or r.decision.status != Status.PENDING)
    indexing.queue_changed((row.tenant_id, row.notification_id) for row in changed)
    due = [(row.lane_id, None if row.ended_at else row.due_at) for row in updates]
    enqueue(
        # This also creates and locks the lanes whose breakers are updated below.
        [*due, *((key, None) for key in by_lane)],
        freed_slots=(result.row.lane_id for result in results if result.row.holds_slot),
    )
    refund_rate_limits([r.lane_batch for r in results if r.lane_batch and not r.outcome])
    daily_caps.refund_unsent(results)
    attempt_log.log(results)
    update_breakers(by_lane, now)


def _finalize(result: Result, state: deliveries.ClaimState) -> Result:
    """Make the detail safe to store, and apply a cancel that came while the row was claimed."""
    decision = result.decision
    if detail := decision.detail:
        if result.config and result.config.shared:
            for value in result.config.account.settings.values():
                if isinstance(value, str) and len(value) > 3:
                    detail = detail.replace(value, "[shared]")
        detail = _redact(detail, result)[:MAX_DETAIL_LENGTH].replace("\0", "")
        decision = replace(decision, detail=detail)
    if state.cancelling and decision.status == Status.PENDING:
        detail = (state.detail + decision.detail).strip()
        decision = replace(decision, status=Status.CANCELLED, reason=state.reason, detail=detail)
    return result if decision is result.decision else replace(result, decision=decision)


def _redact(text: str, result: Result) -> str:
    """Mask the words of a sensitive message, any of which a provider's reply may quote."""
    if not (text and result.sensitive_text):
        return text
    secret_words = set(WORD.findall(result.sensitive_text))
    return WORD.sub(lambda word: "***" if word[0] in secret_words else word[0], text)


def _delivery_update(result: Result, now: datetime) -> deliveries.DeliveryUpdate:
    row, decision, move_to = result.row, result.decision, result.decision.move_to
    due_at = decision.until or row.due_at
    if decision.wait is not None:
        due_at = now + timedelta(seconds=decision.wait)
    config = move_to or result.config
    values = (
        row.id,
        str(decision.status),
        decision.reason,
        decision.detail,
        row.address,
        lane_key(row.tenant_id, row.channel, move_to.id, decision.route)
        if move_to
        else row.lane_id,
        config.key if config else row.config,
        row.pinned if decision.pinned is None else decision.pinned,
        min(due_at, row.expires_at or due_at),
        row.attempt_count + (result.outcome is not None),
        row.spent + decision.spends_attempt,
        None if decision.status == Status.PENDING else now,
    )
    receipt = result.outcome.receipt if result.outcome else None
    if not (result.content or receipt):
        return deliveries.DeliveryUpdate(*values)
    content = jsontext.dumps(result.content) if result.content else None
    provider_id = str(receipt.provider_id)[:300].replace("\0", "") if receipt else ""
    return deliveries.DeliveryUpdateWithContent(*values, content, provider_id or None)


def _attempt_row(result: Result, now: datetime) -> deliveries.AttemptRow:
    row, outcome, config = result.row, result.outcome, result.config
    assert outcome
    exchange, with_bodies = outcome.exchange, not result.sensitive_text
    provider = result.target.account.provider if result.target else ""
    if provider == Capture.name:
        logger.info("Captured delivery %s: %s to %s", row.id, row.channel, row.address)
    # A webhook's body is its event, which is already stored. See `explain.request_of`.
    with_request_body = with_bodies and provider != Webhook.name
    return deliveries.AttemptRow(
        tenant_id=row.tenant_id,
        delivery_id=row.id,
        number=row.attempt_count + 1,
        config=config.key if config else row.config,
        provider=provider,
        shared=bool(config and config.shared),
        outcome=outcome.error.code if outcome.error else "sent",
        detail=result.decision.detail,
        request=exchange.request_text(with_request_body),
        reply=_redact(exchange.reply_text(with_bodies), result),
        started_at=now - timedelta(seconds=outcome.seconds),
        seconds=outcome.seconds,
    )


def _suppress_bad_addresses(results: Sequence[Result]) -> None:
    entries = [
        (r.row.tenant_id, r.row.channel, r.row.address, error.suppress, r.decision.detail)
        for r in results
        if isinstance(error := r.error, BadRecipient)
    ]
    for entry in sorted(entries):
        suppress(*entry)
