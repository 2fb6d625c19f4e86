"""Which release this is, and whether the database's schema is the one it was written for."""

import sys
import tomllib
from importlib import metadata
from pathlib import Path

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader


def release() -> str:
    checkout = Path(__file__).resolve().parents[1]
    if (checkout / "manage.py").exists():
        return str(tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["version"])
    return metadata.version("tidings")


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
