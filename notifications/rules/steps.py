"""A step as a typed value, and its conversion from and to the JSON that is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Any

import msgspec

from channels_app.email.mailboxes import domain_of
from channels_app.messages import DESTINATION_CHANNELS
from tenants import jsontext

DEFAULT_DIGEST_EVENTS = 100
MAX_DIGEST_EVENTS = 1000


@dataclass(frozen=True)
class Throttle:
    count: int
    seconds: int


@dataclass(frozen=True)
class Digest:
    window: int | None = None  # Seconds.
    at: str = ""  # "09:00" or "monday 09:00".
    key: str = ""  # Liquid. Each value gets a digest of its own.
    max_events: int | None = None


@dataclass(frozen=True)
class Step:
    channel: str
    template: str = ""
    config: str = ""
    app: str = ""  # Selects the configs and devices of one app.
    whatsapp_template: str = ""
    parameters: dict[str, Any] | None = None
    delay: int | None = None  # Seconds.
    throttle: Throttle | None = None
    digest: Digest | None = None
    unless: str = ""  # "read", "delivered" or "sent".
    fallback_after: int | None = None  # Seconds that `unless: sent` waits for an earlier step.
    # For a rule's email. These are Liquid, except for the sender's address. A send keeps its own
    # with its content, so that they are erased with it.
    sender: str = ""
    reply_to: str = ""
    headers: dict[str, str] | None = None
    attachments: bool = False  # Whether it carries the event's.
    # The domain of the step's or the send's `from`, which limits the choice of config.
    from_domain: str = ""
    # Routing adds the rest to the snapshot that a delivery keeps, so that a later edit of the
    # rule or the template does not change the delivery.
    rule: str = ""
    index: int = 0
    category: str = ""
    required: bool = False
    # `unless` must check other notifications too, as the rule has both people and destinations.
    mixed: bool = False
    # For a further part of a webhook digest: the first part's notification. They share a throttle.
    part_of: str = ""
    # The template's version number, that version's id, and the id of its layout's version.
    version: int = 0
    version_id: str = ""
    layout_id: str = ""

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Step":
        if sender := values.get("from"):
            values = {**values, "sender": sender, "from_domain": domain_of(sender)}
        return msgspec.convert(values, cls)

    def to_dict(self) -> dict[str, Any]:
        return _without_defaults(self)

    @cached_property
    def json(self) -> str:
        return jsontext.dumps(self.to_dict())

    @property
    def is_personal(self) -> bool:
        """Whether it goes to people, and not to a webhook or chat destination."""
        return self.channel not in DESTINATION_CHANNELS

    @property
    def identity(self) -> tuple[str | None, int | None, str]:
        """Part of the stored keys of digests and throttles, so its form must not change."""
        return self.rule or None, self.index or None, self.channel


@lru_cache(4096)
def parse_step(text: str) -> Step:
    return Step.from_dict(jsontext.loads(text))


def _without_defaults(value: Any) -> dict[str, Any]:
    return {
        field.name: _without_defaults(item) if isinstance(item, Digest) else item
        for field in fields(value)
        if (item := getattr(value, field.name)) != field.default
    }
