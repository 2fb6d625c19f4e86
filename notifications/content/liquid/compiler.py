"""Templates, conditions and values: compiled once, then shared by every thread."""

from collections.abc import Callable, Mapping
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache, cached
from liquid.builtin.output import OutputNode

from .context import Context, Question
from .errors import LiquidError, explain
from .expressions import build, roots
from .lexer import OPENING
from .limits import check_source
from .nodes import confine
from .parser import Parser
from .values import present

P = ParamSpec("P")
T = TypeVar("T")

CACHE_BYTES = 64 * 1024 * 1024


def _explained(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except LiquidError:
            raise
        except Exception as error:
            raise explain(error) from error

    return wrapper


def _weigh(parser: Parser) -> int:
    """Roughly the bytes that the compiled form keeps."""
    return 1000 + 2 * len(parser.source) + 500 * (len(parser.tokens) + parser.expression_tokens)


class Template:
    def __init__(self, source: str, html: bool = False) -> None:
        parser = Parser(source)
        self._source = source
        self._html = html
        self._nodes = list(map(confine, parser.template())) if OPENING.search(source) else None
        self.weight = _weigh(parser)

    @_explained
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
        self._evaluate: Callable[[Any], bool] = build(expression)
        self.variables = roots(expression)
        self.mentions_recipient = bool(self.variables & {"recipient", None})
        self.weight = _weigh(parser)

    @_explained
    def holds(self, context: Mapping[str, Any]) -> bool:
        return self._evaluate(Question(context))


class Value:
    def __init__(self, source: str) -> None:
        parser = Parser(source.strip())
        match parser.template():
            case [OutputNode(expression=expression)]:
                evaluate = build(expression)
                self._resolve = lambda context: present(evaluate(Context(context)))
            case _:
                self._resolve = Template(source).render
        self.weight = _weigh(parser)

    @_explained
    def resolve(self, context: Mapping[str, Any]) -> Any:
        value = self._resolve(context)
        return list(value) if isinstance(value, range | tuple) else value


@cached(LRUCache(CACHE_BYTES, getsizeof=lambda compiled: compiled.weight), lock=Lock())
@_explained
def _compile(kind: Callable[..., Any], source: str, *options: bool) -> Any:
    check_source(source)
    return kind(source, *options)


def compile_template(source: str, *, html: bool = False) -> Template:
    """With `html`, every printed value is escaped unless it is already Markup."""
    return _compile(Template, source, html)


def compile_condition(source: str) -> Condition:
    """A bare boolean expression, such as `data.total > 100`."""
    return _compile(Condition, source)


def compile_value(source: str) -> Value:
    """A lone `{{ … }}` resolves to its value; anything else to its rendered text."""
    return _compile(Value, source)
