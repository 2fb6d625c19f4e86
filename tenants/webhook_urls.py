"""How a webhook's URL is shown. Its path and query may hold a token, so only its host is."""

import re
from hashlib import sha256

_URL_WITH_PATH = re.compile(r"(https?://[^/?# ]+)(?!/\Z)[/?#][^ ]*", re.IGNORECASE)


def redact_url(url: str) -> str:
    """Redact everything after the host. Any other text, and a bare host's URL, is unchanged."""
    found = _URL_WITH_PATH.fullmatch(url)
    return f"{found[1]}/[redacted]" if found else url


def webhook_address(url: str) -> str:
    """The address that stands for a URL: different for each, and safe to show. Idempotent."""
    redacted = redact_url(url)
    return url if redacted == url else f"{redacted} ({sha256(url.encode()).hexdigest()[:8]})"
