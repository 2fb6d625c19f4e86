"""What a worker would make of a planned delivery: its words, or why it would not go."""

from types import SimpleNamespace
from typing import Any, cast

from channels_app import sms
from channels_app.configs import Config, configs_of
from channels_app.messages import DESTINATION_CHANNELS, Channel
from notifications.content.liquid import LiquidError
from notifications.content.render import content_of
from notifications.delivery.prepare import _is_captured
from notifications.delivery.results import Result
from notifications.recipients.people import Directory
from notifications.recipients.suppressions import Suppressed
from notifications.routing.plan import Plan
from notifications.sql.deliveries import NewDelivery
from notifications.states import Status
from notifications.whatsapp import compose
from tenants import jsontext

FIELDS = ("recipient", "channel", "address", "config", "due_at", "status", "reason", "detail")


def _ending(status: str, reason: str, detail: str) -> dict[str, Any]:
    return {"status": str(status), "reason": reason, "detail": detail}


class Forecast:
    def __init__(self, plan: Plan, directory: Directory) -> None:
        self.plan, self.directory = plan, directory
        self.occasion, self.event = plan.occasion, plan.occasion.row
        self.configs = configs_of(self.event.tenant_id, plan.version)

    def of(self, row: NewDelivery) -> dict[str, Any]:
        step = jsontext.loads(row.step)
        shown = {name: getattr(row, name) for name in FIELDS}
        shown |= {"rule": step.get("rule", ""), "content": None}
        if row.status != Status.PENDING:
            return shown
        try:
            outcome = self._outcome(row, step)
        except LiquidError as error:
            detail = "" if self.event.sensitive else str(error)
            outcome = _ending(Status.FAILED, error.code, detail)
        return shown | outcome | ({"content": None} if self.event.sensitive else {})

    def _outcome(self, row: NewDelivery, step: dict[str, Any]) -> dict[str, Any]:
        recipient = None
        if row.channel not in DESTINATION_CHANNELS:
            person = self.directory.person(row.tenant_id, row.recipient, jsontext.loads(row.person))
            if refusal := person.refusal(row.channel, row.address):
                return _ending(Status.SKIPPED, *refusal)
            recipient = person.fields
        if stopped := self._stopped(row, step):
            return stopped
        captured = _is_captured(self.occasion.profile, row.address)
        if not (row.config or captured or row.channel == Channel.IN_APP):
            detail = f"There is no active {row.channel} config for this message."
            return _ending(Status.FAILED, "no_channel_config", detail)
        if step.get("whatsapp_template"):
            scope = (self.event.source, step.get("app", ""), step.get("config", ""))
            configs = [] if captured else self.configs.for_message(row.channel, *scope)
            return self._whatsapp(row, step, recipient, configs)
        content: dict[str, Any] = content_of(step, self.occasion, self.occasion.context(recipient))
        if row.channel == Channel.SMS:
            content["encoding"], content["segments"] = sms.measure(content["text"])
        if captured and row.channel != Channel.IN_APP:
            return {"content": content, "reason": "test_mode", "detail": "It would be captured."}
        return {"content": content}

    def _stopped(self, row: NewDelivery, step: dict[str, Any]) -> dict[str, Any] | None:
        if row.expires_at and row.expires_at <= self.plan.now:
            return _ending(Status.FAILED, "expired", "Its ttl has passed.")
        if self.event.erased:
            return _ending(Status.FAILED, "erased", "The event's data has been erased.")
        if self.event.sensitive and row.channel == Channel.IN_APP:
            return _ending(Status.SKIPPED, "sensitive", "An inbox would keep it.")
        suppressed = Suppressed(row.channel, [(row.tenant_id, row.address)])
        if why := suppressed.reason(row.tenant_id, row.address, required="required" in step):
            return _ending(Status.SKIPPED, "suppressed", f"The address is suppressed ({why}).")
        return None

    def _whatsapp(
        self,
        row: NewDelivery,
        step: dict[str, Any],
        recipient: dict[str, Any] | None,
        configs: list[Config],
    ) -> dict[str, Any]:
        sources = step.get("parameters") or self.occasion.message.get("parameters", {})
        key, context = step["whatsapp_template"], self.occasion.context(recipient)
        config = next(iter(configs), None)
        while True:
            # Composing reads only the config of a turn, and what both kinds of row have.
            result = Result(
                cast(Any, row), self.plan.version, cast(Any, SimpleNamespace(config=config))
            )
            content = compose.compose(result, key, sources, context, configs, self.plan.now)
            if not result.move_to:
                break
            config = result.move_to
        if content is None:
            return _ending(result.status, result.reason, result.detail)
        content["whatsapp"] = compose.shown(content["whatsapp"])
        return {"content": content, "config": config.key if config else row.config}
