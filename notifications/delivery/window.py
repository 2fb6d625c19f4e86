"""A config's rate limit: a moving window over its recent sends."""

from dataclasses import dataclass

from channels_app.configs import RateLimit

# A send reaches the provider a little after it is claimed, and not always equally late.
MARGIN_SECONDS = 0.05
SLICES = 100


@dataclass(slots=True)
class Window:
    limit: RateLimit
    # [time, count] pairs, oldest first.
    grants: list[list[float]]
    now: float

    def __post_init__(self) -> None:
        self.grants = [grant for grant in self.grants if grant[0] + self._span > self.now]

    @property
    def _span(self) -> float:
        return self.limit.seconds + MARGIN_SECONDS

    def room(self) -> int:
        return max(self.limit.count - int(sum(count for _, count in self.grants)), 0)

    def wait(self) -> float:
        """Seconds until there is room again."""
        return 0 if self.room() else self.grants[0][0] + self._span - self.now

    def take(self, count: int) -> None:
        """Sends in one slice of the window are counted together, as of the latest."""
        width = self.limit.seconds / SLICES
        if self.grants and self.grants[-1][0] // width == self.now // width:
            count += int(self.grants.pop()[1])
        if count:
            self.grants.append([self.now, count])


def ungrant(grants: list[list[float]], limit: RateLimit, at: float, count: int) -> None:
    """Take back sends that were counted at this time, unless they have left the window."""
    for grant in grants:
        if at <= grant[0] <= at + limit.seconds / SLICES:
            grant[1] = max(grant[1] - count, 0)
            return
