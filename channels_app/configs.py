"""A tenant's channel configs as plain values, and which of them a message may use."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256

from channels_app.messages import DESTINATION_CHANNELS, Channel
from channels_app.models import ChannelConfig
from channels_app.providers.capture import Capture
from channels_app.providers.registry import providers
from channels_app.retry import RetryPolicy
from channels_app.transport.sender import Account
from tenants.crypto import UndecryptableValue
from tenants.profile import MAX_CACHED_TENANTS
from tenants.webhook_urls import webhook_address


@dataclass(frozen=True, slots=True)
class RateLimit:
    count: int
    seconds: float


@dataclass(frozen=True, slots=True, eq=False)
class Config:
    id: int
    key: str
    channel: str
    source: str
    app: str
    shared: bool
    paused: bool
    max_in_flight: int
    rate_limit: RateLimit | None
    retry: RetryPolicy
    status_events: list[str]
    callback_url: str
    destination: str
    account: Account
    from_domains: Container[str]

    @classmethod
    def from_row(cls, row: ChannelConfig) -> "Config":
        provider, shared = providers().get((row.channel, row.provider)), row.tenant_id is None
        return cls(
            id=row.pk,
            key=row.key,
            channel=row.channel,
            source=row.source,
            app=row.app,
            shared=shared,
            paused=row.paused,
            max_in_flight=row.max_in_flight,
            rate_limit=RateLimit(**row.rate_limit) if row.rate_limit else None,
            retry=RetryPolicy(**row.retry),
            status_events=row.status_events,
            callback_url=row.callback_url,
            destination=_destination(row),
            account=Account(row.pk, row.revision, row.channel, row.provider, row.settings),
            from_domains=provider.from_domains(row.settings, shared) if provider else (),
        )

    @property
    def is_capture(self) -> bool:
        return self.account.provider == Capture.name

    @property
    def precedence(self) -> tuple[bool, bool, bool, bool]:
        """The highest wins: real before capture, own before shared, then the narrowest scope."""
        return not self.is_capture, not self.shared, bool(self.app), bool(self.source)

    def may_send_from(self, domain: str) -> bool:
        # If its settings cannot be read, its messages must wait for the key, and not fail.
        return domain in self.from_domains or isinstance(self.account.settings, UndecryptableValue)

    def is_in_scope(self, source: str, app: str) -> bool:
        return self.source in ("", source) and self.app in ("", app)


def sender_refusal(domain: str, named: str) -> str:
    """Why no config may send a message whose From is in this domain."""
    which = f"The config {named} may not" if named else "No email config for this message may"
    return f"{which} send from {domain}. The domain must be in the config's from_domains."


def capture_account(channel: str) -> Account:
    """The account that replaces a real config in test mode."""
    return Account(0, 0, channel, Capture.name, {})


def _destination(row: ChannelConfig) -> str:
    """The address of a webhook or chat config. A new URL changes it, which ends a suppression."""
    url: str = row.settings.get("url", "")
    if row.channel == Channel.WEBHOOK and url and len(url) < 500:
        return webhook_address(url)
    # A chat URL is a credential.
    return f"{row.key} ({sha256(url.encode()).hexdigest()[:8]})" if url else row.key


class TenantConfigs:
    """The active configs that serve one tenant, in rank order."""

    def __init__(self, configs: Iterable[Config]) -> None:
        self.by_id = {config.id: config for config in configs}
        # The lists are cached, so callers must not modify them.
        self.for_message = lru_cache(64)(self._for_message)
        # The webhooks that receive status events.
        self.subscribers = [config for config in self.by_id.values() if config.status_events]

    def _for_message(
        self, channel: str, source: str, app: str, named: str = "", from_domain: str = ""
    ) -> list[Config]:
        """The configs that can send a message, best first. Webhook and chat send to them all."""
        found = [
            config
            for config in self.by_id.values()
            if config.channel == channel
            and (config.key == named if named else _is_default_for(config, source, app))
        ]
        if channel in DESTINATION_CHANNELS:
            own = [config for config in found if not config.shared]
            return [config for config in own if not config.is_capture] or own
        if from_domain and not all(config.is_capture for config in found):
            found = [config for config in found if config.may_send_from(from_domain)]
        best = max((config.precedence for config in found), default=None)
        return [config for config in found if config.precedence == best]

    def siblings(self, config: Config) -> list[Config]:
        """The other configs that this config's messages may fail over to."""
        if config.channel in DESTINATION_CHANNELS:
            return []
        group = self.for_message(config.channel, config.source, config.app)
        return [other for other in group if other is not config] if config in group else []


def _is_default_for(config: Config, source: str, app: str) -> bool:
    """Whether a step that names no config may use it. A status webhook has to be named."""
    return config.is_in_scope(source, app) and not config.status_events


@lru_cache(MAX_CACHED_TENANTS)
def configs_of(tenant_id: int, version: int) -> TenantConfigs:
    rows = ChannelConfig.available_to(tenant_id).filter(active=True).order_by("rank", "pk")
    return TenantConfigs(map(Config.from_row, rows))
