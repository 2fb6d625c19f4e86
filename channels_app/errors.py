"""Why a send did not succeed, named for what happens next."""

from typing import ClassVar, Literal


class SendError(Exception):
    """The message is a sentence that a tenant can act on."""

    code: ClassVar[str]


class Temporary(SendError):
    """The provider did not take the message, and may later: fail over, or back off."""

    code = "temporary"

    def __init__(self, detail: str, *, recipient_only: bool = False) -> None:
        super().__init__(detail)
        # Greylisting or a full mailbox says nothing about the config's health.
        self.recipient_only = recipient_only


class Throttled(SendError):
    """The provider asks us to slow down: hold the lane, and spend no attempt."""

    code = "throttled"

    def __init__(self, detail: str, *, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class OutcomeUnknown(SendError):
    """The message left and no usable answer came: retry, although that may duplicate it."""

    code = "outcome_unknown"


class BadContent(SendError):
    """This message can never go: fail at once."""

    code = "bad_content"


class BadRecipient(SendError):
    """This address can never be reached: fail at once, and suppress it."""

    code = "bad_recipient"

    def __init__(
        self,
        detail: str,
        *,
        suppress: Literal["hard_bounce", "stop", "dead_token", "gone"] = "hard_bounce",
    ) -> None:
        super().__init__(detail)
        self.suppress = suppress


class BadConfig(SendError):
    """The credentials, account or sender are broken: fail over, or hold until they are mended."""

    code = "bad_config"
