"""What becomes of a claimed delivery. Nothing here reads or writes the database."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from channels_app.configs import Config
from channels_app.errors import BadConfig, BadContent, BadRecipient, SendError, Temporary, Throttled
from channels_app.retry import RetryPolicy
from channels_app.sender import Account, Outcome
from notifications.delivery.claim import Turn
from notifications.sql.deliveries import Claimed
from notifications.states import Status

DUPLICATE_WARNING = "It may have been sent, so a duplicate is possible."


@dataclass(slots=True)
class Result:
    row: Claimed
    # The tenant's version when the row was claimed.
    version: int
    turn: Turn | None = None
    status: str = Status.PENDING
    reason: str = ""
    detail: str = ""
    # For a pending row: seconds until it is due again, or None to keep its place.
    wait: float | None = None
    until: datetime | None = None
    move_to: Config | None = None
    spends: bool = False
    # Seconds for which its lane must give way to others.
    yields: float = 0
    content: dict[str, Any] | None = None
    # The data and content of a sensitive event, which must reach no record.
    sensitive: str = ""
    # Status webhooks cause no status events.
    quiet: bool = False
    # The call that was made, if any; `config` is None for a capture in test mode.
    config: Config | None = None
    account: Account | None = None
    # The next-ranked config, to try at once; and the best-ranked, to retry on after the last.
    fallback: Config | None = None
    first: Config | None = None
    outcome: Outcome | None = None

    def end(self, status: str, reason: str = "", detail: str = "") -> "Result":
        self.status, self.reason, self.detail = status, reason, detail
        return self

    def put_back(self, move_to: Config | None = None) -> "Result":
        self.move_to = move_to
        return self.end(Status.PENDING, self.row.reason, self.row.detail)

    @property
    def error(self) -> SendError | None:
        return self.outcome.error if self.outcome else None

    @property
    def blames_config(self) -> bool:
        """Whether the error says something of the config, and not only of this message."""
        error = self.error
        if isinstance(error, BadConfig):
            # Refused again although the config has worked in between, as with one odd device.
            return not (self.row.reason == error.code and self.turn and not self.turn.lane.trouble)
        if isinstance(error, Temporary):
            return not error.recipient_only
        return not (error is None or isinstance(error, BadContent | BadRecipient))


def after_send(result: Result, outcome: Outcome, policy: RetryPolicy, chance: float) -> Result:
    result.outcome, error = outcome, outcome.error
    if error is None:
        assert outcome.receipt
        delivered = outcome.receipt.status == "delivered"
        status = Status.DELIVERED if delivered else Status.SENT
        return result.end(status, "" if result.config else "test_mode", outcome.receipt.detail)
    detail = f"{error} {DUPLICATE_WARNING}" if error.code == "outcome_unknown" else str(error)
    if isinstance(error, BadContent | BadRecipient):
        return result.end(Status.FAILED, error.code, detail)
    if result.fallback and isinstance(error, Temporary | BadConfig):
        result.move_to = result.fallback
    elif not (isinstance(error, Throttled | BadConfig) and result.blames_config):
        result.spends, failures = True, result.row.spent + 1
        if failures >= policy.max_attempts:
            return result.end(Status.FAILED, "attempts_exhausted", detail)
        result.wait, result.move_to = policy.delay(failures, chance), result.first
    return result.end(Status.PENDING, error.code, detail)
