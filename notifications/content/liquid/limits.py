"""What one compilation or render may spend."""

import math
from time import monotonic, thread_time

from django.conf import settings

from .errors import limit_error

MAX_DIGITS = 100
_TOO_LARGE = 10**MAX_DIGITS


class Deadline:
    """Counts this thread's CPU time, so a busy machine fails no honest template."""

    __slots__ = ("_ends", "_next_look", "_seconds")

    def __init__(self) -> None:
        self._seconds: float = settings.TIDINGS_MAX_RENDER_SECONDS
        self._ends = thread_time() + self._seconds
        self._next_look = monotonic() + self._seconds

    def check(self) -> None:
        # The CPU clock costs a system call, and cannot run ahead of the cheap wall clock.
        if monotonic() < self._next_look:
            return
        left = self._ends - thread_time()
        if left <= 0:
            raise limit_error("processor time", f"{self._seconds:g} s")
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
