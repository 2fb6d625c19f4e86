"""What goes into a provider and what comes out. Plain values: no models."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from channels_app.errors import Scope, SendError


class Channel(StrEnum):
    EMAIL = "email"
    SMS = "sms"
    PUSH = "push"
    WHATSAPP = "whatsapp"
    WEBHOOK = "webhook"
    CHAT = "chat"
    IN_APP = "in_app"


# On these channels a config is the destination itself, not a way to reach a person.
DESTINATION_CHANNELS = frozenset({Channel.WEBHOOK, Channel.CHAT})


@dataclass(frozen=True, slots=True)
class Attachment:
    filename: str
    content_type: str
    content: bytes
    # Set for an inline image, which the HTML shows with src="cid:…".
    content_id: str = ""


@dataclass(frozen=True, slots=True)
class RawEmail:
    """An email that its sender wrote whole. `channels_app.email.raw.clean` has checked it."""

    content: bytes
    # The type of a part that only a provider that takes MIME can carry, if there is one.
    special_type: str = ""


@dataclass(slots=True)
class SourceEvent:
    """The event behind a message. `data` is JSON text, as the producer wrote it."""

    id: str
    type: str
    source: str
    created_at: datetime
    data: str


@dataclass(frozen=True, slots=True)
class WhatsAppContent:
    """An approved template and the values that fill it, by variable name ("1", "2" or "day")."""

    name: str
    language: str
    provider_id: str = ""
    body: Mapping[str, str] = field(default_factory=dict)
    # {"type": "image" or "document", "url", "filename"} or {"type": "text", "text"}
    header: Mapping[str, str] | None = None
    # Each {"type": "url" or "quick_reply", "index", "value"}
    buttons: tuple[Mapping[str, str], ...] = ()
    # The template's content as the provider stores it, in the format of `WhatsAppApproval.wording`.
    wording: Mapping[str, Any] = field(default_factory=dict)


# Not frozen, because a frozen dataclass takes three times as long to create.
@dataclass(slots=True)
class Message:
    """One rendered message to one address. `id` is the delivery's, the same on every attempt."""

    id: str
    channel: Channel
    address: str
    event: SourceEvent
    subject: str = ""
    text: str = ""
    html: str = ""
    url: str = ""
    # What the template or the send names for the app that receives a push.
    data: Mapping[str, str] = field(default_factory=dict)
    reply_to: str = ""
    cc: tuple[str, ...] = ()
    bcc: tuple[str, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    whatsapp: WhatsAppContent | None = None
    callback_url: str = ""
    expires_at: datetime | None = None
    # For an email: the recipient's name, and the From if it is not the config's.
    name: str = ""
    sender: str = ""
    # If it is set, it is sent in place of the subject, text and HTML, which are only for display.
    raw: RawEmail | None = None

    @property
    def has_files(self) -> bool:
        """Whether it may be too large to encode on the event loop."""
        return bool(self.attachments or (self.raw and len(self.raw.content) > 100_000))


@dataclass(slots=True)
class Exchange:
    """What was sent and what came back, for the attempt's record.

    A provider fills it in step by step, so the request is recorded even after a timeout. The
    bodies are separate fields because they are not stored for a sensitive event. The sender
    redacts the config's secrets. A provider adds any others, such as an access token, to `secrets`.
    """

    request: str = ""
    request_body: str = ""
    reply: str = ""
    reply_body: str = ""
    secrets: tuple[str, ...] = ()
    # True while the message has certainly not been sent, so a retry cannot duplicate it.
    unsent: bool = False
    # What is at fault if the time limit passes while the message is unsent.
    timeout_scope: Scope = Scope.CONFIG

    def request_text(self, body: bool = True) -> str:
        return f"{self.request}\n\n{self.request_body if body else ''}".strip()

    def reply_text(self, body: bool = True) -> str:
        return f"{self.reply}\n\n{self.reply_body if body else ''}".strip()


@dataclass(frozen=True, slots=True)
class Receipt:
    """A provider's report on a message, from its reply to the send or from a later callback."""

    status: Literal["sent", "delivered", "bounced", "failed", "complained", "deferred"] = "sent"
    provider_id: str = ""
    # Set in callbacks when the vendor returns our own id.
    delivery_id: str = ""
    address: str = ""
    detail: str = ""
    # Why the address must not be used again; empty for a soft failure.
    suppress: Literal["", "hard_bounce", "complaint", "stop"] = ""
    # For a failure in a callback: the error that its code would have been in the reply. If its
    # scope is the route or the config, the message is sent again.
    error: SendError | None = field(default=None, repr=False, compare=False)
