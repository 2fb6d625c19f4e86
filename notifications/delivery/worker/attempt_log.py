"""Logs a line for each attempt. The provider's reply is never logged, only stored."""

import logging
from collections.abc import Sequence
from functools import partial

from django.db import transaction

from notifications.delivery.worker.results import Result
from notifications.states import Status

logger = logging.getLogger("notifications.attempts")


def log(results: Sequence[Result]) -> None:
    if not logger.isEnabledFor(logging.DEBUG):
        results = [result for result in results if result.decision.reason and _has_failed(result)]
    if results:
        transaction.on_commit(partial(_write, results))


def _has_failed(result: Result) -> bool:
    return result.decision.status == Status.FAILED or result.error is not None


def _write(results: Sequence[Result]) -> None:
    for result in results:
        row, outcome = result.row, result.outcome
        fields = {
            "tenant_id": row.tenant_id,
            "event_id": row.event_id,
            "delivery_id": row.id,
            "channel": row.channel,
            "config": result.config.key if result.config else row.config,
            "status": str(result.decision.status),
            "code": result.decision.reason,
        }
        if outcome:
            fields |= {
                "attempt": row.attempt_count + 1,
                "outcome": outcome.error.code if outcome.error else "sent",
                "seconds": round(outcome.seconds, 4),
            }
        if _has_failed(result):
            logger.warning("Attempt failed" if outcome else "Delivery failed", extra=fields)
        elif result.decision.status != Status.PENDING:
            logger.debug("Delivery ended", extra=fields)
