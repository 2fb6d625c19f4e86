"""What each mode needs before it can start: production's variables, embedded's data directory."""

import json
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.fernet import Fernet
from django.core.exceptions import ImproperlyConfigured

DATABASE_FILE = "tidings.sqlite3"
SECRETS_FILE = "secrets.json"
PRODUCTION_VARIABLES = ("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "TIDINGS_ENCRYPTION_KEYS")


def is_embedded() -> bool:
    return not (os.environ.get("DATABASE_URL") or os.environ.get("REDIS_URL"))


def require_production() -> None:
    missing = [name for name in PRODUCTION_VARIABLES if not os.environ.get(name, "").strip()]
    if missing:
        raise ImproperlyConfigured(f"production needs {', '.join(missing)} to be set.")


def encryption_keys() -> list[str]:
    listed = os.environ.get("TIDINGS_ENCRYPTION_KEYS")
    keys = [key.strip() for key in listed.split(",")] if listed else []
    for position, key in enumerate(keys, 1):
        try:
            Fernet(key)
        except ValueError:
            raise ImproperlyConfigured(
                f"key {position} of TIDINGS_ENCRYPTION_KEYS is not a Fernet key; "
                "make one with `openssl rand -base64 32`."
            ) from None
    return keys


def open_data_dir(directory: Path) -> dict[str, str]:
    """Make the directory and its files if they are new, and return the secrets kept there."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    database, kept = directory / DATABASE_FILE, directory / SECRETS_FILE
    in_use = database.exists()
    if not kept.exists():
        if in_use and not encryption_keys():
            raise ImproperlyConfigured(
                f"{kept} is missing, and the database beside it cannot be read without it."
            )
        _write_secrets(kept)
    # SQLite gives its journal files the permissions of the database.
    database.touch(mode=0o600)
    return dict(json.loads(kept.read_bytes()))


def _write_secrets(path: Path) -> None:
    made = {"secret_key": secrets.token_hex(32), "encryption_key": Fernet.generate_key().decode()}
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        json.dump(made, draft)
        draft.flush()
        os.fsync(draft.fileno())
        # A link appears whole and never replaces, so racing first starts agree on the winner.
        with suppress(FileExistsError):
            os.link(draft.name, path)
