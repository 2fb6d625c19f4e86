from notifications.admin import (
    configs,
    deliveries,
    events,
    lanes,
    recipients,
    records,
    rules,
    sources,
    templates,
)

__all__ = [
    "configs",
    "deliveries",
    "events",
    "lanes",
    "recipients",
    "records",
    "rules",
    "sources",
    "templates",
]
