"""A tenant's API rate limit, counted in Redis. Without Redis, each process counts separately."""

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
# The longest that a request waits when Redis is down.
REDIS_TIMEOUT_SECONDS = 0.1
PROBE_INTERVAL_SECONDS = 1


def count_request(tenant: TenantRef, recipient: str | None = None) -> None:
    """Count a request, or raise Throttled. Each recipient has a count apart from the tenant's."""
    limit = profile_of(tenant.id, tenant.version).rate_limit or settings.TIDINGS_RATE_LIMIT
    if not limit:
        return
    count, seconds = limit["count"], limit["seconds"]
    item = RateLimitItemPerSecond(count, seconds, "tidings")
    if wait := _limiter_for(settings.REDIS_URL).hit(item, f"{tenant.id}:{recipient or ''}"):
        raise Throttled(wait, f"The tenant's rate limit is {count:,} requests in {seconds:,} s.")


class RateLimiter:
    def __init__(self, url: str) -> None:
        self.local = FixedWindowRateLimiter(MemoryStorage())
        self.shared = FixedWindowRateLimiter(_redis_storage(url)) if url else self.local
        # Locked while Redis is down.
        self.redis_down = threading.Lock()

    def hit(self, item: RateLimitItem, key: str) -> int:
        """Count a request. Return 0 if it is allowed, or else the seconds to wait."""
        if not self.redis_down.locked():
            try:
                return _hit(self.shared, item, key)
            except redis.RedisError as error:
                if self.redis_down.acquire(blocking=False):
                    logger.warning("Without Redis, rate limits are counted by process: %s", error)
                    threading.Thread(target=self._probe, name="rate-limits", daemon=True).start()
        return _hit(self.local, item, key)

    def _probe(self) -> None:
        """Poll Redis until it is back. This runs in a thread, so that no request waits for it."""
        time.sleep(PROBE_INTERVAL_SECONDS)
        while not self.shared.storage.check():
            time.sleep(PROBE_INTERVAL_SECONDS)
        self.redis_down.release()


def _redis_storage(url: str) -> RedisStorage:
    pool = redis.ConnectionPool.from_url(
        url,
        socket_connect_timeout=REDIS_TIMEOUT_SECONDS,
        socket_timeout=REDIS_TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )
    return RedisStorage(url, connection_pool=pool)


def _hit(limiter: FixedWindowRateLimiter, item: RateLimitItem, key: str) -> int:
    if limiter.hit(item, key):
        return 0
    # Redis rounds the time that is left to the nearest second.
    left = limiter.get_window_stats(item, key).reset_time - time.time() + 0.5
    return min(max(math.ceil(left), 1), item.get_expiry())


_limiter_for = cache(RateLimiter)
