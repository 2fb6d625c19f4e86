"""What a scenario is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tests.harness import Postgres


@dataclass(frozen=True)
class Bench:
    postgres: Postgres
    runs: int
    scale: float
    only: str | None
    providers: Sequence[str]

    @property
    def with_tidings(self) -> bool:
        return self.only != "peer"

    @property
    def with_peer(self) -> bool:
        return self.only != "tidings"

    def size(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def in_turns(self, *trials: Callable[[], float] | None) -> list[list[float]]:
        """Each trial's samples. They take turns, so that a noisy minute falls on all of them."""
        samples: list[list[float]] = [[] for _ in trials]
        for _ in range(self.runs):
            for trial, taken in zip(trials, samples, strict=True):
                if trial:
                    taken.append(trial())
        return samples
