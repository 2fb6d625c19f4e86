"""The embedded data folder: who is using it, and whether its install has moved away."""

import fcntl
import os
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from config.backups import Refused
from config.environment import DATABASE_FILE, SECRETS_FILE

# Holds the keys for production, and keeps the old install from sending what has moved.
MOVED_FILE = "moved.env"
RUNNING = "Tidings is running on {}. Stop it first."


def path(name: str) -> Path:
    return Path(settings.TIDINGS_DATA_DIR, name)


def hold(*, alone: bool) -> None:
    """Until this process ends. Any number may share the folder, but a move has it alone."""
    kept_open = os.open(path(SECRETS_FILE), os.O_RDONLY)
    try:
        fcntl.flock(kept_open, fcntl.LOCK_NB | (fcntl.LOCK_EX if alone else fcntl.LOCK_SH))
    except BlockingIOError:
        busy = RUNNING if alone else "{} is being moved to PostgreSQL."
        raise ImproperlyConfigured(busy.format(settings.TIDINGS_DATA_DIR)) from None
    if path(MOVED_FILE).exists():
        raise ImproperlyConfigured(
            "this install has moved to PostgreSQL, and would send its pending messages again. "
            f"To use it all the same, delete {path(MOVED_FILE)}."
        )


def database() -> Path:
    """A mistyped folder is made afresh at start-up, and must not pass for the install."""
    if not path(DATABASE_FILE).stat().st_size:
        raise Refused(f"{settings.TIDINGS_DATA_DIR} holds no data. Check TIDINGS_DATA_DIR.")
    return path(DATABASE_FILE)


@contextmanager
def database_alone() -> Iterator[sqlite3.Connection]:
    """Also notices what `hold` cannot: another program, or a release that did not take it."""
    with closing(sqlite3.connect(database(), timeout=0)) as source:
        try:
            source.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise Refused(RUNNING.format(settings.TIDINGS_DATA_DIR)) from None
        yield source


def mark_moved() -> None:
    keys = {
        "SECRET_KEY": settings.SECRET_KEY,
        "TIDINGS_ENCRYPTION_KEYS": ",".join(settings.TIDINGS_ENCRYPTION_KEYS),
    }
    moved = path(MOVED_FILE)
    moved.touch(mode=0o600)
    moved.write_text("".join(f"{name}={shlex.quote(value)}\n" for name, value in keys.items()))
    make_durable(moved, moved.parent)


def make_durable(*paths: Path) -> None:
    for each in paths:
        descriptor = os.open(each, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
