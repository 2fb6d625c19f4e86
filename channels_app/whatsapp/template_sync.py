"""Submits a config's new templates to its provider, and fetches the status of the others."""

import json
import re
import time
from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import Any, TypeVar

from channels_app.errors import BadConfig, BadContent, SendError, Throttled
from channels_app.models import WhatsAppApproval
from channels_app.transport.sender import Account, get_sender
from channels_app.whatsapp.approvals import Changes, listing_changes, manager_class, status_changes
from channels_app.whatsapp.manager import (
    UNDECIDED,
    ApprovalStatus,
    Draft,
    ListedTemplate,
    TemplateManager,
)
from channels_app.whatsapp.wording import is_same_message

T = TypeVar("T")

# No call starts after this time. The remaining work waits for the next sync.
MAX_SYNC_SECONDS = 60
GENERATED_NAME_PATTERN = re.compile(r".+_t[0-9a-f]{10}")
# Up to this number, one call for each template is cheaper than listing the whole account.
MAX_SINGLE_CHECKS = 10
_DELETED = {
    "status": ApprovalStatus.UNAVAILABLE,
    "reason": "The provider no longer has this template.",
}


class TemplateSync:
    """One sync with a provider. It collects changes for the caller to save, and runs no query.

    Load `approvals` with their templates. With `check_all`, decided ones are checked too.
    """

    def __init__(
        self, account: Account, is_shared: bool, approvals: list[WhatsAppApproval], check_all: bool
    ) -> None:
        self.account, self.approvals = account, approvals
        self.is_shared, self.check_all = is_shared, check_all
        self._manager = manager_class(account.provider) or TemplateManager
        self.updates: dict[WhatsAppApproval, Changes] = {}
        self.has_listed = False
        self._deadline = time.monotonic() + MAX_SYNC_SECONDS

    def run(self) -> None:
        undecided = [each for each in self.approvals if each.status in UNDECIDED]
        has_new = any(each.status == ApprovalStatus.NEW for each in undecided)
        try:
            needs_list = self.check_all or has_new or len(undecided) > MAX_SINGLE_CHECKS
            if needs_list or not self._check_each(undecided):
                self._sync_with_listing()
        except TimeoutError:
            pass
        except SendError as error:
            # Tenants must not see the errors of a shared config.
            reason = "The provider could not be asked." if self.is_shared else str(error)
            for approval in undecided:
                self.updates.setdefault(approval, {"reason": reason})

    def _call(self, work: Callable[[Any], Awaitable[T]]) -> T:
        if time.monotonic() > self._deadline:
            raise TimeoutError
        return get_sender().call(self.account, work)

    def _fetch_changes(self, approval: WhatsAppApproval) -> Changes | None:
        """Fetch one status. None on a permanent error: a deleted template, or a broken config."""
        try:
            state = self._call(lambda provider: provider.status(approval.provider_id))
        except (BadConfig, BadContent):
            return None
        return status_changes(state)

    def _check_each(self, approvals: list[WhatsAppApproval]) -> bool:
        """Fetch each status with its own call. False if one call fails permanently."""
        for approval in approvals:
            if not (changes := self._fetch_changes(approval)):
                return False
            self.updates[approval] = changes
        return True

    def _sync_with_listing(self) -> None:
        # Listing first means that a submission whose reply was lost is found, not repeated.
        listing: list[ListedTemplate] = self._call(lambda provider: provider.templates())
        self.has_listed = True
        by_id = {item.state.provider_id: item for item in listing}
        by_name = {(item.state.name, item.state.language): item for item in listing}
        for approval in self.approvals:
            if approval.status == ApprovalStatus.NEW:
                continue
            if listed := by_id.get(approval.provider_id):
                self.updates[approval] = listing_changes(listed)
            elif approval.provider_id and approval.status != ApprovalStatus.UNAVAILABLE:
                # A listing may be out of date, or skip an item between pages, so ask directly.
                self.updates[approval] = self._fetch_changes(approval) or _DELETED
        for approval in self.approvals:
            if approval.status == ApprovalStatus.NEW:
                self.updates[approval] = self._submit_or_reuse(approval, by_name)

    def _submit_or_reuse(
        self, approval: WhatsAppApproval, by_name: dict[tuple[str, str], ListedTemplate]
    ) -> Changes:
        template, language = approval.template, approval.language
        name = template.key
        listed = by_name.get((name, language))
        # Tenants who share an account must not use or block each other's template names.
        shares_account = self.is_shared and template.tenant_id
        if shares_account or (listed and not _is_reusable(listed, approval)):
            name = _generate_name(approval)
            listed = by_name.get((name, language))
        if listed and listed.state.status != ApprovalStatus.NEW:
            return listing_changes(listed)
        unsubmitted_id = listed.state.provider_id if listed else ""
        draft = Draft(name, language, template.category, approval.wording, unsubmitted_id)
        try:
            state = self._call(lambda provider: provider.submit(draft))
            wording = self._manager.as_submitted(approval.wording)
            return status_changes(state) | {"name": name, "wording": wording}
        except BadContent as error:
            return {"status": ApprovalStatus.REJECTED, "reason": str(error)}
        except Throttled:
            raise
        except SendError as error:
            # One template's error, such as an unreachable example URL, must not stop the others.
            return {"reason": "The submission failed." if self.is_shared else str(error)}


def _is_reusable(listed: ListedTemplate, approval: WhatsAppApproval) -> bool:
    is_usable = listed.state.status in (*UNDECIDED, ApprovalStatus.APPROVED)
    wording = listed.wording
    return is_usable and wording is not None and is_same_message(wording, approval.wording)


def _generate_name(approval: WhatsAppApproval) -> str:
    """A name unique to this wording, for when the key cannot be the name at the provider."""
    template = approval.template
    identity = json.dumps([template.tenant_id, template.category, approval.wording], sort_keys=True)
    return f"{template.key}_t{sha256(identity.encode()).hexdigest()[:10]}"
