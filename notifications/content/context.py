"""What templates and conditions see."""

from typing import Any

from django.utils.functional import cached_property

from channels_app.messages import SourceEvent
from notifications.sql.events import EventRow
from tenants import jsontext
from tenants.profile import Profile


class Occasion:
    """One event of one tenant. Its JSON is parsed once, and only if something reads it."""

    def __init__(self, row: EventRow, profile: Profile) -> None:
        self.row = row
        self.profile = profile

    @cached_property
    def data(self) -> Any:
        return jsontext.loads(self.row.data)

    @cached_property
    def options(self) -> dict[str, Any]:
        options: dict[str, Any] = jsontext.loads(self.row.options)
        return options

    @cached_property
    def message(self) -> dict[str, Any]:
        message: dict[str, Any] = jsontext.loads(self.row.message)
        return message

    @cached_property
    def source_event(self) -> SourceEvent:
        row = self.row
        return SourceEvent(str(row.id), row.type, row.source, row.created_at, row.data)

    @cached_property
    def _context(self) -> dict[str, Any]:
        row = self.row
        return {
            "data": self.data,
            "event": {
                "id": str(row.id),
                "type": row.type,
                "source": row.source,
                "created_at": row.created_at.isoformat(),
            },
            "tenant": self.profile.for_liquid(),
            "locale": self.profile.locale,
            "timezone": self.profile.timezone,
        }

    def context(self, recipient: dict[str, Any] | None = None) -> dict[str, Any]:
        if recipient is None:
            return self._context
        own = {name: recipient[name] for name in ("locale", "timezone") if recipient[name]}
        return {**self._context, "recipient": recipient, **own}
