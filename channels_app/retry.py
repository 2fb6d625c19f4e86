"""How long to wait between attempts."""

from dataclasses import dataclass

MAX_JITTER = 0.2


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    """Exponential backoff with jitter. The defaults retry for about a day."""

    initial_delay: float = 1
    multiplier: float = 2
    max_delay: float = 3600
    max_attempts: int = 35

    def delay(self, failures: int, random_fraction: float) -> float:
        """Seconds to wait after this many failures; `random_fraction` is uniform in [0, 1)."""
        try:
            seconds = self.initial_delay * float(self.multiplier) ** (failures - 1)
        except OverflowError:
            seconds = self.max_delay
        return min(seconds, self.max_delay) * (1 - MAX_JITTER * random_fraction)
