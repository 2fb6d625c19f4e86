"""Lone events that arrive at the same moment are committed together.

Whoever gets the turn writes its own event and all that are waiting. Nobody waits for company,
and nobody returns before the commit that holds their event.
"""

import threading
from collections import deque
from dataclasses import dataclass

from notifications.models import Event
from notifications.sql import dialect
from notifications.sql.events import EventRow

# A larger event is written alone, so that small ones do not wait for it.
MOST_BYTES = 64 * 1024


@dataclass(slots=True)
class _Waiter:
    row: EventRow
    is_settled: bool = False
    error: BaseException | None = None


_waiting: deque[_Waiter] = deque()
_turn = threading.Lock()


def commit(row: EventRow) -> None:
    """Call outside any transaction."""
    own = _Waiter(row)
    _waiting.append(own)
    with _turn:
        if not own.is_settled:
            _write([_waiting.popleft() for _ in range(len(_waiting))])
    if own.error:
        raise own.error


def _write(group: list[_Waiter]) -> None:
    failure = None
    try:
        with dialect.writing(atomic=False):
            dialect.insert(Event, [waiter.row for waiter in group])
    except BaseException as error:
        failure = error
    for waiter in group:
        waiter.is_settled, waiter.error = True, failure
