"""A config's rate limit: a sliding window over its recent sends."""

from dataclasses import dataclass, field

from channels_app.configs import RateLimit
from notifications.states import Priority

# A send reaches the provider a little after it is claimed, and that delay varies.
MARGIN_SECONDS = 0.05
SLICES = 100
# One send in this many is reserved for urgent messages.
RESERVE_DIVISOR = 10
# In a window this short an urgent message waits little anyway, so nothing is reserved.
MAX_SECONDS_WITHOUT_RESERVE = 1


def ordinary_share(limit: int) -> int:
    """The limit without the urgent reserve, which is rounded up but is never the whole limit."""
    return max(limit * (RESERVE_DIVISOR - 1) // RESERVE_DIVISOR, min(limit, 1))


@dataclass(slots=True)
class SlidingWindow:
    limit: RateLimit
    # [time, count] pairs, oldest first.
    grants: list[list[float]]
    now: float
    # The config's free slots, which no claim may exceed either.
    free_slots: int
    used: int = field(init=False)

    def __post_init__(self) -> None:
        self.grants = [grant for grant in self.grants if grant[0] + self._span > self.now]
        self.used = int(sum(count for _, count in self.grants))

    @property
    def _span(self) -> float:
        return self.limit.seconds + MARGIN_SECONDS

    def remaining(self, priority: int = Priority.NORMAL) -> int:
        count, is_short = self.limit.count, self.limit.seconds <= MAX_SECONDS_WITHOUT_RESERVE
        allowed = count if is_short or priority == Priority.URGENT else ordinary_share(count)
        return max(allowed - self.used, 0)

    def wait(self) -> float:
        """Seconds until another send that is not urgent may be allowed."""
        return 0 if self.remaining() else self.grants[0][0] + self._span - self.now

    def allows(self, priority: int) -> bool:
        return self.free_slots > 0 and self.remaining(priority) > 0

    def take(self) -> None:
        """Count a send. Those in one slice of the window share an entry, with the latest time."""
        width, count = self.limit.seconds / SLICES, 1
        if self.grants and self.grants[-1][0] // width == self.now // width:
            count += int(self.grants.pop()[1])
        self.grants.append([self.now, count])
        self.used, self.free_slots = self.used + 1, self.free_slots - 1


def refund_sends(grants: list[list[float]], limit: RateLimit, at: float, count: int) -> None:
    """Uncount sends that were counted at this time, unless they have left the window."""
    for grant in grants:
        if at <= grant[0] <= at + limit.seconds / SLICES:
            grant[1] = max(grant[1] - count, 0)
            return
