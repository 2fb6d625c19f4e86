"""The database, broker, cache and secrets: the only settings that differ between the two modes."""

from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from config import environment

env = Env()

TIDINGS_EMBEDDED = environment.is_embedded()
TIDINGS_DATA_DIR = Path(env.str("TIDINGS_DATA_DIR", "") or "data").resolve()
TIDINGS_ENCRYPTION_KEYS = environment.encryption_keys()
# Not env.str(), which reads a value that starts with "$" as the name of another variable.
SECRET_KEY = env.ENVIRON.get("SECRET_KEY", "")
REDIS_URL = env.str("REDIS_URL", "")
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or REDIS_URL or "memory://localhost"
TIDINGS_INTAKE_URL = env.str("TIDINGS_INTAKE_URL", "")
TIDINGS_INTAKE_QUEUE = env.str("TIDINGS_INTAKE_QUEUE", "") or "tidings.events"
if TIDINGS_INTAKE_URL and not TIDINGS_INTAKE_URL.startswith(("amqp://", "amqps://")):
    raise ImproperlyConfigured("TIDINGS_INTAKE_URL must start with amqp:// or amqps://.")
TIDINGS_SMTP_PORT = int(env.str("TIDINGS_SMTP_PORT", "") or 0)
TIDINGS_SMTP_CERT_FILE = env.str("TIDINGS_SMTP_CERT_FILE", "")
TIDINGS_SMTP_KEY_FILE = env.str("TIDINGS_SMTP_KEY_FILE", "")

_database: dict[str, Any]
_cache: dict[str, Any]

if TIDINGS_EMBEDDED:
    _secrets = environment.prepare_data_dir(TIDINGS_DATA_DIR)
    SECRET_KEY = SECRET_KEY or _secrets["secret_key"]
    TIDINGS_ENCRYPTION_KEYS.append(_secrets["encryption_key"])
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": TIDINGS_DATA_DIR / environment.DATABASE_FILE,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        },
    }
    _cache = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
else:
    environment.require_production()
    if not env.str("DATABASE_URL").startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://.")
    if not REDIS_URL.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://.")
    _database = env.db_url("DATABASE_URL")
    _database |= {"ENGINE": "config.postgres", "CONN_HEALTH_CHECKS": True}
    # A server that becomes unreachable must cause an error, not block a thread for hours.
    _database["OPTIONS"] = {
        "connect_timeout": 3,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "tcp_user_timeout": 25_000,
        # Lets the hot path prepare its statements. The ORM never does.
        "prepare_threshold": 5,
        **_database.get("OPTIONS", {}),
    }
    _cache = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "tidings",
        "OPTIONS": {"socket_connect_timeout": 2, "socket_timeout": 2},
    }

DATABASES: dict[str, Any] = {"default": {"CONN_MAX_AGE": None, **_database}}
CACHES = {"default": _cache}
