"""Compiles and caches templates, conditions and values. All threads share the results."""

from collections.abc import Callable, Mapping
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache, cached
from liquid.builtin.output import OutputNode

from .context import ConditionContext, Context
from .errors import LiquidError, to_liquid_error
from .expressions import evaluator, variable_names
from .lexer import TAG_START
from .limits import check_source
from .nodes import sandbox
from .parser import Parser, has_or_after_and
from .values import require_defined

P = ParamSpec("P")
T = TypeVar("T")

MAX_CACHE_BYTES = 64 * 1024 * 1024


def _convert_errors(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except LiquidError:
            raise
        except Exception as error:
            raise to_liquid_error(error) from error

    return wrapper


def _estimate_size(parser: Parser) -> int:
    """Roughly the bytes of memory that the compiled form uses."""
    return 1000 + 2 * len(parser.source) + 500 * (len(parser.tokens) + parser.expression_tokens)


class Template:
    def __init__(self, source: str, html: bool = False) -> None:
        parser = Parser(source)
        self._source = source
        self._html = html
        self._nodes = list(map(sandbox, parser.template())) if TAG_START.search(source) else None
        self.size = _estimate_size(parser)

    @_convert_errors
    def render(self, context: Mapping[str, Any]) -> str:
        if self._nodes is None:
            return self._source
        state = Context(context, html=self._html)
        output = state.get_buffer()
        for node in self._nodes:
            node.render_to_output(state, output)
        return output.getvalue()


class Condition:
    def __init__(self, source: str) -> None:
        parser = Parser(source)
        expression = parser.condition()
        self._evaluate: Callable[[Any], bool] = evaluator(expression)
        self.variables = variable_names(expression)
        self.mentions_recipient = bool(self.variables & {"recipient", None})
        self.is_ambiguous = has_or_after_and(parser.last_expression)
        self.size = _estimate_size(parser)

    @_convert_errors
    def is_met(self, context: Mapping[str, Any]) -> bool:
        return self._evaluate(ConditionContext(context))


class Value:
    def __init__(self, source: str) -> None:
        parser = Parser(source.strip())
        match parser.template():
            case [OutputNode(expression=expression)]:
                evaluate = evaluator(expression)
                self._resolve = lambda context: require_defined(evaluate(Context(context)))
            case _:
                self._resolve = Template(source).render
        self.size = _estimate_size(parser)

    @_convert_errors
    def resolve(self, context: Mapping[str, Any]) -> Any:
        value = self._resolve(context)
        return list(value) if isinstance(value, range | tuple) else value


@cached(LRUCache(MAX_CACHE_BYTES, getsizeof=lambda compiled: compiled.size), lock=Lock())
@_convert_errors
def _compile(kind: Callable[..., Any], source: str, *options: bool) -> Any:
    check_source(source)
    return kind(source, *options)


def compile_template(source: str, *, html: bool = False) -> Template:
    """With `html`, every printed value is escaped unless it is already Markup."""
    return _compile(Template, source, html)


def compile_condition(source: str) -> Condition:
    """Compiles a boolean expression with no tag around it, such as `data.total > 100`."""
    return _compile(Condition, source)


def compile_value(source: str) -> Value:
    """A single `{{ … }}` resolves to its value. Any other source resolves to its rendered text."""
    return _compile(Value, source)
