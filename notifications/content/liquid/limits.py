"""The limits on time, memory and output for one compilation or render."""

import math
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from time import monotonic, thread_time

from django.conf import settings

from .errors import limit_error

MAX_DIGITS = 100
_TOO_LARGE = 10**MAX_DIGITS
# All the Liquid that routes one event may take this many times the limit of one render.
BUDGET_FACTOR = 2


class TimeBudget:
    """One limit on processor time, shared by all evaluations inside its `with` blocks."""

    __slots__ = ("_started", "seconds", "spent")

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds: float = seconds or BUDGET_FACTOR * settings.TIDINGS_MAX_RENDER_SECONDS
        self.spent = self._started = 0.0

    @property
    def is_spent(self) -> bool:
        return self.spent >= self.seconds

    def __enter__(self) -> None:
        _current_budget.set(self)

    def __exit__(self, *_: object) -> None:
        _current_budget.set(None)
        if self._started:
            self.spent, self._started = self.spent + thread_time() - self._started, 0.0

    def spent_by(self, now: float) -> float:
        """The time spent so far. A block's clock starts at its first evaluation, if it has one."""
        self._started = self._started or now
        return self.spent + now - self._started


_current_budget: ContextVar[TimeBudget | None] = ContextVar("time_budget", default=None)


def shared_time_budget() -> AbstractContextManager[None]:
    """A new budget, unless the caller is already inside one."""
    return nullcontext() if _current_budget.get() else TimeBudget()


class Deadline:
    """Limits this thread's processor time, so that a busy machine does not fail a template."""

    __slots__ = ("_ends", "_is_shared", "_next_check")

    def __init__(self) -> None:
        now, limit = thread_time(), settings.TIDINGS_MAX_RENDER_SECONDS
        seconds = limit
        if budget := _current_budget.get():
            seconds = min(limit, budget.seconds - budget.spent_by(now))
        self._is_shared = seconds < limit
        self._ends = now + seconds
        self._next_check = monotonic() + seconds

    def check(self) -> None:
        # Check the cheap wall clock first. Processor time costs a system call and is never ahead.
        if monotonic() < self._next_check:
            return
        left = self._ends - thread_time()
        if left <= 0:
            limit = settings.TIDINGS_MAX_RENDER_SECONDS
            if self._is_shared:
                raise limit_error("processor time for one event", f"{BUDGET_FACTOR * limit:g} s")
            raise limit_error("processor time", f"{limit:g} s")
        self._next_check = monotonic() + left


class OutputBuffer:
    """Collects rendered text, up to the limit."""

    __slots__ = ("_bytes_left", "_parts")

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._bytes_left: int = settings.TIDINGS_MAX_RENDERED_BYTES

    def write(self, text: str) -> int:
        # As `byte_length`, without the call: this runs for every piece of every message.
        self._bytes_left -= len(text) if text.isascii() else len(text.encode())
        if self._bytes_left < 0:
            raise limit_error("rendered output", f"{settings.TIDINGS_MAX_RENDERED_BYTES:,} bytes")
        self._parts.append(text)
        return len(text)

    def getvalue(self) -> str:
        return "".join(self._parts)


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def check_source(source: str) -> None:
    if byte_length(source) > (limit := settings.TIDINGS_MAX_TEMPLATE_BYTES):
        raise limit_error("template source", f"{limit:,} bytes")


def check_size(size: int) -> None:
    if size > (limit := settings.TIDINGS_MAX_RENDERED_BYTES):
        raise limit_error("the size of one value", f"{limit:,} bytes")


def check_items(count: int) -> None:
    if count > (limit := settings.TIDINGS_MAX_LOOP_TURNS):
        raise limit_error("items in a list or range", f"{limit:,}")


def check_number(number: float) -> None:
    if abs(number) >= _TOO_LARGE or math.isnan(number):
        raise limit_error("the size of a number", f"{MAX_DIGITS} digits")
