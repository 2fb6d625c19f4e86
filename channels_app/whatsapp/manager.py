"""The interface of a WhatsApp provider that can submit and list templates."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from channels_app.callbacks import TemplateStatus
from channels_app.whatsapp.wording import Wording


class ApprovalStatus(StrEnum):
    NEW = "new"
    PENDING = "pending"
    APPROVED = "approved"
    PAUSED = "paused"
    REJECTED = "rejected"
    # Disabled or deleted at the provider, or the provider takes no submissions.
    UNAVAILABLE = "unavailable"


# A delivery waits while its template has one of these statuses, since it may still be approved.
UNDECIDED = (ApprovalStatus.NEW, ApprovalStatus.PENDING, ApprovalStatus.PAUSED)

_STATUSES_BY_VENDOR_NAME = {
    "unsubmitted": ApprovalStatus.NEW,
    **dict.fromkeys(("approved", "reinstated", "flagged", "locked"), ApprovalStatus.APPROVED),
    "paused": ApprovalStatus.PAUSED,
    "rejected": ApprovalStatus.REJECTED,
    **dict.fromkeys(
        ("disabled", "deleted", "pending_deletion", "archived", "limit_exceeded"),
        ApprovalStatus.UNAVAILABLE,
    ),
}


def normalise_status(
    provider_id: object,
    name: str,
    language: str,
    vendor_status: str,
    reason: object,
    category: str = "",
) -> TemplateStatus:
    """Convert a vendor's status to ours. An unknown one is pending, so it is checked again."""
    status = _STATUSES_BY_VENDOR_NAME.get(vendor_status.lower(), ApprovalStatus.PENDING)
    if status is ApprovalStatus.APPROVED or reason in (None, "", "NONE"):
        is_unavailable = status is ApprovalStatus.UNAVAILABLE
        reason = f"The provider says {vendor_status}." if is_unavailable else ""
    language = language.replace("_", "-")
    return TemplateStatus(str(provider_id), name, language, status, str(reason), category.lower())


@dataclass(frozen=True, slots=True)
class Draft:
    name: str
    language: str
    category: str
    wording: Wording
    # Set if the provider already holds this draft, unsubmitted.
    provider_id: str = ""


@dataclass(frozen=True, slots=True)
class ListedTemplate:
    """A template at the provider. It has no wording if Tidings cannot send its kind."""

    state: TemplateStatus
    category: str
    wording: Wording | None


class TemplateManager:
    """A mixin for providers. Each method may raise a SendError; BadContent means a rejection."""

    # The setting that identifies the vendor account. When it changes, approvals are deleted.
    account_setting: ClassVar[str]
    # Whether a send names its template by the provider's id rather than by name.
    sends_by_id: ClassVar[bool] = False

    @staticmethod
    def as_submitted(wording: Wording) -> Wording:
        """The wording as the provider holds it once it is submitted."""
        return wording

    async def submit(self, draft: Draft) -> TemplateStatus:
        raise NotImplementedError

    async def status(self, provider_id: str) -> TemplateStatus:
        raise NotImplementedError

    async def template_page(self, cursor: str) -> tuple[list[ListedTemplate], str]:
        """One page of the account's templates, and the next page's cursor (empty at the end)."""
        raise NotImplementedError

    async def templates(self) -> list[ListedTemplate]:
        templates, cursor = await self.template_page("")
        seen = {""}
        while cursor not in seen:
            seen.add(cursor)
            more, cursor = await self.template_page(cursor)
            templates += more
        return templates
