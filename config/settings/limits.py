"""Limits on sizes, times and rates; test mode, allowed networks and custom providers."""

from ipaddress import IPv4Network, IPv6Network, ip_network

from django.core.exceptions import ImproperlyConfigured
from environ import Env

env = Env()
KB = 1024
MB = 1024 * KB


def _networks(name: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(cidr.strip(), strict=False) for cidr in env.list(name, default=[])]


TIDINGS_MAX_EVENT_BYTES = env.int("TIDINGS_MAX_EVENT_BYTES", 5 * MB)
TIDINGS_MAX_REQUEST_BYTES = env.int("TIDINGS_MAX_REQUEST_BYTES", 25 * MB)
TIDINGS_MAX_BATCH_EVENTS = env.int("TIDINGS_MAX_BATCH_EVENTS", 1000)
TIDINGS_MAX_JSON_DEPTH = env.int("TIDINGS_MAX_JSON_DEPTH", 64)
# More values than an event of 5 MB can hold.
TIDINGS_MAX_JSON_VALUES = env.int("TIDINGS_MAX_JSON_VALUES", 3_000_000)
TIDINGS_MAX_LISTED_RECIPIENTS = env.int("TIDINGS_MAX_LISTED_RECIPIENTS", 1000)
TIDINGS_MAX_TOPIC_RECIPIENTS = env.int("TIDINGS_MAX_TOPIC_RECIPIENTS", 1_000_000)
TIDINGS_MAX_UPLOAD_ROWS = env.int("TIDINGS_MAX_UPLOAD_ROWS", 1_000_000)
TIDINGS_MAX_UNPACKED_BYTES = env.int("TIDINGS_MAX_UNPACKED_BYTES", 512 * MB)
TIDINGS_MAX_TEMPLATE_BYTES = env.int("TIDINGS_MAX_TEMPLATE_BYTES", 256 * KB)
TIDINGS_MAX_RENDERED_BYTES = env.int("TIDINGS_MAX_RENDERED_BYTES", MB)
TIDINGS_MAX_LOOP_TURNS = env.int("TIDINGS_MAX_LOOP_TURNS", 100_000)
TIDINGS_MAX_RENDER_SECONDS = env.float("TIDINGS_MAX_RENDER_SECONDS", 1.0)
TIDINGS_MAX_PROVIDER_SECONDS = env.float("TIDINGS_MAX_PROVIDER_SECONDS", 15.0)
# How long an incoming request may wait behind its tenant's other requests.
TIDINGS_MAX_TURN_WAIT_SECONDS = env.float("TIDINGS_MAX_TURN_WAIT_SECONDS", 30.0)
TIDINGS_MAX_KEPT_REPLY_BYTES = env.int("TIDINGS_MAX_KEPT_REPLY_BYTES", 4 * KB)
TIDINGS_MAX_HELD_SECONDS = env.int("TIDINGS_MAX_HELD_SECONDS", 3 * 24 * 3600)
TIDINGS_IDEMPOTENCY_SECONDS = env.int("TIDINGS_IDEMPOTENCY_SECONDS", 24 * 3600)
DATA_UPLOAD_MAX_MEMORY_SIZE = TIDINGS_MAX_REQUEST_BYTES

# The default limit on a tenant's API requests.
_rate = {
    "count": env.int("TIDINGS_RATE_LIMIT_COUNT", 0),
    "seconds": env.int("TIDINGS_RATE_LIMIT_SECONDS", 60),
}
if _rate["count"] < 0 or _rate["seconds"] < 1:
    raise ImproperlyConfigured("TIDINGS_RATE_LIMIT_COUNT must be 0 or more, _SECONDS 1 or more.")
TIDINGS_RATE_LIMIT = _rate if _rate["count"] else None

TIDINGS_LEASE_SECONDS = env.float("TIDINGS_LEASE_SECONDS", 30.0)
TIDINGS_WHATSAPP_POLL_SECONDS = env.float("TIDINGS_WHATSAPP_POLL_SECONDS", 60.0)
TIDINGS_TEST_MODE = env.bool("TIDINGS_TEST_MODE", False)
TIDINGS_ALLOWED_NETWORKS = _networks("TIDINGS_ALLOWED_NETWORKS")
# Clients in these networks may log in to the SMTP entrance without TLS.
TIDINGS_SMTP_TRUSTED_NETWORKS = _networks("TIDINGS_SMTP_TRUSTED_NETWORKS")
# Dotted paths of the operator's own Provider classes.
TIDINGS_PROVIDERS = [path.strip() for path in env.list("TIDINGS_PROVIDERS", default=[])]
