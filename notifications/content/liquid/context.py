"""The state of one render."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.conf import settings
from liquid import RenderContext
from liquid.utils import ReadOnlyChainMap

from .errors import limit_error
from .limits import Deadline, Output
from .parser import EMPTY_TEMPLATE

# All of a template's variables together may weigh this many rendered outputs.
VARIABLES_FACTOR = 16


class _Scope(ReadOnlyChainMap):
    def __getitem__(self, key: str) -> Any:
        # The library raises and catches a KeyError for each namespace that lacks the name.
        for namespace in self._maps:
            if key in namespace:
                return namespace[key]
        raise KeyError(key)


class Question:
    """All that a condition needs of a context, at a fifth of the cost."""

    __slots__ = ("check_deadline", "scope")

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.scope = variables
        self.check_deadline = Deadline().check


class Context(RenderContext):
    __slots__ = ("_held", "_turns", "_weights", "check_deadline")

    def __init__(self, variables: Mapping[str, Any], *, html: bool = False) -> None:
        super().__init__(EMPTY_TEMPLATE)
        self.globals = variables
        self.scope = _Scope(self.locals, variables, self.counters)
        self.autoescape = html
        self.check_deadline = Deadline().check
        self._turns = 0
        self._held = 0
        self._weights: dict[str, int] = {}

    def assign(self, key: str, val: Any) -> None:
        self.check_deadline()
        weight = _weigh(val)
        self._held += weight - self._weights.get(key, 0)
        self._weights[key] = weight
        if self._held > (limit := VARIABLES_FACTOR * settings.TIDINGS_MAX_RENDERED_BYTES):
            raise limit_error("memory in variables", f"{limit:,} bytes")
        self.locals[key] = val

    def get_buffer(self, buf: Any = None) -> Any:
        return Output()

    def parentloop(self) -> Any:
        return next((loop for loop in reversed(self.loops) if hasattr(loop, "parentloop")), None)

    def count_turns(self, items: Iterable[Any]) -> Iterator[Any]:
        """All the loops of a render share one allowance, nested or in sequence."""
        limit = settings.TIDINGS_MAX_LOOP_TURNS
        for item in items:
            self._turns += 1
            if self._turns > limit:
                raise limit_error("loop turns", f"{limit:,}")
            yield item


def _weigh(value: Any) -> int:
    """Roughly the bytes that a value may have added; nested values are the event's own."""
    if isinstance(value, str):
        return len(value)
    if isinstance(value, list):
        return sum(56 + len(item) if isinstance(item, str) else 32 for item in value)
    return 0
