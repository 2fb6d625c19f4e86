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

from config import versions
from tenants import rekeying

logger = logging.getLogger(__name__)
ADVISORY_LOCK = int.from_bytes(b"tidings")


def migrate(verbosity: int = 0) -> None:
    with closing(connection), _one_at_a_time():
        versions.refuse_later(connection)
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


def require_migrated() -> None:
    """For commands that do not wait. A secret stored under a wrong key would stop every start."""
    if obstacle := _obstacle():
        sys.exit(f"Tidings cannot start: it needs {obstacle}")
    _check_keys()


def _obstacle() -> str | None:
    try:
        with closing(connection):
            versions.refuse_later(connection)
            pending = versions.is_behind(connection)
    except OperationalError as error:
        return f"the database: {error}"
    return "`release` to migrate the database" if pending else None
