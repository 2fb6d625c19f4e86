"""Group commit: the thread that takes the lock writes every queued item in one transaction.

No thread delays its write to build a batch, and none returns before its item is committed.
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
class _Write(Generic[T]):
    item: T
    is_done: bool = False
    error: BaseException | None = None
    must_retry_alone: bool = False


class _Group(Generic[T]):
    def __init__(self) -> None:
        self.queued: deque[_Write[T]] = deque()
        self.lock = threading.Lock()


class GroupCommit(Generic[T]):
    def __init__(self, write: Callable[[list[T]], None]) -> None:
        """`write` commits all of its items, or raises and commits none."""
        self._write = write
        self._groups: WeakValueDictionary[Hashable, _Group[T]] = WeakValueDictionary()
        self._groups_lock = threading.Lock()

    def commit(self, item: T, among: Hashable = None) -> None:
        """Only items with the same `among` share a transaction, and wait for each other's locks."""
        if connection.in_atomic_block:
            self._write([item])
            return
        with self._groups_lock:
            group = self._groups.get(among) or self._groups.setdefault(among, _Group())
        own = _Write(item)
        group.queued.append(own)
        with group.lock:
            if not own.is_done:
                self._write_all([group.queued.popleft() for _ in range(len(group.queued))])
        if own.must_retry_alone:
            self._write([item])
        elif own.error:
            raise own.error

    def _write_all(self, writes: list[_Write[T]]) -> None:
        failure: BaseException | None = None
        may_be_one_bad_item = False
        try:
            self._write([write.item for write in writes])
        except (OperationalError, InterfaceError) as error:
            failure = error
        except BaseException as error:
            failure, may_be_one_bad_item = error, len(writes) > 1 and isinstance(error, Exception)
        for write in writes:
            write.is_done, write.error, write.must_retry_alone = True, failure, may_be_one_bad_item
