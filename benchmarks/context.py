"""The database server and the command-line options that every scenario gets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tests.harness import Postgres


@dataclass(frozen=True)
class Context:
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

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def interleave(self, *measures: Callable[[], float] | None) -> list[list[float]]:
        """Return each function's samples. They run in round robin, so noise affects them alike."""
        samples: list[list[float]] = [[] for _ in measures]
        for _ in range(self.runs):
            for measure, series in zip(measures, samples, strict=True):
                if measure:
                    series.append(measure())
        return samples
