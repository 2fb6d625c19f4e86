"""Counters that never decrease. Rollups do, on a receipt, a replay or a tenant's deletion."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from notifications.models import Total
from notifications.sql import dialect


class TotalRow(Struct):
    channel: str
    status: str
    within_ms: int
    count: int


def add(folded: Iterable[Any]) -> None:
    """Adds appended rollup rows to the totals. Call it in the transaction that folds them."""
    increments: Counter[tuple[str, str, int]] = Counter()
    for row in folded:
        if row.count > 0:
            # A receipt changes a status, but must not count as a second send.
            increments[row.channel, row.status, 0 if row.amends else row.within_ms] += row.count
    rows = [TotalRow(*key, count) for key, count in sorted(increments.items())]
    update = "DO UPDATE SET count = old.count + excluded.count"
    dialect.insert(Total, rows, f"ON CONFLICT (channel, status, within_ms) {update}")


def read() -> list[TotalRow]:
    """Returns the totals. They do not include the rollup rows that are not yet folded."""
    return [TotalRow(*row) for row in Total.objects.values_list(*TotalRow.__struct_fields__)]
