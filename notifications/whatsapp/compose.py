"""From a step's `whatsapp_template` to the filled template that a provider sends."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from channels_app.configs import Config
from channels_app.messages import WhatsAppContent
from channels_app.whatsapp.approvals import account_of, first_status
from channels_app.whatsapp.catalogue import Approval, Entry, catalogue_of
from channels_app.whatsapp.manager import UNDECIDED
from channels_app.whatsapp.manager import Status as Verdict
from notifications.content.catalogue import Version
from notifications.delivery.results import Result
from notifications.states import Status
from notifications.whatsapp import parameters, waiting


def compose(
    result: Result,
    key: str,
    sources: Mapping[str, Any],
    context: Mapping[str, Any],
    configs: list[Config],
    now: datetime,
) -> dict[str, Any] | None:
    """The message's content; or None, and then `result` holds, moves or fails the delivery.

    `configs` are those that may carry it, and none if it is to be captured.
    """
    if not (entry := catalogue_of(result.row.tenant_id, result.version).get(key)):
        result.end(Status.FAILED, "no_template", f"There is no WhatsApp template called {key}.")
        return None
    language, _ = Version(entry.default_locale, entry.content).for_channel(context["locale"], "")
    config = result.turn.config if configs and result.turn else None
    approval = _approval(entry, key, language, config)
    # First, so that a missing parameter is reported now and not after a day's wait.
    values = parameters.values_for(approval.wording, sources, context)
    if approval.status == Verdict.APPROVED:
        filled = parameters.filled(
            approval.name, language, approval.provider_id, approval.wording, values
        )
        return {"text": parameters.as_text(filled), "whatsapp": filled}
    promise = {other: _promise(_approval(entry, key, language, other)) for other in configs}
    best = max(configs, key=promise.__getitem__)
    if promise[best] > _promise(approval):
        result.row.pinned = True
        result.put_back(best)
        return None
    state = "not yet submitted" if approval.status == Verdict.NEW else approval.status
    why = f"The WhatsApp template {key} ({language}) is {state}. {approval.reason}".strip()
    if approval.status in UNDECIDED:
        waiting.hold(result, why, now)
    else:
        result.end(Status.FAILED, f"template_{approval.status}", why)
    return None


def shown(content: WhatsAppContent) -> dict[str, Any]:
    """What the delivery keeps of it."""
    parts = ("name", "language", "body", "header", "buttons")
    return {part: value for part in parts if (value := getattr(content, part))}


def _approval(entry: Entry, key: str, language: str, config: Config | None) -> Approval:
    wording = entry.content[language]
    if config is None or config.captures:
        return Approval("", Verdict.APPROVED, "", key, "", wording)
    provider = config.account.provider
    found = entry.approvals.get((config.id, language))
    if found and found.account == account_of(provider, config.account.settings):
        return found
    return Approval("", *first_status(provider), key, "", wording)


def _promise(approval: Approval) -> int:
    return 2 if approval.status == Verdict.APPROVED else int(approval.status in UNDECIDED)
