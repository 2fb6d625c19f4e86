"""Migrating the database, and waiting for another process to."""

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
from django.db.migrations.executor import MigrationExecutor

from tenants import rekeying

logger = logging.getLogger(__name__)
ADVISORY_LOCK = int.from_bytes(b"tidings")


def migrate(verbosity: int = 0) -> None:
    with closing(connection), _one_at_a_time():
        call_command("migrate", interactive=False, verbosity=verbosity)
    _check_keys()


def _check_keys() -> None:
    """With the wrong keys it would accept events that it can never send."""
    try:
        with closing(connection):
            rekeying.check()
    except rekeying.WrongKeys as error:
        sys.exit(f"Tidings cannot start: {error}")


@contextmanager
def _one_at_a_time() -> Iterator[None]:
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
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        yield


def wait_until_migrated() -> None:
    reported = None
    while obstacle := _obstacle():
        if obstacle != reported:
            logger.warning("Waiting for %s", obstacle)
            reported = obstacle
        time.sleep(0.5)
    _check_keys()


def _obstacle() -> str | None:
    try:
        with closing(connection):
            executor = MigrationExecutor(connection)
            pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    except OperationalError as error:
        return f"the database: {error}"
    return "`release` to migrate the database" if pending else None
