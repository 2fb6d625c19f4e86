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
    topics,
    uploads,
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
    "topics",
    "uploads",
]
