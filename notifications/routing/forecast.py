"""What a worker would make of planned deliveries: it is asked, and its answer is not kept."""

from typing import Any

from channels_app.configs import Config, configs_of
from notifications.delivery.claim import Turn
from notifications.delivery.jobs import Batch
from notifications.delivery.prepare import prepared
from notifications.delivery.results import Result
from notifications.models.lanes import LONG_AGO
from notifications.recipients.people import Directory
from notifications.routing.plan import Plan
from notifications.sql.deliveries import Claimed, NewDelivery
from notifications.sql.lanes import DueLane
from notifications.states import Status
from tenants import jsontext

FIELDS = ("recipient", "channel", "address", "config", "due_at", "status", "reason", "detail")


def forecast(plan: Plan, rows: list[NewDelivery], directory: Directory) -> list[dict[str, Any]]:
    shown, slow = [], False
    for row in rows:
        entry = {name: getattr(row, name) for name in FIELDS}
        entry |= {"rule": jsontext.loads(row.step).get("rule", ""), "content": None}
        if row.status == Status.PENDING and not slow:
            result = _rehearse(plan, row, directory)
            slow = bool(result.yields)
            entry |= {"status": str(result.status), "content": result.content}
            if result.reason:
                entry |= {
                    "reason": result.reason,
                    "detail": "" if result.sensitive else result.detail,
                }
            elif result.account and not result.config:
                entry |= {"reason": "test_mode", "detail": "It would be captured."}
            if result.status == Status.DELIVERED:
                entry["status"] = Status.PENDING.value
            entry["config"] = result.config.key if result.config else row.config
        shown.append(entry)
    return shown


def _rehearse(plan: Plan, row: NewDelivery, directory: Directory) -> Result:
    configs = configs_of(row.tenant_id, plan.version)
    fields: dict[str, Any] = {name: getattr(row, name, 0) for name in Claimed.__struct_fields__}
    config: Config | None = next(iter(configs.for_message(row.channel, "", "", row.config)), None)
    if not row.config:
        config = None
    for _ in range(len(configs.by_id) + 1):
        turn = Turn(_idle_lane(row, plan.version), configs, config)
        turn.rows = [Claimed(**fields)]
        occasions = {row.event_id: plan.occasion}
        batch = Batch([turn], max(plan.now, row.due_at), occasions, directory, rehearsal=True)
        ((result, _message),) = prepared(batch)
        if not (config := result.move_to):
            break
    return result


def _idle_lane(row: NewDelivery, version: int) -> DueLane:
    return DueLane(
        key=row.lane_id,
        in_flight=0,
        turn_at=LONG_AGO,
        failures=0,
        trouble="",
        detail="",
        held_until=LONG_AGO,
        limited_until=LONG_AGO,
        version=version,
        diverts=False,
        troubled_at=LONG_AGO,
        tenant_id=row.tenant_id,
        config_id=None,
        tenant_version=version,
    )
