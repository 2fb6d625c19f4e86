"""Adapts python-liquid's syntax tree to use our expressions, output and limits."""

from collections.abc import Iterator
from typing import Any

from liquid import BlockNode, ConditionalBlockNode, Expression, Node
from liquid.builtin.expressions import LoopExpression, StringLiteral
from liquid.builtin.output import OutputNode
from liquid.builtin.tags.assign_tag import AssignNode
from liquid.builtin.tags.case_tag import MultiExpressionBlockNode
from liquid.builtin.tags.cycle_tag import CycleNode
from liquid.builtin.tags.for_tag import ForNode
from liquid.builtin.tags.if_tag import IfNode
from liquid.builtin.tags.tablerow_tag import TablerowNode
from liquid.builtin.tags.unless_tag import UnlessNode
from markupsafe import escape

from .comparisons import is_equal
from .expressions import Evaluator, evaluator
from .values import require_defined, to_number, to_text


class _Adapter:
    """Wraps an evaluator, so that a tag can use it as one of the library's expressions."""

    __slots__ = ("evaluate", "text", "token")

    def __init__(self, original: Expression, evaluate: Evaluator, text: str = "") -> None:
        self.token = original.token
        self.evaluate = evaluate
        self.text = text

    def __str__(self) -> str:
        return self.text


class _PrintNode(Node):
    __slots__ = ("evaluate",)

    def __init__(self, original: Node, evaluate: Evaluator) -> None:
        super().__init__(original.token)
        self.evaluate = evaluate

    def render_to_output(self, context: Any, buffer: Any) -> int:
        context.check_deadline()
        text = to_text(self.evaluate(context))
        return buffer.write(escape(text) if context.autoescape else text)


class _BlockBody(Node):
    """A block's nodes, which are rendered after a check of the deadline."""

    __slots__ = ("nodes",)

    def __init__(self, block: BlockNode) -> None:
        super().__init__(block.token)
        self.nodes = list(map(sandbox, block.nodes))

    def render_to_output(self, context: Any, buffer: Any) -> int:
        context.check_deadline()
        for node in self.nodes:
            node.render_to_output(context, buffer)
        return 0


class _LimitedLoop(LoopExpression):
    # The public `evaluate` is too late for a limit of zero: it has moved `offset: continue`.
    def _slice(
        self, it: Iterator[Any], length: int, context: Any, *, limit: int | None, offset: Any
    ) -> tuple[Iterator[Any], int]:
        context.check_deadline()
        if limit is not None and limit <= 0:  # The library reads zero as no limit.
            return iter(()), 0
        items, length = super()._slice(it, length, context, limit=limit, offset=offset)
        return context.count_iterations(items), length


def sandbox(node: Any) -> Node:
    """Puts our evaluators and limit checks into a parsed node and all its children."""
    match node:
        case OutputNode():
            return _PrintNode(node, evaluator(node.expression))
        case CycleNode():
            return _PrintNode(node, _build_cycle(node))
        case BlockNode():
            node.nodes = [_BlockBody(node)]
            return node
        case IfNode() | UnlessNode():
            node.condition = _adapt(node.condition)
        case AssignNode() | ConditionalBlockNode():
            node.expression = _adapt(node.expression)
        case MultiExpressionBlockNode():
            node.expression = _adapt_when(node.expression)
        case ForNode() | TablerowNode():
            node.expression = _adapt_loop(node.expression)
    for child in node.children(None):
        sandbox(child)
    return node


def _adapt(expression: Expression) -> Any:
    return _Adapter(expression, evaluator(expression))


def _adapt_when(when: Any) -> Any:
    subject, choices = evaluator(when.left), [evaluator(choice) for choice in when.expressions]

    def matches(context: Any) -> list[bool]:
        value = subject(context)
        for choice in choices:
            context.check_deadline()
            if is_equal(value, choice(context)):
                return [True]
        return []

    return _Adapter(when, matches)


def _build_cycle(node: CycleNode) -> Evaluator:
    choices = [evaluator(choice) for choice in node.args]
    # The key is made from the source, because keys made from values could fill the memory.
    key = str(node.group) if node.group else tuple(map(str, node.args))

    def evaluate(context: Any) -> Any:
        index = context.cycle(key, len(choices))
        return choices[index](context) if index < len(choices) else None

    return evaluate


def _adapt_loop(loop: LoopExpression) -> LoopExpression:
    items, text = evaluator(loop.iterable), str(loop.iterable)
    iterable: Any = _Adapter(loop, lambda context: require_defined(items(context)), text)
    resumes = isinstance(loop.offset, StringLiteral) and loop.offset.value == "continue"
    return _LimitedLoop(
        loop.token,
        str(loop.identifier),  # The library's subclass of str is a slow dictionary key.
        iterable,
        limit=_adapt_integer(loop.limit),
        offset=loop.offset if resumes else _adapt_integer(loop.offset),
        reversed_=loop.reversed,
        cols=_adapt_integer(loop.cols),
    )


def _adapt_integer(expression: Expression | None) -> Any:
    if expression is None:
        return None
    evaluate = evaluator(expression)
    return _Adapter(expression, lambda context: int(to_number(evaluate(context))))
