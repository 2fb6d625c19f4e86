"""Django and DRF: apps, middleware, hosts and mail."""

from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from config.environment import is_embedded

env = Env()
BASE_DIR = Path(__file__).resolve().parents[2]

DEBUG = env.bool("TIDINGS_DEBUG", False)
if DEBUG and not is_embedded():
    raise ImproperlyConfigured(
        "production cannot use TIDINGS_DEBUG, whose pages show settings and data to any visitor."
    )
TIDINGS_PUBLIC_URL = env.str("TIDINGS_PUBLIC_URL", "http://127.0.0.1:8000").rstrip("/")
_public = urlsplit(TIDINGS_PUBLIC_URL)
ALLOWED_HOSTS = [_public.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SESSION_COOKIE_SECURE else 0
# Off by default: it also applies to subdomains, and redirects forever behind an untrusted proxy.
SECURE_SSL_REDIRECT = env.bool("TIDINGS_HTTPS_ONLY", False)
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT
SECURE_SSL_HOST = _public.netloc
# An API client would follow a redirected POST with a GET, and mistake the 200 for success.
SECURE_REDIRECT_EXEMPT = [r"^(api/v1|webhooks|callbacks)/", r"^(healthz|readyz|metrics)$"]
if SECURE_SSL_REDIRECT and _public.scheme != "https":
    raise ImproperlyConfigured("TIDINGS_HTTPS_ONLY needs an https TIDINGS_PUBLIC_URL.")

INSTALLED_APPS = [
    "unfold",
    "unfold.contrib.filters",
    "unfold.contrib.forms",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "tenants",
    "channels_app",
    "notifications",
    "config",
]
# For pages: the admin, the preference page, the API reference and static files.
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # Before MessageMiddleware, so that a stored response includes the messages' cookie.
    "tenants.admin.submissions.SubmitOnceMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    # Last, so that Content-Length is set after it.
    "notifications.admin.redaction.RedactLinksMiddleware",
]
# Used instead of MIDDLEWARE for the API, webhooks, callbacks, probes and metrics; see wsgi.py.
# These need no sessions, cookies or static files, and each middleware slows down intake.
API_MIDDLEWARE = ["django.middleware.security.SecurityMiddleware"]
ROOT_URLCONF = "config.urls"
CSRF_FAILURE_VIEW = "config.http.errors.csrf_failure"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
# Static files are served from the installed packages, so no install has a collect step.
WHITENOISE_USE_FINDERS = True

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_TZ = True

AUTH_USER_MODEL = "tenants.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["tenants.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["tenants.api.bodies.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["notifications.api.redaction.RedactingRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "tenants.api.bodies.JsonOnlyNegotiation",
    "DEFAULT_PAGINATION_CLASS": "tenants.api.lists.NewestFirstPagination",
    "DEFAULT_FILTER_BACKENDS": ["tenants.api.lists.SerializerFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "tenants.api.schema.ApiSchema",
    "EXCEPTION_HANDLER": "notifications.api.redaction.handle_error",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tidings",
    "DESCRIPTION": "Send events. Tidings picks the recipients, delivers and explains each message.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "DeliveryStatus": "notifications.states.Status",
        "EventStatus": "notifications.states.EventStatus",
        "SkipReason": "notifications.models.notifications.SkipReason",
        "ReasonEnum": "notifications.models.recipients.Suppression.Reason",
        "UploadStatus": "notifications.models.uploads.UploadStatus",
        "UploadKind": "notifications.models.uploads.UploadKind",
        "ChannelEnum": "channels_app.models.configs.CHANNEL_CHOICES",
        "PersonalChannel": "notifications.recipients.people.PERSONAL_CHANNELS",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# The platform's own mail. Without EMAIL_URL, an embedded install prints it.
globals().update(env.email_url("EMAIL_URL", "consolemail://"))
if not (env.str("EMAIL_URL", "") or is_embedded()):
    EMAIL_BACKEND = "config.no_mail.Backend"
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.str("DEFAULT_FROM_EMAIL", f"Tidings <tidings@{_public.hostname}>")
