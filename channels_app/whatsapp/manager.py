"""What a WhatsApp provider offers if Tidings can manage templates through it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from channels_app.callbacks import TemplateStatus
from channels_app.whatsapp.wording import Wording


class Status(StrEnum):
    NEW = "new"
    PENDING = "pending"
    APPROVED = "approved"
    PAUSED = "paused"
    REJECTED = "rejected"
    # Disabled or deleted at the provider, or the provider takes no submissions.
    UNAVAILABLE = "unavailable"


# A delivery waits in these, since approval may still come.
UNDECIDED = (Status.NEW, Status.PENDING, Status.PAUSED)

_STATUSES = {
    "unsubmitted": Status.NEW,
    **dict.fromkeys(("approved", "reinstated", "flagged", "locked"), Status.APPROVED),
    "paused": Status.PAUSED,
    "rejected": Status.REJECTED,
    **dict.fromkeys(
        ("disabled", "deleted", "pending_deletion", "archived", "limit_exceeded"),
        Status.UNAVAILABLE,
    ),
}


def verdict(
    provider_id: object, name: str, language: str, word: str, reason: object
) -> TemplateStatus:
    """A vendor's status in our words. One that we do not know is asked about again."""
    status = _STATUSES.get(word.lower(), Status.PENDING)
    if status is Status.APPROVED or reason in (None, "", "NONE"):
        reason = f"The provider says {word}." if status is Status.UNAVAILABLE else ""
    return TemplateStatus(str(provider_id), name, language.replace("_", "-"), status, str(reason))


@dataclass(frozen=True, slots=True)
class Draft:
    name: str
    language: str
    category: str
    wording: Wording
    # Set if the provider already holds this draft, unsubmitted.
    provider_id: str = ""


@dataclass(frozen=True, slots=True)
class Listed:
    """A template at the provider. It has no wording if it is of a kind that we cannot send."""

    state: TemplateStatus
    category: str
    wording: Wording | None


class TemplateManager:
    """Mixed into a provider. Each method raises a SendError; BadContent is a refusal."""

    # The setting that says whose templates these are. Approvals do not outlive its value.
    account_setting: ClassVar[str]
    # Whether a send names its template by the provider's id rather than by name.
    sends_by_id: ClassVar[bool] = False

    async def submit(self, draft: Draft) -> TemplateStatus:
        raise NotImplementedError

    async def status(self, provider_id: str) -> TemplateStatus:
        raise NotImplementedError

    async def page(self, cursor: str) -> tuple[list[Listed], str]:
        """Some of the account's templates, and the cursor of the next page if there is one."""
        raise NotImplementedError

    async def templates(self) -> list[Listed]:
        found, cursor = await self.page("")
        seen = {""}
        while cursor not in seen:
            seen.add(cursor)
            more, cursor = await self.page(cursor)
            found += more
        return found
