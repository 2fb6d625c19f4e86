"""A tenant's API rate limit, counted in Redis; without Redis, each process counts for itself."""

import logging
import math
import threading
import time
from functools import cache

import redis
from django.conf import settings
from limits import RateLimitItem, RateLimitItemPerSecond
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter
from redis.backoff import NoBackoff
from redis.retry import Retry
from rest_framework.exceptions import Throttled

from tenants.access import TenantRef
from tenants.profile import profile_of

logger = logging.getLogger(__name__)
# The most that a request loses by being the one to find Redis gone.
TIMEOUT_SECONDS = 0.1
PROBE_SECONDS = 1


def spend(tenant: TenantRef, recipient: str | None = None) -> None:
    """Count a request, or refuse it. A recipient's browser cannot use up the producers' count."""
    limit = profile_of(tenant.id, tenant.version).rate_limit or settings.TIDINGS_RATE_LIMIT
    if not limit:
        return
    count, seconds = limit["count"], limit["seconds"]
    item = RateLimitItemPerSecond(count, seconds, "tidings")
    if wait := _counter(settings.REDIS_URL).wait(item, f"{tenant.id}:{recipient or ''}"):
        raise Throttled(wait, f"The tenant's rate limit is {count:,} requests in {seconds:,} s.")


class Counter:
    def __init__(self, url: str) -> None:
        self.local = FixedWindowRateLimiter(MemoryStorage())
        self.shared = FixedWindowRateLimiter(_redis(url)) if url else self.local
        self.away = threading.Lock()

    def wait(self, item: RateLimitItem, key: str) -> int:
        """0 if the request may pass; otherwise the seconds until one may."""
        if not self.away.locked():
            try:
                return _wait(self.shared, item, key)
            except redis.RedisError as error:
                if self.away.acquire(blocking=False):
                    logger.warning("Without Redis, rate limits are counted by process: %s", error)
                    threading.Thread(target=self._probe, name="rate-limits", daemon=True).start()
        return _wait(self.local, item, key)

    def _probe(self) -> None:
        """On a thread of its own, so that no request waits to learn whether Redis is back."""
        time.sleep(PROBE_SECONDS)
        while not self.shared.storage.check():
            time.sleep(PROBE_SECONDS)
        self.away.release()


def _redis(url: str) -> RedisStorage:
    pool = redis.ConnectionPool.from_url(
        url,
        socket_connect_timeout=TIMEOUT_SECONDS,
        socket_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )
    return RedisStorage(url, connection_pool=pool)


def _wait(limiter: FixedWindowRateLimiter, item: RateLimitItem, key: str) -> int:
    if limiter.hit(item, key):
        return 0
    # Redis rounds the time that is left to the nearest second.
    left = limiter.get_window_stats(item, key).reset_time - time.time() + 0.5
    return min(max(math.ceil(left), 1), item.get_expiry())


_counter = cache(Counter)
