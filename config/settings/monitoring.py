"""Logs and metrics."""

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from config import environment

env = Env()
FORMATTERS = {"json": "config.logs.JsonFormatter", "plain": "config.logs.PlainFormatter"}

# Not env.str(), which reads a value that starts with "$" as the name of another variable.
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
        # It logs paths, which may hold tokens. config.http.request_log replaces it.
        "django.request": {"level": "CRITICAL"},
        # aiosmtpd logs what clients write. The SMTP handler logs its own lines.
        "mail.log": {"level": "CRITICAL"},
        **{
            app: {"level": env.str("TIDINGS_LOG_LEVEL", "INFO")}
            for app in ("config", "notifications", "channels_app", "tenants")
        },
    },
}
