"""A copy of the embedded data folder as of one instant, taken while Tidings runs."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from config.backups import Refused, folder
from config.environment import DATABASE_FILE, SECRETS_FILE


def write(target: Path) -> None:
    """The folder appears whole, or not at all."""
    database = folder.database()
    if target.exists():
        raise Refused(f"{target} exists. Give the name of a new folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as scratch:
        draft = Path(scratch, "backup")
        draft.mkdir(mode=0o700)
        (draft / DATABASE_FILE).touch(mode=0o600)
        with closing(sqlite3.connect(database, timeout=60)) as source:
            # One read transaction, which holds up no writer and leaves deleted rows behind.
            source.execute("VACUUM INTO ?", [str(draft / DATABASE_FILE)])
        shutil.copy(folder.path(SECRETS_FILE), draft)
        folder.make_durable(*draft.iterdir(), draft)
        draft.rename(target)
    folder.make_durable(target.parent)
