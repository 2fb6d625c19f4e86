"""Which config carries a claimed delivery, and whether it must move to another lane."""

from django.conf import settings

from channels_app.configs import Config
from channels_app.errors import BadConfig
from channels_app.messages import DESTINATION_CHANNELS, Message
from channels_app.sender import sender
from notifications.delivery.jobs import Job
from notifications.states import Status
from tenants.profile import Profile


def is_captured(profile: Profile, address: str) -> bool:
    if settings.TIDINGS_TEST_MODE:
        return True
    return profile.test_mode and address.lower() not in map(str.lower, profile.test_allow)


def configs_for(job: Job) -> list[Config]:
    row, step = job.result.row, job.step
    named = (row.channel in DESTINATION_CHANNELS and row.config) or step.get("config", "")
    return job.turn.configs.for_message(
        row.channel, job.occasion.row.source, step.get("app", ""), named
    )


def placed(job: Job, configs: list[Config], captured: bool) -> bool:
    """Whether the row is in the right lane. If not, its result moves it or fails it."""
    result, turn = job.result, job.turn
    if turn.divert_to in configs:
        result.put_back(turn.divert_to)
    elif turn.config in configs and not turn.divert_to:
        return True
    elif configs:
        # A row with nowhere else to go must not be diverted again and again.
        result.row.pinned = "config" in job.step or turn.config is configs[0]
        result.put_back(configs[0])
    elif captured:
        return True
    else:
        detail = f"There is no active {result.row.channel} config for this message."
        result.end(Status.FAILED, "no_channel_config", detail)
    return False


def entrusted(job: Job, configs: list[Config], message: Message) -> bool:
    """Whether the lane's config takes the message. If not, its result moves it or fails it."""
    result, config = job.result, job.turn.config
    assert config
    if _can_handle(config, message):
        result.config, result.account = config, config.account
        if not result.row.pinned and len(configs) > 1:
            result.first = next((other for other in configs if not other.paused), None)
            later = configs[configs.index(config) + 1 :]
            result.fallback = next(
                (other for other in later if other in job.turn.open_siblings), None
            )
        return True
    if able := next((other for other in configs if _can_handle(other, message)), None):
        result.row.pinned = True
        result.put_back(able)
    else:
        result.end(
            Status.FAILED, "unsupported", f"The config {config.key} cannot carry this message."
        )
    return False


def _can_handle(config: Config, message: Message) -> bool:
    try:
        return sender().provider(config.account).can_handle(message)
    except BadConfig:
        # The send will meet the same error, and hold the lane for it.
        return True
