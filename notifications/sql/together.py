"""Small writes that arrive at the same moment are committed together.

Whoever gets the turn writes its own item and all that are waiting. Nobody waits for company,
and nobody returns before the commit that holds their item.
"""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from django.db import InterfaceError, OperationalError, connection

T = TypeVar("T")


@dataclass(slots=True)
class _Waiter(Generic[T]):
    item: T
    is_settled: bool = False
    error: BaseException | None = None
    must_go_alone: bool = False


class _Line(Generic[T]):
    def __init__(self) -> None:
        self.waiting: deque[_Waiter[T]] = deque()
        self.turn = threading.Lock()


class Together(Generic[T]):
    def __init__(self, write: Callable[[list[T]], None]) -> None:
        """`write` commits all of its items, or raises and commits none."""
        self._write = write
        self._lines: WeakValueDictionary[Hashable, _Line[T]] = WeakValueDictionary()
        self._finding = threading.Lock()

    def commit(self, item: T, among: Hashable = None) -> None:
        """Only items with the same `among` wait for each other, and so for each other's locks."""
        if connection.in_atomic_block:
            self._write([item])
            return
        with self._finding:
            line = self._lines.get(among) or self._lines.setdefault(among, _Line())
        own = _Waiter(item)
        line.waiting.append(own)
        with line.turn:
            if not own.is_settled:
                self._settle([line.waiting.popleft() for _ in range(len(line.waiting))])
        if own.must_go_alone:
            self._write([item])
        elif own.error:
            raise own.error

    def _settle(self, group: list[_Waiter[T]]) -> None:
        failure: BaseException | None = None
        is_one_items_fault = False
        try:
            self._write([waiter.item for waiter in group])
        except (OperationalError, InterfaceError) as error:
            failure = error
        except BaseException as error:
            failure, is_one_items_fault = error, len(group) > 1 and isinstance(error, Exception)
        for waiter in group:
            waiter.is_settled, waiter.error = True, failure
            waiter.must_go_alone = is_one_items_fault
