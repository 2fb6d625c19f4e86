"""One visit to a config's provider: submit what is new, and ask about the rest. No database."""

import json
import re
import time
from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import Any, TypeVar

from channels_app.errors import BadConfig, BadContent, SendError, Throttled
from channels_app.models import WhatsAppApproval
from channels_app.sender import Account, sender
from channels_app.whatsapp.approvals import Changes, adopted, judged
from channels_app.whatsapp.manager import UNDECIDED, Draft, Listed, Status
from channels_app.whatsapp.wording import reads_alike

T = TypeVar("T")

# No call starts after this long; what is left waits for the next errand.
SECONDS = 60
MADE_NAME = re.compile(r".+_t[0-9a-f]{10}")
# Asking one by one is cheaper than paging through the account only for a few.
MOST_ASKED_SINGLY = 10
GONE = {"status": Status.UNAVAILABLE, "reason": "The provider no longer has this template."}


class Errand:
    """`approvals` come with their templates. With `audit`, settled ones are checked as well."""

    def __init__(
        self, account: Account, shared: bool, approvals: list[WhatsAppApproval], audit: bool
    ) -> None:
        self.account, self.shared, self.approvals, self.audit = account, shared, approvals, audit
        self.findings: dict[WhatsAppApproval, Changes] = {}
        self.listed = False
        self._ends_at = time.monotonic() + SECONDS

    def run(self) -> None:
        undecided = [each for each in self.approvals if each.status in UNDECIDED]
        submits = any(each.status == Status.NEW for each in undecided)
        try:
            needs_list = self.audit or submits or len(undecided) > MOST_ASKED_SINGLY
            if needs_list or not self._ask_singly(undecided):
                self._compare()
        except TimeoutError:
            pass
        except SendError as error:
            # A shared config's errors are the operator's business.
            reason = "The provider could not be asked." if self.shared else str(error)
            for approval in undecided:
                self.findings.setdefault(approval, {"reason": reason})

    def _call(self, work: Callable[[Any], Awaitable[T]]) -> T:
        if time.monotonic() > self._ends_at:
            raise TimeoutError
        return sender().call(self.account, work)

    def _status(self, approval: WhatsAppApproval) -> Changes | None:
        """None if the provider denies it: it was deleted, or else the config is broken."""
        try:
            return judged(self._call(lambda provider: provider.status(approval.provider_id)))
        except (BadConfig, BadContent):
            return None

    def _ask_singly(self, approvals: list[WhatsAppApproval]) -> bool:
        for approval in approvals:
            if not (changes := self._status(approval)):
                return False
            self.findings[approval] = changes
        return True

    def _compare(self) -> None:
        # Listing first means that a submission whose answer was lost is found, not repeated.
        listing: list[Listed] = self._call(lambda provider: provider.templates())
        self.listed = True
        by_id = {item.state.provider_id: item for item in listing}
        by_name = {(item.state.name, item.state.language): item for item in listing}
        for approval in self.approvals:
            if approval.status == Status.NEW:
                continue
            if found := by_id.get(approval.provider_id):
                self.findings[approval] = adopted(found)
            elif approval.provider_id and approval.status != Status.UNAVAILABLE:
                # A list may lag, or shift between its pages.
                self.findings[approval] = self._status(approval) or GONE
        for approval in self.approvals:
            if approval.status == Status.NEW:
                self.findings[approval] = self._provision(approval, by_name)

    def _provision(
        self, approval: WhatsAppApproval, held: dict[tuple[str, str], Listed]
    ) -> Changes:
        template, language = approval.template, approval.language
        name = template.key
        found = held.get((name, language))
        # Tenants who share an account must not meet, or take, each other's names.
        if (self.shared and template.tenant_id) or (found and not _serves(found, approval)):
            name = _made_name(approval)
            found = held.get((name, language))
        if found and found.state.status != Status.NEW:
            return adopted(found)
        unsubmitted = found.state.provider_id if found else ""
        draft = Draft(name, language, template.category, approval.wording, unsubmitted)
        try:
            return judged(self._call(lambda provider: provider.submit(draft))) | {"name": name}
        except BadContent as refusal:
            return {"status": Status.REJECTED, "reason": str(refusal)}
        except Throttled:
            raise
        except SendError as error:
            # One template's trouble, such as an example that is down, must not hold up the rest.
            return {"reason": "The submission failed." if self.shared else str(error)}


def _serves(found: Listed, approval: WhatsAppApproval) -> bool:
    is_usable = found.state.status in (*UNDECIDED, Status.APPROVED)
    return is_usable and found.wording is not None and reads_alike(found.wording, approval.wording)


def _made_name(approval: WhatsAppApproval) -> str:
    """A name for this very wording, for when the key means something else at the provider."""
    template = approval.template
    facts = json.dumps([template.tenant_id, template.category, approval.wording], sort_keys=True)
    return f"{template.key}_t{sha256(facts.encode()).hexdigest()[:10]}"
