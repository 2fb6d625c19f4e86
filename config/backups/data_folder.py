"""The embedded data folder: its locks, its backup, and the file that marks it as moved."""

import fcntl
import os
import shlex
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from config.backups import DataCopyError
from config.environment import DATABASE_FILE, SECRETS_FILE

# Holds the keys for production, and stops the old install from sending the moved messages again.
MOVED_FILE = "moved.env"
RUNNING_MESSAGE = "Tidings is running on {}. Stop it first."


def path(name: str) -> Path:
    return Path(settings.TIDINGS_DATA_DIR, name)


def lock(*, exclusive: bool) -> None:
    """Lock the folder until this process ends. A move needs an exclusive lock; others share it."""
    descriptor = os.open(path(SECRETS_FILE), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_NB | (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH))
    except BlockingIOError:
        message = RUNNING_MESSAGE if exclusive else "{} is being moved to PostgreSQL."
        raise ImproperlyConfigured(message.format(settings.TIDINGS_DATA_DIR)) from None
    if path(MOVED_FILE).exists():
        raise ImproperlyConfigured(
            "this install has moved to PostgreSQL, and would send its pending messages again. "
            f"To use it anyway, delete {path(MOVED_FILE)}."
        )


def database_path() -> Path:
    """Return the database's path. An empty one is an error: start-up creates a mistyped folder."""
    if not path(DATABASE_FILE).stat().st_size:
        raise DataCopyError(f"{settings.TIDINGS_DATA_DIR} holds no data. Check TIDINGS_DATA_DIR.")
    return path(DATABASE_FILE)


@contextmanager
def open_exclusively() -> Iterator[sqlite3.Connection]:
    """Open the database with SQLite's own lock, which also detects programs that skip `lock`."""
    with closing(sqlite3.connect(database_path(), timeout=0)) as source:
        try:
            source.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise DataCopyError(RUNNING_MESSAGE.format(settings.TIDINGS_DATA_DIR)) from None
        yield source


def back_up(target: Path) -> None:
    """Copy the running install to the new folder `target`. It appears complete, or not at all."""
    database = database_path()
    if target.exists():
        raise DataCopyError(f"{target} exists. Give the name of a new folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as scratch:
        draft = Path(scratch, "backup")
        draft.mkdir(mode=0o700)
        (draft / DATABASE_FILE).touch(mode=0o600)
        with closing(sqlite3.connect(database, timeout=60)) as source:
            # One read transaction, which blocks no writer and does not copy deleted rows.
            source.execute("VACUUM INTO ?", [str(draft / DATABASE_FILE)])
        shutil.copy(path(SECRETS_FILE), draft)
        _fsync(*draft.iterdir(), draft)
        draft.rename(target)
    _fsync(target.parent)


def mark_moved() -> None:
    keys = {
        "SECRET_KEY": settings.SECRET_KEY,
        "TIDINGS_ENCRYPTION_KEYS": ",".join(settings.TIDINGS_ENCRYPTION_KEYS),
    }
    moved = path(MOVED_FILE)
    moved.touch(mode=0o600)
    moved.write_text("".join(f"{name}={shlex.quote(value)}\n" for name, value in keys.items()))
    _fsync(moved, moved.parent)


def _fsync(*paths: Path) -> None:
    for each in paths:
        descriptor = os.open(each, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
