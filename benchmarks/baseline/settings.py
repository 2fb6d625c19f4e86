"""The baseline's Django and Celery settings."""

from environ import Env

env = Env()

SECRET_KEY = env.str("SECRET_KEY")
ALLOWED_HOSTS = ["127.0.0.1"]
INSTALLED_APPS = ["benchmarks.baseline"]
ROOT_URLCONF = "benchmarks.baseline.views"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
DATABASES = {"default": env.db() | {"CONN_MAX_AGE": None}}
REST_FRAMEWORK = {
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "UNAUTHENTICATED_USER": None,
}

CELERY_BROKER_URL = env.str("REDIS_URL")
CELERY_IMPORTS = ["benchmarks.baseline.tasks"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# With the default of 4, a thread pool runs out of tasks and waits for the consumer's next poll.
CELERY_WORKER_PREFETCH_MULTIPLIER = 64
# Without it Celery closes the database connection around every task.
CELERY_DB_REUSE_MAX = 1_000_000
