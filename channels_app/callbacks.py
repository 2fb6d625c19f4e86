"""What a provider makes of a vendor's call to us."""

from collections.abc import Sequence
from dataclasses import dataclass

from channels_app.messages import Receipt


class Unverified(Exception):
    """The call does not prove that it knows the config's secret, or the config has none."""

    def __init__(self, detail: str, *, challenge: str = "") -> None:
        super().__init__(detail)
        # A WWW-Authenticate value, for vendors that send credentials only when asked.
        self.challenge = challenge


class Unreadable(Exception):
    """The call is authentic, but its body is not what the vendor documents."""


@dataclass(frozen=True, slots=True)
class TemplateStatus:
    """The provider's verdict on a WhatsApp template."""

    provider_id: str
    name: str
    language: str
    status: str
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Heard:
    receipts: Sequence[Receipt] = ()
    # Addresses that replied STOP, and START.
    stopped: Sequence[str] = ()
    started: Sequence[str] = ()
    templates: Sequence[TemplateStatus] = ()
    # The answer that the vendor expects, with status 200.
    reply: str = ""
    content_type: str = "text/plain"
