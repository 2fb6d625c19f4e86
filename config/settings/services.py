"""The database, broker, cache and secrets: the only settings that differ between the two modes."""

from pathlib import Path
from typing import Any

from environ import Env

env = Env()

TIDINGS_EMBEDDED = not (env.str("DATABASE_URL", "") or env.str("REDIS_URL", ""))
TIDINGS_DATA_DIR = Path(env.str("TIDINGS_DATA_DIR", "data")).resolve()
SECRET_KEY = env.str("SECRET_KEY", "development")
TIDINGS_ENCRYPTION_KEYS = env.list("TIDINGS_ENCRYPTION_KEYS", default=["A" * 43 + "="])
DATABASES: dict[str, Any] = {"default": env.db_url("DATABASE_URL", "sqlite://:memory:")}
