"""Writes a batch of results in one transaction: deliveries, attempts, then lanes."""

import logging
import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from channels_app.errors import BadRecipient
from channels_app.models import ChannelConfig
from channels_app.providers.capture import Capture
from notifications.centre import arrivals, indexing
from notifications.console import rollups
from notifications.delivery import attempt_log, caps, health, status_events
from notifications.delivery.claim import give_back
from notifications.delivery.queueing import enqueue
from notifications.delivery.results import Result
from notifications.models import Attempt, Delivery, Lane
from notifications.models.lanes import Trouble, lane_key
from notifications.recipients.suppressions import suppress
from notifications.sql import deliveries, dialect, lanes
from notifications.states import Status
from tenants import jsontext

logger = logging.getLogger(__name__)
LONGEST_DETAIL = 1000
WORD = re.compile(r"[^\W_]{3,}")


def record(results: Sequence[Result], now: datetime) -> None:
    """Call in a transaction. A result whose lease was taken over is dropped."""
    held = deliveries.lock_claimed(result.row for result in results)
    # After a freeze this process may hold a row twice: under the claim it lost, and a new one.
    ours = {(row.id, row.claim) for row in held.values()}
    results = [result for result in results if (result.row.id, result.row.claim) in ours]
    for result in results:
        result.detail = _fit_to_keep(result)
        if result.status == Status.PENDING and held[result.row.id].cancelling:
            result.end(Status.CANCELLED, "cancelled", result.detail)
    settled = [_settled(result, now) for result in results]
    for kind in (deliveries.Settled, deliveries.Rendered):
        rows = [row for row in settled if type(row) is kind]
        dialect.update(Delivery, rows, "claim = NULL, lease_until = NULL")
    dialect.insert(Attempt, [_attempt(result, now) for result in results if result.outcome])
    rollups.add(settled)
    _suppress(results)
    arrivals.receive(results, now)
    indexing.note(results)
    status_events.announce(
        (result.version, result.row, row)
        for result, row in zip(results, settled, strict=True)
        if not result.quiet
    )
    enqueue(
        ((row.lane_id, None if row.ended_at else row.due_at) for row in settled),
        left=(result.row.lane_id for result in results if result.row.holds_slot),
    )
    give_back([result.turn for result in results if result.turn and not result.outcome])
    caps.give_back(results)
    attempt_log.log(results)
    _judge_lanes([result for result in results if health.matters(result)], now)


def _fit_to_keep(result: Result) -> str:
    detail = result.detail
    if detail and result.config and result.config.shared:
        for value in result.config.account.settings.values():
            if isinstance(value, str) and len(value) > 3:
                detail = detail.replace(value, "[shared]")
    return _masked(detail, result)[:LONGEST_DETAIL].replace("\0", "")


def _masked(text: str, result: Result) -> str:
    """A provider's reply may quote any part of a sensitive message."""
    if not (text and result.sensitive):
        return text
    hidden = set(WORD.findall(result.sensitive))
    return WORD.sub(lambda word: "***" if word[0] in hidden else word[0], text)


def _settled(result: Result, now: datetime) -> deliveries.Settled:
    row, target = result.row, result.move_to
    due_at = result.until or row.due_at
    if result.wait is not None:
        due_at = now + timedelta(seconds=result.wait)
    config = target or result.config
    values = (
        row.id,
        str(result.status),
        result.reason,
        result.detail,
        row.address,
        lane_key(row.tenant_id, row.channel, target.id) if target else row.lane_id,
        config.key if config else row.config,
        row.pinned,
        min(due_at, row.expires_at or due_at),
        row.attempt_count + (result.outcome is not None),
        row.spent + result.spends,
        None if result.status == Status.PENDING else now,
    )
    receipt = result.outcome.receipt if result.outcome else None
    if not (result.content or receipt):
        return deliveries.Settled(*values)
    content = jsontext.dumps(result.content) if result.content else None
    provider_id = str(receipt.provider_id)[:300].replace("\0", "") if receipt else ""
    return deliveries.Rendered(*values, content, provider_id or None)


def _attempt(result: Result, now: datetime) -> deliveries.AttemptRow:
    row, outcome, config = result.row, result.outcome, result.config
    assert outcome
    exchange, bodies = outcome.exchange, not result.sensitive
    provider = result.account.provider if result.account else ""
    if provider == Capture.name:
        logger.info("Captured delivery %s: %s to %s", row.id, row.channel, row.address)
    return deliveries.AttemptRow(
        tenant_id=row.tenant_id,
        delivery_id=row.id,
        number=row.attempt_count + 1,
        config=config.key if config else row.config,
        provider=provider,
        shared=bool(config and config.shared),
        outcome=outcome.error.code if outcome.error else "sent",
        detail=result.detail,
        request=exchange.request_text(bodies),
        reply=_masked(exchange.reply_text(bodies), result),
        started_at=now - timedelta(seconds=outcome.seconds),
        seconds=outcome.seconds,
    )


def _suppress(results: Sequence[Result]) -> None:
    refused = [
        (
            result.row.tenant_id,
            result.row.channel,
            result.row.address,
            error.suppress,
            result.detail,
        )
        for result in results
        if isinstance(error := result.error, BadRecipient)
    ]
    for entry in sorted(refused):
        suppress(*entry)


def _judge_lanes(results: Sequence[Result], now: datetime) -> None:
    by_lane: dict[str, list[Result]] = {}
    for result in results:
        by_lane.setdefault(result.row.lane_id, []).append(result)
    states = lanes.states(by_lane) if by_lane else {}
    for key, lane in sorted(states.items()):
        was = lane.trouble
        health.judge(lane, by_lane[key], now)
        config = next((result.config for result in by_lane[key] if result.config), None)
        if config and (lane.trouble == Trouble.BAD_CONFIG or (was and not lane.trouble)):
            # A config that was mended meanwhile has another revision, and is left alone.
            row = ChannelConfig.objects.filter(pk=config.id, revision=config.account.revision)
            row.update(problem=lane.detail, problem_at=now if lane.trouble else None)
    dialect.update(Lane, list(states.values()))
