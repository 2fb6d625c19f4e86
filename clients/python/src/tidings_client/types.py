"""The shapes of requests and responses. The server's OpenAPI document describes each field."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict

Channel = Literal["email", "sms", "push", "whatsapp", "webhook", "chat", "in_app"]
Priority = Literal["urgent", "normal", "bulk"]
# An entry of `to`: a recipient's id, a recipient, {"topic": key} or {"members": True}.
Entry = str | Mapping[str, Any]


class Attachment(TypedDict):
    filename: str
    # A string must already be base64.
    content: bytes | str
    content_type: NotRequired[str]
    content_id: NotRequired[str]


class Content(TypedDict, total=False):
    subject: str
    text: str
    html: str
    url: str
    data: Mapping[str, str]


class EventFields(TypedDict, total=False):
    source: str
    data: Mapping[str, Any]
    to: Sequence[Entry]
    exclude: Sequence[str]
    priority: Priority | None
    send_at: datetime | str | None
    ttl: int | None
    sensitive: bool
    required: bool
    attachments: Sequence[Attachment]


class NewEvent(EventFields):
    type: str


class SendFields(EventFields, total=False):
    type: str
    content: Content
    template: str | None
    whatsapp_template: str | None
    parameters: Mapping[str, Any]
    category: str
    config: str | None
    app: str
    # Sent as `from`, which is a keyword in Python.
    from_: str
    reply_to: str
    cc: Sequence[str]
    bcc: Sequence[str]
    headers: Mapping[str, str]
    # A whole RFC 5322 message. A string must already be base64.
    mime: bytes | str


class QuietHours(TypedDict):
    start: str
    end: str


class RecipientFields(TypedDict, total=False):
    email: str | None
    phone: str | None
    name: str | None
    locale: str | None
    timezone: str | None
    data: Mapping[str, Any] | None
    quiet_hours: QuietHours | None


class Accepted(TypedDict):
    id: str


class AcceptedBatch(TypedDict):
    events: list[Accepted]


class Cancelled(TypedDict):
    cancelled: int
    too_late: int
    dry_run: NotRequired[bool]


class StoredEvent(TypedDict):
    id: str
    type: str
    source: str
    entrance: str
    status: str
    reason: str
    rules: list[str]
    priority: Priority
    send_at: str | None
    sensitive: bool
    created_at: str


class Delivery(TypedDict):
    id: str
    event: str
    notification: str
    recipient: str | None
    channel: Channel
    address: str
    config: str
    priority: Priority
    status: str
    reason: str
    detail: str
    attempt_count: int
    provider_id: str | None
    due_at: str
    expires_at: str | None
    created_at: str
    ended_at: str | None


class EventDetail(StoredEvent):
    data: Any
    decisions: list[dict[str, Any]]
    deliveries: list[Delivery]
    more_to_come: bool


class Recipient(TypedDict):
    id: str
    email: str | None
    phone: str | None
    name: str | None
    locale: str | None
    timezone: str | None
    data: dict[str, Any]
    quiet_hours: QuietHours | None
    created_at: str


class RecipientToken(TypedDict):
    token: str
    expires_in: int


class Topic(TypedDict):
    key: str
    size: int
    created_at: str


class TopicChange(TypedDict, total=False):
    added: int
    removed: int


class FieldError(TypedDict):
    field: str
    message: str
