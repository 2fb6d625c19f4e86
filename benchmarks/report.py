"""Measured figures and their targets, formatted as text or JSON."""

import json
import operator
from dataclasses import asdict, dataclass, field
from statistics import median
from typing import Literal

COMPARISONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


def format_number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Figure:
    """A sample from each run. With no samples, that side was not measured."""

    name: str
    samples: list[float]
    unit: str

    def __str__(self) -> str:
        spread = f"{format_number(min(self.samples))} to {format_number(max(self.samples))}"
        return f"{self.name}: {format_number(median(self.samples))} {self.unit} ({spread})"


@dataclass(frozen=True)
class Target:
    comparison: Literal["at least", "at most", "under"]
    limit: float


@dataclass(frozen=True)
class Row:
    """One result. Its value is the median of `figure`, divided by that of `against` if given."""

    name: str
    figure: Figure
    target: Target | None
    against: Figure | None = None
    details: tuple[Figure, ...] = ()
    note: str = ""

    @property
    def value(self) -> float | None:
        if not self.figure.samples or (self.against and not self.against.samples):
            return None
        return median(self.figure.samples) / (median(self.against.samples) if self.against else 1)

    @property
    def met(self) -> bool | None:
        if self.value is None or self.target is None:
            return None
        return bool(COMPARISONS[self.target.comparison](self.value, self.target.limit))

    def __str__(self) -> str:
        unit = "×" if self.against else f" {self.figure.unit}"
        value = "not compared" if self.value is None else format_number(self.value) + unit
        verdict = {True: "met", False: "MISSED", None: "-"}[self.met]
        goal = self.target
        target = f"; target {goal.comparison} {format_number(goal.limit)}{unit}" if goal else ""
        figures = [f for f in (self.figure, self.against, *self.details) if f and f.samples]
        lines = [f"  {verdict:7}{self.name}: {value}{target}", *figures, self.note]
        return f"\n{'':11}".join(str(line) for line in lines if line)


@dataclass
class Section:
    scenario: str
    title: str
    rows: list[Row] = field(default_factory=list)
    error: str = ""


def summary(sections: list[Section]) -> str:
    with_targets = [row for section in sections for row in section.rows if row.met is not None]
    missed = [f"MISSED {row.name}" for row in with_targets if not row.met]
    failed = [f"FAILED {section.scenario}" for section in sections if section.error]
    met = f"{len(with_targets) - len(missed)} of {len(with_targets)} targets met."
    return "\n".join([met, *missed, *failed])


def as_json(environment: dict[str, str], sections: list[Section]) -> str:
    results = [
        asdict(section)
        | {"rows": [asdict(row) | {"value": row.value, "met": row.met} for row in section.rows]}
        for section in sections
    ]
    return json.dumps({"about": environment, "results": results}, indent=2) + "\n"
