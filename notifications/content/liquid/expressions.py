"""Turns parsed expressions into functions of a render's context."""

import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from liquid.builtin.expressions import logical, primitive
from liquid.builtin.expressions.filtered import Filter, FilteredExpression
from liquid.builtin.expressions.path import Path
from liquid.expression import Expression

from .comparisons import contains, equal, is_true, ordered
from .context import Context
from .errors import LiquidError, syntax_error
from .filters import FILTERS
from .limits import check_items
from .values import LISTS, Missing, present, to_number

Evaluate = Callable[[Context], Any]

_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    logical.EqExpression: equal,
    logical.NeExpression: lambda left, right: not equal(left, right),
    logical.LtExpression: partial(ordered, operator.lt),
    logical.LeExpression: partial(ordered, operator.le),
    logical.GtExpression: partial(ordered, operator.gt),
    logical.GeExpression: partial(ordered, operator.ge),
    logical.ContainsExpression: contains,
}
_MAPPINGS = (dict, Mapping)  # The concrete type first: it is far quicker to test.


def build(expression: Expression) -> Evaluate:
    match expression:
        case Path():
            return _path(expression)
        case FilteredExpression():
            return _filtered(expression)
        case primitive.RangeLiteral():
            return partial(_range, build(expression.start), build(expression.stop))
        case logical.BooleanExpression():
            inner = build(expression.expression)
            return lambda context: is_true(inner(context))
        case primitive.Literal():
            value = expression.value
            return lambda context: value
        case primitive.Nil() | primitive.Empty() | primitive.Blank():
            return expression.evaluate
    return _binary(expression)


def roots(expression: Expression) -> set[str | None]:
    """The variables that it reads. None stands for a computed one, which could be any."""
    found = {name for child in expression.children() for name in roots(child)}
    if isinstance(expression, Path):
        root = expression.path[0]
        found.add(None if isinstance(root, Path) else str(root))
    return found


def _binary(expression: Expression) -> Evaluate:
    left, right = map(build, expression.children())
    if isinstance(expression, logical.LogicalAndExpression):
        return lambda context: is_true(left(context)) and is_true(right(context))
    if isinstance(expression, logical.LogicalOrExpression):
        return lambda context: is_true(left(context)) or is_true(right(context))
    compare = _COMPARISONS[type(expression)]

    def evaluate(context: Context) -> bool:
        context.check_deadline()
        return compare(left(context), right(context))

    return evaluate


def _range(first: Evaluate, last: Evaluate, context: Context) -> range:
    start, stop = int(to_number(first(context))), int(to_number(last(context))) + 1
    check_items(stop - start)
    return range(start, stop)


def _path(path: Path) -> Evaluate:
    missing = Missing(str(path))
    root, *segments = (build(key) if isinstance(key, Path) else key for key in path.path)

    def evaluate(context: Context) -> Any:
        try:
            name: Any = root(context) if callable(root) else root
            value = context.scope[name]
            for key in segments:
                value = _step(value, key(context) if callable(key) else key)
        except (LookupError, TypeError):
            return missing
        return value

    return evaluate


def _step(value: Any, key: Any) -> Any:
    """Items and three special names: never an attribute."""
    if isinstance(value, _MAPPINGS):
        try:
            return value[key]
        except KeyError:
            if key != "size":
                raise
    if key == "size":
        return len(value)
    if isinstance(value, LISTS):
        return value[0 if key == "first" else -1 if key == "last" else key]
    raise LookupError


def _filtered(expression: FilteredExpression) -> Evaluate:
    start = build(expression.left)
    filters = [_filter(call) for call in expression.filters or ()]
    if not filters:
        return start

    def evaluate(context: Context) -> Any:
        value = start(context)
        for apply in filters:
            context.check_deadline()
            value = apply(value, context)
        return value

    return evaluate


def _filter(call: Filter) -> Callable[[Any, Context], Any]:
    name = call.name
    if name not in FILTERS:
        raise syntax_error(f"there is no filter named '{name}'", call.token)
    spec = FILTERS[name]
    arguments = [build(arg.value) for arg in call.args if not hasattr(arg, "name")]
    options = {arg.name: build(arg.value) for arg in call.args if hasattr(arg, "name")}
    if not spec.accepts(len(arguments), options):
        raise syntax_error(f"the filter '{name}' is given the wrong arguments", call.token)

    def apply(value: Any, context: Context) -> Any:
        values = [value, *[argument(context) for argument in arguments]]
        if name != "default":
            values = [present(item) for item in values]
        named = {key: present(option(context)) for key, option in options.items()}
        try:
            return spec.apply(context, values, named)
        except (LiquidError, RecursionError, MemoryError):
            raise
        except Exception:
            # The library's message may quote the value.
            raise LiquidError(f"The filter '{name}' cannot work on what it was given.") from None

    return apply
