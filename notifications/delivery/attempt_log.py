"""A log line for each attempt. A provider's own words stay in the attempt's record."""

import logging
from collections.abc import Sequence
from functools import partial

from django.db import transaction

from notifications.delivery.results import Result
from notifications.states import Status

logger = logging.getLogger("notifications.attempts")


def log(results: Sequence[Result]) -> None:
    if not logger.isEnabledFor(logging.DEBUG):
        results = [result for result in results if result.reason and _failed(result)]
    if results:
        transaction.on_commit(partial(_write, results))


def _failed(result: Result) -> bool:
    return result.status == Status.FAILED or result.error is not None


def _write(results: Sequence[Result]) -> None:
    for result in results:
        row, outcome = result.row, result.outcome
        fields = {
            "tenant_id": row.tenant_id,
            "event_id": row.event_id,
            "delivery_id": row.id,
            "channel": row.channel,
            "config": result.config.key if result.config else row.config,
            "status": str(result.status),
            "code": result.reason,
        }
        if outcome:
            fields |= {
                "attempt": row.attempt_count + 1,
                "outcome": outcome.error.code if outcome.error else "sent",
                "seconds": round(outcome.seconds, 4),
            }
        if _failed(result):
            logger.warning("Attempt failed" if outcome else "Delivery failed", extra=fields)
        elif result.status != Status.PENDING:
            logger.debug("Delivery ended", extra=fields)
