"""The admin's pages. Importing a module registers its admin classes."""

from notifications.admin import (  # noqa: F401
    bulk_jobs,
    configs,
    deliveries,
    events,
    lanes,
    recipients,
    records,
    rules,
    skipped_recipients,
    sources,
    templates,
    topics,
    uploads,
)
