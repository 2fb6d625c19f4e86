"""Compiles parsed expressions into functions that take a render's context."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from liquid import Expression
from liquid.builtin.expressions import Filter, FilteredExpression, Path, logical, primitive

from .comparisons import contains, is_equal, is_ordered, is_true
from .context import Context
from .errors import LiquidError, syntax_error
from .filters import FILTERS
from .limits import check_items
from .values import LISTS, MAPPINGS, Missing, require_defined, to_number

Evaluator = Callable[[Context], Any]

_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    logical.EqExpression: is_equal,
    logical.NeExpression: lambda left, right: not is_equal(left, right),
    logical.LtExpression: partial(is_ordered, operator.lt),
    logical.LeExpression: partial(is_ordered, operator.le),
    logical.GtExpression: partial(is_ordered, operator.gt),
    logical.GeExpression: partial(is_ordered, operator.ge),
    logical.ContainsExpression: contains,
}


def evaluator(expression: Expression) -> Evaluator:
    match expression:
        case Path():
            return _build_path(expression)
        case FilteredExpression():
            return _build_filter_chain(expression)
        case primitive.RangeLiteral():
            return partial(_range, evaluator(expression.start), evaluator(expression.stop))
        case logical.BooleanExpression():
            inner = evaluator(expression.expression)
            return lambda context: is_true(inner(context))
        case primitive.Literal():
            value = expression.value
            return lambda context: value
        case primitive.Nil() | primitive.Empty() | primitive.Blank():
            return expression.evaluate
    return _build_binary(expression)


def variable_names(expression: Expression) -> set[str | None]:
    """The variables that the expression reads. None means a computed name, which could be any."""
    names = {name for child in expression.children() for name in variable_names(child)}
    if isinstance(expression, Path):
        root = expression.path[0]
        names.add(None if isinstance(root, Path) else str(root))
    return names


def _build_binary(expression: Expression) -> Evaluator:
    left, right = map(evaluator, expression.children())
    if isinstance(expression, logical.LogicalAndExpression):
        return lambda context: is_true(left(context)) and is_true(right(context))
    if isinstance(expression, logical.LogicalOrExpression):
        return lambda context: is_true(left(context)) or is_true(right(context))
    compare = _COMPARISONS[type(expression)]

    def evaluate(context: Context) -> bool:
        context.check_deadline()
        return compare(left(context), right(context))

    return evaluate


def _range(first: Evaluator, last: Evaluator, context: Context) -> range:
    start, stop = int(to_number(first(context))), int(to_number(last(context))) + 1
    check_items(stop - start)
    return range(start, stop)


def _build_path(path: Path) -> Evaluator:
    missing = Missing(str(path))
    root, *segments = (evaluator(key) if isinstance(key, Path) else key for key in path.path)

    def evaluate(context: Context) -> Any:
        try:
            name: Any = root(context) if callable(root) else root
            value = context.scope[name]
            for key in segments:
                value = _get_item(value, key(context) if callable(key) else key)
        except (LookupError, TypeError):
            return missing
        return value

    return evaluate


def _get_item(value: Any, key: Any) -> Any:
    """Looks up an item, or `size`, `first` or `last`. It never reads a Python attribute."""
    if isinstance(value, MAPPINGS):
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


def _build_filter_chain(expression: FilteredExpression) -> Evaluator:
    start = evaluator(expression.left)
    filters = [_build_filter(call) for call in expression.filters or ()]
    if not filters:
        return start

    def evaluate(context: Context) -> Any:
        value = start(context)
        for apply in filters:
            context.check_deadline()
            value = apply(value, context)
        return value

    return evaluate


def _build_filter(call: Filter) -> Callable[[Any, Context], Any]:
    name = call.name
    if name not in FILTERS:
        raise syntax_error(f"there is no filter named '{name}'", call.token)
    wrapper = FILTERS[name]
    arguments = [evaluator(arg.value) for arg in call.args if not hasattr(arg, "name")]
    options = {arg.name: evaluator(arg.value) for arg in call.args if hasattr(arg, "name")}
    if not wrapper.accepts(len(arguments), options):
        raise syntax_error(f"the filter '{name}' is given the wrong arguments", call.token)

    def apply(value: Any, context: Context) -> Any:
        values = [value, *[argument(context) for argument in arguments]]
        if name != "default":
            values = [require_defined(item) for item in values]
        named = {key: require_defined(option(context)) for key, option in options.items()}
        try:
            return wrapper.apply(context, values, named)
        except (LiquidError, RecursionError, MemoryError):
            raise
        except Exception:
            # The library's message may quote the value.
            raise LiquidError(f"The filter '{name}' cannot be used on these values.") from None

    return apply
