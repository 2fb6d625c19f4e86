"""What one compilation or render may spend."""

import math
from contextvars import ContextVar
from time import monotonic, thread_time

from django.conf import settings

from .errors import limit_error

MAX_DIGITS = 100
_TOO_LARGE = 10**MAX_DIGITS
# All the Liquid that routes one event may take the time of this many renders.
RENDERS_SHARED = 2


class Allowance:
    """Processor time that everything evaluated inside its `with` blocks shares."""

    __slots__ = ("_began", "spent")

    def __init__(self) -> None:
        self.spent = self._began = 0.0

    def __enter__(self) -> None:
        _allowance.set(self)

    def __exit__(self, *_: object) -> None:
        _allowance.set(None)
        if self._began:
            self.spent, self._began = self.spent + thread_time() - self._began, 0.0

    def spent_by(self, now: float) -> float:
        """The clock starts with a block's first evaluation, so a block with none costs nothing."""
        self._began = self._began or now
        return self.spent + now - self._began


_allowance: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


class Deadline:
    """Counts this thread's CPU time, so a busy machine fails no honest template."""

    __slots__ = ("_ends", "_is_shared", "_next_look")

    def __init__(self) -> None:
        now, own = thread_time(), settings.TIDINGS_MAX_RENDER_SECONDS
        seconds = own
        if allowance := _allowance.get():
            seconds = min(own, RENDERS_SHARED * own - allowance.spent_by(now))
        self._is_shared = seconds < own
        self._ends = now + seconds
        self._next_look = monotonic() + seconds

    def check(self) -> None:
        # The CPU clock costs a system call, and cannot run ahead of the cheap wall clock.
        if monotonic() < self._next_look:
            return
        left = self._ends - thread_time()
        if left <= 0:
            own = settings.TIDINGS_MAX_RENDER_SECONDS
            if self._is_shared:
                raise limit_error("processor time for one event", f"{RENDERS_SHARED * own:g} s")
            raise limit_error("processor time", f"{own:g} s")
        self._next_look = monotonic() + left


class Output:
    """Collects rendered text, up to the limit."""

    __slots__ = ("_parts", "_room")

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._room: int = settings.TIDINGS_MAX_RENDERED_BYTES

    def write(self, text: str) -> int:
        self._room -= byte_length(text)
        if self._room < 0:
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
