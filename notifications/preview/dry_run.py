"""Runs the worker's checks and rendering on planned deliveries, without saving anything."""

from typing import Any

from channels_app.configs import configs_of
from notifications.delivery.worker.claim import LaneBatch
from notifications.delivery.worker.jobs import JobBatch
from notifications.delivery.worker.prepare import prepare
from notifications.delivery.worker.results import Result
from notifications.recipients.people import RecipientDirectory
from notifications.routing.plan import Plan
from notifications.rules.steps import parse_step
from notifications.sql.deliveries import ClaimedDelivery, NewDelivery
from notifications.sql.lanes import DueLane
from notifications.states import Status

FIELDS = ("recipient", "channel", "address", "config", "due_at", "status", "reason", "detail")


def dry_run(
    plan: Plan, rows: list[NewDelivery], directory: RecipientDirectory
) -> list[dict[str, Any]]:
    """Describe what would happen to each row. After a slow render, no more rows are rendered."""
    entries, was_slow = [], False
    for row in rows:
        entry = {name: getattr(row, name) for name in FIELDS}
        entry |= {"rule": parse_step(row.step).rule, "content": None}
        if row.status == Status.PENDING and not was_slow:
            result = _prepare_row(plan, row, directory)
            decision, was_slow = result.decision, bool(result.lane_pause_seconds)
            status = Status.PENDING if decision.status == Status.DELIVERED else decision.status
            entry |= {"status": str(status), "content": result.content}
            if decision.reason:
                detail = "" if result.sensitive_text else decision.detail
                entry |= {"reason": decision.reason, "detail": detail}
            elif result.target and not result.config:
                entry |= {"reason": "test_mode", "detail": "It would be captured."}
            entry["config"] = result.config.key if result.config else row.config
        entries.append(entry)
    return entries


def _prepare_row(plan: Plan, row: NewDelivery, directory: RecipientDirectory) -> Result:
    """Prepare the row in an idle lane, and follow it if it moves to another config."""
    configs = configs_of(row.tenant_id, plan.version)
    fields: dict[str, Any] = {
        name: getattr(row, name, 0) for name in ClaimedDelivery.__struct_fields__
    }
    named = configs.for_message(row.channel, "", "", row.config) if row.config else []
    config = next(iter(named), None)
    lane = DueLane(key=row.lane_id, version=plan.version, tenant_id=row.tenant_id)
    now, events = max(plan.now, row.due_at), {row.event_id: plan.event}
    for _ in range(len(configs.by_id) + 1):
        batch = LaneBatch(lane, configs, config, rows=[ClaimedDelivery(**fields)])
        ((result, _message),) = prepare(JobBatch([batch], now, events, directory, dry_run=True))
        if not (config := result.decision.move_to):
            break
    return result
