"""The errors that a provider raises when a send fails.

An error's class says whether a later attempt may work, and its scope says what else is affected.
"""

from enum import StrEnum
from typing import ClassVar, Literal

SuppressionReason = Literal["", "hard_bounce", "stop", "dead_token", "gone"]


class Scope(StrEnum):
    """What a failure is about. If the provider's reply does not say, choose the narrower scope."""

    MESSAGE = "message"
    ADDRESS = "address"
    # An email's domain, a phone number's country, or a device's platform.
    ROUTE = "route"
    CONFIG = "config"


class SendError(Exception):
    """A send failed. The error's text is shown to the tenant, so it should help them fix it."""

    code: ClassVar[str]
    scope = Scope.MESSAGE

    def __init__(self, detail: str, *, scope: Scope | None = None) -> None:
        super().__init__(detail)
        self.scope = scope or self.scope


class Temporary(SendError):
    """The provider did not accept the message, but may later: fail over, or back off."""

    code = "temporary"


class Throttled(SendError):
    """The provider asks us to slow down: wait, and do not count the attempt."""

    code = "throttled"
    scope = Scope.CONFIG

    def __init__(
        self, detail: str, *, retry_after: float | None = None, scope: Scope | None = None
    ) -> None:
        super().__init__(detail, scope=scope)
        self.retry_after = retry_after


class TemplatePaused(Throttled):
    """WhatsApp has paused this message's template for some hours: wait, while others are sent."""

    scope = Scope.MESSAGE


class OutcomeUnknown(SendError):
    """The message was sent but no usable reply came: retry, although that may duplicate it."""

    code = "outcome_unknown"


class BadContent(SendError):
    """This message can never be sent: fail at once."""

    code = "bad_content"


class Refused(BadContent):
    """The provider refused the message without saying whether it or the account is at fault.

    It fails like BadContent, unless the config refuses every message in the same words.
    """


class BadRecipient(SendError):
    """This address can never be reached: fail at once, and suppress it.

    With `suppress=""` it is not suppressed, because another config or stream may reach it.
    """

    code = "bad_recipient"
    scope = Scope.ADDRESS

    def __init__(self, detail: str, *, suppress: SuppressionReason = "hard_bounce") -> None:
        super().__init__(detail)
        self.suppress = suppress


class BadConfig(SendError):
    """The credentials, account or sender are broken: fail over, or hold until they are fixed.

    With the scope ROUTE, the account is not set up for this message's route, but works for others.
    """

    code = "bad_config"
    scope = Scope.CONFIG

    def __init__(
        self, detail: str, *, scope: Scope | None = None, is_about_sender: bool = False
    ) -> None:
        super().__init__(detail, scope=scope)
        self.is_about_sender = is_about_sender


class RefusedByConfig(BadConfig):
    """Replaces `Refused` once the config has refused several messages in the same words."""
