"""Settings of the tests that run in pytest's own process; conftest.py sets their environment."""

from config.settings import *  # noqa: F403
from config.settings import DATABASES, TIDINGS_DATA_DIR, TIDINGS_EMBEDDED

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each new test client begins by scanning every static file.
WHITENOISE_AUTOREFRESH = True

if TIDINGS_EMBEDDED:
    # A file, because threads cannot share Django's default in-memory database.
    DATABASES["default"]["TEST"] = {"NAME": str(TIDINGS_DATA_DIR / "test.sqlite3")}
