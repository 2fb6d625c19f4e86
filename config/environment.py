"""What each mode needs before it can start: production's variables, embedded's data directory."""

import json
import os
import re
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


def refuse_unloaded_env_file() -> None:
    """Without production's `.env`, a command would succeed on an embedded database instead."""
    env_file = Path(".env")
    if not is_embedded() or os.environ.get("TIDINGS_DATA_DIR") or not env_file.is_file():
        return
    names = re.findall(r"(?m)^(?:export +)?(\w+)=\S", env_file.read_text(errors="replace"))
    if set(names) >= set(PRODUCTION_VARIABLES):
        raise ImproperlyConfigured(
            ".env describes a production install, but is not loaded. Put `honcho run` before the "
            "command, or set TIDINGS_DATA_DIR=data to use the embedded install."
        )


def encryption_keys() -> list[str]:
    value = os.environ.get("TIDINGS_ENCRYPTION_KEYS")
    keys = [key.strip() for key in value.split(",")] if value else []
    for position, key in enumerate(keys, 1):
        try:
            Fernet(key)
        except ValueError:
            raise ImproperlyConfigured(
                f"key {position} of TIDINGS_ENCRYPTION_KEYS is not a Fernet key; "
                "make one with `openssl rand -base64 32`."
            ) from None
    return keys


def prepare_data_dir(directory: Path) -> dict[str, str]:
    """Create the directory and its files if they are missing, and return the stored secrets."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    database, secrets_file = directory / DATABASE_FILE, directory / SECRETS_FILE
    has_database = database.exists()
    if not secrets_file.exists():
        if has_database and not encryption_keys():
            raise ImproperlyConfigured(
                f"{secrets_file} is missing, and the database beside it cannot be read without it."
            )
        _write_secrets(secrets_file)
    # SQLite gives its journal files the permissions of the database.
    database.touch(mode=0o600)
    return dict(json.loads(secrets_file.read_bytes()))


def _write_secrets(path: Path) -> None:
    generated = {
        "secret_key": secrets.token_hex(32),
        "encryption_key": Fernet.generate_key().decode(),
    }
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as temporary:
        json.dump(generated, temporary)
        temporary.flush()
        os.fsync(temporary.fileno())
        # Linking is atomic and never overwrites, so concurrent first starts get the same secrets.
        with suppress(FileExistsError):
            os.link(temporary.name, path)
