"""The result of a claimed delivery, and what a provider's outcome means for it. No I/O."""

from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from channels_app.configs import Config
from channels_app.errors import (
    BadConfig,
    BadContent,
    BadRecipient,
    RefusedByConfig,
    Scope,
    SendError,
    TemplatePaused,
    Temporary,
    Throttled,
)
from channels_app.messages import DESTINATION_CHANNELS
from channels_app.retry import RetryPolicy
from channels_app.transport.sender import Account, Outcome
from notifications.delivery.worker.claim import LaneBatch
from notifications.sql.deliveries import ClaimedDelivery
from notifications.states import Status

DUPLICATE_WARNING = "It may have been sent, so a duplicate is possible."


class Decision(Struct, frozen=True):
    """The delivery's next status, and the reason for it."""

    status: str
    reason: str = ""
    detail: str = ""
    # When a pending delivery is due again: after `wait` seconds, at `until`, or else as before.
    wait: float | None = None
    until: datetime | None = None
    move_to: Config | None = None
    # With `move_to`: the lane of this route, instead of the config's main lane.
    route: str = ""
    # Whether the delivery must stay with its config from now on. None leaves that as it is.
    pinned: bool | None = None
    spends_attempt: bool = False


def put_back(
    row: ClaimedDelivery, move_to: Config | None = None, pinned: bool | None = None
) -> Decision:
    """Return the delivery to the queue unsent, with the reason that it had."""
    return Decision(Status.PENDING, row.reason, row.detail, move_to=move_to, pinned=pinned)


class Target(Struct, frozen=True):
    """The account that a message is sent through, and the configs to use if that fails."""

    account: Account
    # None if test mode captures the message.
    config: Config | None = None
    # The next config by rank, which is tried at once.
    fallback: Config | None = None
    # Where the next retry starts, once every config has failed.
    retry_config: Config | None = None
    # The platform of a push's device, which is its route.
    platform: str = ""


class Result(Struct, frozen=True):
    """What `record` will write about a claimed delivery. A send adds its `outcome`."""

    row: ClaimedDelivery
    tenant_version: int
    decision: Decision
    lane_batch: LaneBatch | None = None
    target: Target | None = None
    outcome: Outcome | None = None
    content: dict[str, Any] | None = None
    # The data and content of a sensitive event, which are redacted from all that is stored.
    sensitive_text: str = ""
    is_status_webhook: bool = False
    # Rendering was slow, so the lane pauses for this long and other lanes are served.
    lane_pause_seconds: float = 0
    # If the error came in a receipt: when the attempt was recorded as accepted.
    accepted_at: datetime | None = None

    @property
    def config(self) -> Config | None:
        return self.target.config if self.target else None

    @property
    def error(self) -> SendError | None:
        return self.outcome.error if self.outcome else None

    @property
    def is_repeat(self) -> bool:
        """The message was held for a bad config, and the config has worked for others since."""
        is_healthy = self.lane_batch and not self.lane_batch.lane.breaker_reason
        return bool(self.row.reason == BadConfig.code and is_healthy)

    @property
    def scope(self) -> Scope | None:
        """What the failure is charged to. Retries, failover and circuit breakers all ask here."""
        if not (error := self.error):
            return None
        if isinstance(error, BadConfig) and self.is_repeat:
            return Scope.MESSAGE
        has_no_routes = self.row.channel in DESTINATION_CHANNELS
        return Scope.CONFIG if error.scope is Scope.ROUTE and has_no_routes else error.scope

    @property
    def is_lane_failure(self) -> bool:
        """Whether it counts towards opening a circuit breaker, as a message's own may in a run."""
        if self.scope is Scope.MESSAGE:
            return not isinstance(self.error, BadContent | BadConfig | TemplatePaused)
        return self.scope in (Scope.ROUTE, Scope.CONFIG)


def with_outcome(result: Result, outcome: Outcome, policy: RetryPolicy, jitter: float) -> Result:
    """Return the result of a delivery after its call to the provider."""
    result = replace(result, outcome=outcome)
    return replace(result, decision=_decide(result, outcome, policy, jitter))


def _decide(result: Result, outcome: Outcome, policy: RetryPolicy, jitter: float) -> Decision:
    error, target = outcome.error, result.target
    if error is None:
        assert outcome.receipt
        status = Status.DELIVERED if outcome.receipt.status == "delivered" else Status.SENT
        return Decision(status, "" if result.config else "test_mode", outcome.receipt.detail)
    detail = f"{error} {DUPLICATE_WARNING}" if error.code == "outcome_unknown" else str(error)
    if isinstance(error, BadContent | BadRecipient):
        return Decision(Status.FAILED, error.code, detail)
    if target and target.fallback and isinstance(error, Temporary | BadConfig):
        return Decision(Status.PENDING, _failover_reason(result), detail, move_to=target.fallback)
    if isinstance(error, Throttled):
        return _throttled(result, error, policy, jitter)
    if isinstance(error, BadConfig) and not result.is_repeat:
        return Decision(Status.PENDING, error.code, detail)
    failures = result.row.spent + 1
    if failures >= policy.max_attempts:
        return Decision(Status.FAILED, "attempts_exhausted", detail, spends_attempt=True)
    wait, move_to = policy.delay(failures, jitter), target.retry_config if target else None
    return Decision(Status.PENDING, error.code, detail, wait, move_to=move_to, spends_attempt=True)


def _failover_reason(result: Result) -> str:
    """The reason `bad_config` makes the next config charge its own such error to the message.

    See `Result.is_repeat`. That is right only if the message is already suspected.
    """
    is_repeat = result.is_repeat and isinstance(result.error, BadConfig)
    is_suspected = is_repeat or isinstance(result.error, RefusedByConfig)
    return BadConfig.code if is_suspected else Temporary.code


def _throttled(result: Result, error: Throttled, policy: RetryPolicy, jitter: float) -> Decision:
    """This spends no attempt. Either the lane is held, or the delivery backs off by itself."""
    if result.scope in (Scope.ROUTE, Scope.CONFIG):
        # It goes to the back of the queue, in case it is the only message that is throttled.
        is_probe = result.lane_batch and result.lane_batch.is_probe
        return Decision(Status.PENDING, error.code, str(error), None if is_probe else 0)
    attempts = result.row.attempt_count + 1
    if attempts >= max(policy.max_attempts, RetryPolicy().max_attempts):
        return Decision(Status.FAILED, "attempts_exhausted", str(error))
    wait = max(error.retry_after or 0, policy.delay(attempts, jitter))
    return Decision(Status.PENDING, error.code, str(error), wait)
