"""Chooses the config that sends a claimed delivery, or moves the delivery to another lane."""

from django.conf import settings
from msgspec.structs import replace

from channels_app.configs import Config, sender_refusal
from channels_app.email import raw
from channels_app.email.headers import RESTRICTED_HEADERS
from channels_app.errors import BadConfig
from channels_app.messages import Channel, Message
from channels_app.transport.sender import get_sender
from notifications.delivery.lanes import routes
from notifications.delivery.worker.jobs import Job
from notifications.delivery.worker.results import Decision, Target, put_back
from notifications.states import Status
from tenants.profile import TenantProfile


def is_captured(profile: TenantProfile, address: str) -> bool:
    """Whether test mode captures messages to this address instead of sending them."""
    if settings.TIDINGS_TEST_MODE:
        return True
    return profile.test_mode and address.lower() not in map(str.lower, profile.test_allow)


def configs_for(job: Job) -> list[Config]:
    """The configs that may send the delivery, best first."""
    row, step = job.row, job.step
    key = step.config if step.is_personal else row.config or step.config
    source = job.event.row.source
    return job.lane_batch.configs.for_message(row.channel, source, step.app, key, step.from_domain)


def check_lane(job: Job, configs: list[Config], captured: bool) -> Decision | None:
    """Move or fail a delivery that is in the wrong lane. Returns None if it is in the right one."""
    batch, source, app = job.lane_batch, job.event.row.source, job.step.app
    if job.step.config and configs and not configs[0].is_in_scope(source, app):
        return Decision(Status.FAILED, "config_out_of_scope", _scope_error(configs[0], source, app))
    if batch.fail_over_to in configs:
        return put_back(job.row, batch.fail_over_to)
    if batch.config in configs and not batch.fail_over_to:
        return _move_to_held_route(job) if batch.lane.held_routes and not captured else None
    # The config that the lane fails over to may not send from this domain, but a later one may.
    others = [each for each in batch.available_siblings if each in configs]
    if others and batch.fail_over_to and job.step.from_domain:
        return put_back(job.row, others[0])
    if configs:
        # Pin a row that cannot fail over, or every claim would take it again.
        return put_back(job.row, configs[0], bool(job.step.config) or batch.config is configs[0])
    return None if captured else _fail_without_config(job)


def _fail_without_config(job: Job) -> Decision:
    step, source, configs = job.step, job.event.row.source, job.lane_batch.configs
    if step.from_domain and configs.for_message(step.channel, source, step.app, step.config):
        detail = sender_refusal(step.from_domain, step.config)
        return Decision(Status.FAILED, "from_not_allowed", detail)
    detail = f"There is no active {job.row.channel} config for this message."
    return Decision(Status.FAILED, "no_channel_config", detail)


def _move_to_held_route(job: Job) -> Decision | None:
    row, batch = job.row, job.lane_batch
    route = routes.route_of(row.channel, row.address, job.platform)
    # Devices of unknown platforms have nothing in common, so each gets a first attempt.
    is_unknown = route == routes.UNKNOWN_PLATFORM and not row.attempt_count
    if is_unknown or not routes.is_held(batch.lane, route):
        return None
    return replace(put_back(row, batch.config), route=route)


def _scope_error(config: Config, source: str, app: str) -> str:
    field, wanted, given = "source", config.source, source
    if wanted in ("", given):
        field, wanted, given = "app", config.app, app
    has = f"has the {field} {given}" if given else f"has no {field}"
    return f"The config {config.key} is only for the {field} {wanted}, and this message {has}."


def choose_target(job: Job, configs: list[Config], message: Message) -> Target | Decision:
    """Use the lane's config if it can send the message. Otherwise move or fail the delivery."""
    config = job.lane_batch.config
    assert config
    if what := _cannot_carry(config, message):
        if other := next((other for other in configs if not _cannot_carry(other, message)), None):
            return put_back(job.row, other, pinned=True)
        detail = f"The config {config.key} cannot carry {what}."
        return Decision(Status.FAILED, "unsupported", detail)
    return target_with_failover(job, configs)


def target_with_failover(job: Job, configs: list[Config]) -> Target:
    """The lane's config, and those of `configs` that take over if it fails."""
    config = job.lane_batch.config
    assert config
    if job.row.pinned or len(configs) == 1:
        return Target(config.account, config, platform=job.platform)
    later = configs[configs.index(config) + 1 :]
    fallback = next((other for other in later if other in job.lane_batch.available_siblings), None)
    retry_config = next((other for other in configs if not other.paused), None)
    return Target(config.account, config, fallback, retry_config, job.platform)


def _cannot_carry(config: Config, message: Message) -> str:
    is_email = message.channel is Channel.EMAIL
    if is_email and config.shared and (name := _restricted_header(message)):
        return f"the header {name}, because the config is shared"
    try:
        provider = get_sender().provider(config.account)
    except BadConfig:
        # The send will raise the same error, which opens the lane's circuit breaker.
        return ""
    if not provider.can_handle(message):
        return "this message"
    return provider.cannot_carry(message) if is_email else ""


def _restricted_header(message: Message) -> str:
    written = [name for name, _ in raw.split(message.raw.content)[0]] if message.raw else []
    return next(filter(RESTRICTED_HEADERS.fullmatch, [*message.headers, *written]), "")
