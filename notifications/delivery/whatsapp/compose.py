"""Fills in a step's WhatsApp template, if a config has approval to send it."""

from collections.abc import Mapping
from typing import Any

from channels_app.configs import Config
from channels_app.messages import WhatsAppContent
from channels_app.models.whatsapp import Category
from channels_app.whatsapp.approvals import account_key, initial_status
from channels_app.whatsapp.catalogue import CachedApproval, CachedTemplate, get_catalogue
from channels_app.whatsapp.manager import UNDECIDED, ApprovalStatus
from notifications.content.catalogue import VersionContent
from notifications.delivery.whatsapp import parameters, waiting
from notifications.delivery.worker.jobs import Job, JobBatch
from notifications.delivery.worker.results import Decision, put_back
from notifications.states import Status


def compose(
    job: Job, variables: Mapping[str, Any], configs: list[Config], job_batch: JobBatch
) -> dict[str, Any] | Decision:
    """Return the message's content, or a decision to hold, move or end the delivery.

    `configs` are those that may send it. There are none if test mode captures it.
    """
    key, batch = job.step.whatsapp_template, job.lane_batch
    if not (entry := get_catalogue(job.row.tenant_id, batch.lane.version).get(key)):
        detail = f"There is no WhatsApp template called {key}."
        return Decision(Status.FAILED, "no_template", detail)
    translations = VersionContent(entry.default_locale, entry.content)
    language, _ = translations.for_channel(variables["locale"], "")
    approval = _approval(entry, key, language, batch.config if configs else None)
    is_marketing = (approval.category or entry.category) == Category.MARKETING
    if is_marketing and job_batch.suppression_reason(job, job.row.address, marketing=True):
        detail = f"They have stopped marketing messages, and {key} is a marketing template."
        return Decision(Status.SKIPPED, "suppressed", detail)
    # Render first, so that a missing parameter is reported now and not after a day's wait.
    sources = job.step.parameters or job.event.message.get("parameters", {})
    values = parameters.render_values(approval.wording, sources, variables)
    if approval.status == ApprovalStatus.APPROVED:
        filled = parameters.build_content(
            approval.name, language, approval.provider_id, approval.wording, values
        )
        return {"text": parameters.body_text(filled), "whatsapp": filled}
    ranks = {other: _rank(_approval(entry, key, language, other)) for other in configs}
    best = max(configs, key=ranks.__getitem__)
    if ranks[best] > _rank(approval):
        return put_back(job.row, best, pinned=True)
    state = "not yet submitted" if approval.status == ApprovalStatus.NEW else approval.status
    why = f"The WhatsApp template {key} ({language}) is {state}. {approval.reason}".strip()
    if approval.status in UNDECIDED:
        return waiting.wait_for_approval(job.row, why, job_batch.now)
    return Decision(Status.FAILED, f"template_{approval.status}", why)


def stored_parts(content: WhatsAppContent) -> dict[str, Any]:
    parts = ("name", "language", "body", "header", "buttons")
    return {part: value for part in parts if (value := getattr(content, part))}


def _approval(
    entry: CachedTemplate, key: str, language: str, config: Config | None
) -> CachedApproval:
    wording = entry.content[language]
    if config is None or config.is_capture:
        return CachedApproval("", ApprovalStatus.APPROVED, "", key, "", wording)
    provider = config.account.provider
    found = entry.approvals.get((config.id, language))
    if found and found.account == account_key(provider, config.account.settings):
        return found
    return CachedApproval("", *initial_status(provider), key, "", wording)


def _rank(approval: CachedApproval) -> int:
    """Approved is best, then still in review, then rejected."""
    return 2 if approval.status == ApprovalStatus.APPROVED else int(approval.status in UNDECIDED)
