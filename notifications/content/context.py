"""Builds the variables that templates and conditions see. No other module does."""

from collections.abc import Sequence
from typing import Any

from django.utils.functional import cached_property

from channels_app.messages import SourceEvent
from notifications.sql.events import EventRow
from tenants import jsontext
from tenants.profile import TenantProfile


class EventContext:
    """An event with its tenant's settings. Its JSON is parsed once, and only if it is read."""

    def __init__(self, row: EventRow, profile: TenantProfile) -> None:
        self.row = row
        self.profile = profile

    @cached_property
    def data(self) -> Any:
        return jsontext.loads(self.row.data)

    @cached_property
    def options(self) -> dict[str, Any]:
        return jsontext.loads(self.row.options)

    @cached_property
    def message(self) -> dict[str, Any]:
        return jsontext.loads(self.row.message)

    @cached_property
    def source_event(self) -> SourceEvent:
        row = self.row
        return SourceEvent(str(row.id), row.type, row.source, row.created_at, row.data)

    @cached_property
    def _event_variables(self) -> dict[str, Any]:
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

    def variables(
        self,
        recipient: dict[str, Any] | None = None,
        unsubscribe_url: str | None = None,
        digest_events: Sequence["EventContext"] = (),
        digest_count: int = 0,
    ) -> dict[str, Any]:
        """The result may be shared, so do not change it."""
        variables = self._event_variables
        if recipient is not None:
            own = {name: recipient[name] for name in ("locale", "timezone") if recipient[name]}
            variables = {**variables, "recipient": recipient, **own}
            if unsubscribe_url is not None:
                variables["unsubscribe_url"] = unsubscribe_url
        if not digest_events:
            return variables
        listed = [{**event.variables()["event"], "data": event.data} for event in digest_events]
        digest = {"count": digest_count, "more": digest_count - len(listed)}
        return {**variables, "events": listed, "digest": digest}
