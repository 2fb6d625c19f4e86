"""How long to wait between attempts."""

from dataclasses import dataclass

JITTER = 0.2


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    """The defaults span about a day."""

    initial_delay: float = 1
    multiplier: float = 2
    max_delay: float = 3600
    max_attempts: int = 35

    def delay(self, failures: int, chance: float) -> float:
        """Seconds to wait after this many failures; `chance` is uniform in [0, 1)."""
        try:
            grown = self.initial_delay * float(self.multiplier) ** (failures - 1)
        except OverflowError:
            grown = self.max_delay
        return min(grown, self.max_delay) * (1 - JITTER * chance)
