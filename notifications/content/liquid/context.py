"""The state of one render: its variables, locale, time zone, deadline and counters."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, tzinfo
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from babel import Locale
from django.conf import settings
from liquid import RenderContext
from liquid.utils import ReadOnlyChainMap

from ..locales import closest_locale
from .errors import limit_error
from .limits import Deadline, OutputBuffer
from .parser import EMPTY_TEMPLATE

# All of a template's variables together may be this many times the output limit.
MAX_VARIABLES_FACTOR = 16


class _Scope(ReadOnlyChainMap):
    def __getitem__(self, key: str) -> Any:
        # Faster than the library, which catches a KeyError for each namespace without the name.
        for namespace in self._maps:
            if key in namespace:
                return namespace[key]
        raise KeyError(key)


class ConditionContext:
    """The part of `Context` that a condition needs. It costs a fifth as much to create."""

    __slots__ = ("check_deadline", "scope")

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.scope = variables
        self.check_deadline = Deadline().check


class Context(RenderContext):
    __slots__ = ("_iterations", "_sizes", "_total_size", "check_deadline")

    def __init__(self, variables: Mapping[str, Any], *, html: bool = False) -> None:
        super().__init__(EMPTY_TEMPLATE)
        self.globals = variables
        self.scope = _Scope(self.locals, variables, self.counters)
        self.autoescape = html
        self.check_deadline = Deadline().check
        self._iterations = 0
        self._total_size = 0
        self._sizes: dict[str, int] = {}

    def assign(self, key: str, val: Any) -> None:
        self.check_deadline()
        size = _estimate_size(val)
        self._total_size += size - self._sizes.get(key, 0)
        self._sizes[key] = size
        if self._total_size > (limit := MAX_VARIABLES_FACTOR * settings.TIDINGS_MAX_RENDERED_BYTES):
            raise limit_error("memory in variables", f"{limit:,} bytes")
        self.locals[key] = val

    def get_buffer(self, buf: Any = None) -> Any:
        return OutputBuffer()

    def parentloop(self) -> Any:
        return next((loop for loop in reversed(self.loops) if hasattr(loop, "parentloop")), None)

    def count_iterations(self, items: Iterable[Any]) -> Iterator[Any]:
        """Yields the items. All the loops of a render, nested or not, share one limit."""
        limit = settings.TIDINGS_MAX_LOOP_TURNS
        for item in items:
            self._iterations += 1
            if self._iterations > limit:
                raise limit_error("loop turns", f"{limit:,}")
            yield item

    def locale(self) -> Locale:
        return closest_locale(str(self.globals.get("locale") or "en")[:64])

    def zone(self) -> tzinfo:
        return _zone(str(self.globals.get("timezone") or "UTC")[:64])


def _estimate_size(value: Any) -> int:
    """Roughly the bytes that a value adds. Nested values belong to the event, so they add none."""
    if isinstance(value, str):
        return len(value)
    if isinstance(value, list):
        return sum(56 + len(item) if isinstance(item, str) else 32 for item in value)
    return 0


@lru_cache(maxsize=1024)
def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return UTC
