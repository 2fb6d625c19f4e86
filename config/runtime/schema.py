"""Migrates the database, or checks that its schema and encryption keys match this process."""

import fcntl
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader

from tenants import key_rotation

logger = logging.getLogger(__name__)
ADVISORY_LOCK_ID = int.from_bytes(b"tidings")


def migrate(verbosity: int = 0) -> None:
    with closing(connection), _migration_lock():
        exit_if_schema_is_newer(connection)
        call_command("migrate", interactive=False, verbosity=verbosity)
    _check_encryption_keys()


def _check_encryption_keys() -> None:
    """Exit if the keys are wrong: the process would accept events that it can never send."""
    try:
        with closing(connection):
            key_rotation.check_keys()
    except key_rotation.MissingKeyError as error:
        sys.exit(f"Tidings cannot start: {error}")


@contextmanager
def _migration_lock() -> Iterator[None]:
    if settings.TIDINGS_EMBEDDED:
        directory = os.open(settings.TIDINGS_DATA_DIR, os.O_RDONLY)
        try:
            fcntl.flock(directory, fcntl.LOCK_EX)
            yield
        finally:
            os.close(directory)
    else:
        with connection.cursor() as cursor:
            # Released when the connection closes.
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK_ID])
        yield


def wait_until_migrated() -> None:
    reported = None
    while missing := _missing_requirement():
        if missing != reported:
            logger.warning("Waiting for %s", missing)
            reported = missing
        time.sleep(0.5)
    _check_encryption_keys()


def require_migrated() -> None:
    """Exit unless schema and keys are right. A secret saved with a wrong key blocks start-up."""
    if missing := _missing_requirement():
        sys.exit(f"Tidings cannot start: it needs {missing}")
    _check_encryption_keys()


def _missing_requirement() -> str | None:
    try:
        with closing(connection):
            exit_if_schema_is_newer(connection)
            loader = MigrationLoader(connection)
    except OperationalError as error:
        return f"the database: {error}"
    pending = set(loader.graph.nodes) - set(loader.applied_migrations)
    return "`release` to migrate the database" if pending else None


def exit_if_schema_is_newer(database: BaseDatabaseWrapper) -> None:
    """End the process if a later release has migrated the database."""
    loader = MigrationLoader(database)
    known = set(loader.disk_migrations)
    known.update(old for squashed in loader.replacements.values() for old in squashed.replaces)
    unknown = sorted(set(loader.applied_migrations) - known)
    # Ignore apps that the operator has removed: their migrations stay in the table.
    if newer := [f"{app}.{name}" for app, name in unknown if app in loader.migrated_apps]:
        sys.exit(
            f"Tidings cannot start: a later release has migrated the database ({newer[-1]}). "
            "Run that release, or restore a backup from before the upgrade."
        )
