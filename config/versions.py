"""Whether the database's schema is the one that this code was written for."""

import sys

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader


def is_behind(database: BaseDatabaseWrapper) -> bool:
    loader = MigrationLoader(database)
    return not set(loader.graph.nodes) <= set(loader.applied_migrations)


def refuse_later(database: BaseDatabaseWrapper) -> None:
    """End the process if a later release has migrated the database."""
    loader = MigrationLoader(database)
    known = set(loader.disk_migrations)
    known.update(old for squashed in loader.replacements.values() for old in squashed.replaces)
    unknown = sorted(set(loader.applied_migrations) - known)
    # An app that the operator has taken out leaves its migrations on record.
    if later := [f"{app}.{name}" for app, name in unknown if app in loader.migrated_apps]:
        sys.exit(
            f"Tidings cannot start: a later release has migrated the database ({later[-1]}). "
            "Run that release, or restore a backup from before the upgrade."
        )
