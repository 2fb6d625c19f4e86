from notifications.admin import (
    bulk,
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
    "bulk",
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
