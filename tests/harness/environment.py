import os
import secrets
from pathlib import Path

from cryptography.fernet import Fernet

ROOT = Path(__file__).resolve().parents[2]
LOOPBACK = "127.0.0.0/8,::1/128"
OUR_VARIABLES = (
    "TIDINGS_",
    "CELERY_",
    "DJANGO_",
    "HONCHO_",
    "DATABASE_URL",
    "REDIS_URL",
    "SECRET_KEY",
    "EMAIL_URL",
    "DEFAULT_FROM_EMAIL",
    "WEB_CONCURRENCY",
    "PORT",
)


def outside_environment():
    """The environment without whatever could point a test at the developer's own install."""
    return {name: value for name, value in os.environ.items() if not name.startswith(OUR_VARIABLES)}


def production_secrets():
    return {
        "SECRET_KEY": secrets.token_hex(32),
        "TIDINGS_ENCRYPTION_KEYS": Fernet.generate_key().decode(),
    }
