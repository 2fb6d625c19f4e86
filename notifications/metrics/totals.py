"""Counters that only rise. Rollups fall with each receipt, replay and deleted tenant."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from notifications.models import Total
from notifications.sql import dialect


class Gain(Struct):
    channel: str
    status: str
    within_ms: int
    count: int


def keep(folded: Iterable[Any]) -> None:
    """Call in the transaction that folds these appended rollups."""
    gains: Counter[tuple[str, str, int]] = Counter()
    for row in folded:
        if row.count > 0:
            # A receipt changes a status, but is no second send.
            gains[row.channel, row.status, 0 if row.amends else row.within_ms] += row.count
    dialect.insert(
        Total,
        [Gain(*kind, count) for kind, count in sorted(gains.items())],
        "ON CONFLICT (channel, status, within_ms) DO UPDATE SET count = old.count + excluded.count",
    )


def read() -> list[Gain]:
    """From totals alone, which nothing deletes. They trail the rollups by one fold."""
    return [Gain(*row) for row in Total.objects.values_list(*Gain.__struct_fields__)]
