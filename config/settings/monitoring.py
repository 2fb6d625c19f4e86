"""Logs and metrics."""

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from config import environment

env = Env()
FORMATTERS = {"json": "config.logs.Json", "plain": "config.logs.Plain"}

# Not env.str(), which takes a leading "$" for the name of another variable.
TIDINGS_METRICS_TOKEN = env.ENVIRON.get("TIDINGS_METRICS_TOKEN", "")

_format = env.str("TIDINGS_LOG_FORMAT", "") or ("plain" if environment.is_embedded() else "json")
if _format not in FORMATTERS:
    raise ImproperlyConfigured("TIDINGS_LOG_FORMAT must be json or plain.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"chosen": {"()": FORMATTERS[_format]}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "chosen"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # Its lines hold paths, and those hold tokens. config.request_log stands in for it.
        "django.request": {"level": "CRITICAL"},
        **{
            app: {"level": env.str("TIDINGS_LOG_LEVEL", "INFO")}
            for app in ("config", "notifications", "channels_app", "tenants")
        },
    },
}
