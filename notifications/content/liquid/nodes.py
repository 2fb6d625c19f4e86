"""Puts our expressions, printing and limits into python-liquid's tags."""

from collections.abc import Iterator
from typing import Any

from liquid import Node
from liquid.ast import BlockNode, ConditionalBlockNode
from liquid.builtin.expressions import LoopExpression
from liquid.builtin.expressions.primitive import StringLiteral
from liquid.builtin.output import OutputNode
from liquid.builtin.tags.assign_tag import AssignNode
from liquid.builtin.tags.case_tag import MultiExpressionBlockNode
from liquid.builtin.tags.cycle_tag import CycleNode
from liquid.builtin.tags.for_tag import ForNode
from liquid.builtin.tags.if_tag import IfNode
from liquid.builtin.tags.tablerow_tag import TablerowNode
from liquid.builtin.tags.unless_tag import UnlessNode
from liquid.expression import Expression
from markupsafe import escape

from .comparisons import equal
from .expressions import Evaluate, build
from .values import present, to_number, to_text


class _Built:
    """Stands where a tag expects one of the library's expressions."""

    __slots__ = ("evaluate", "text", "token")

    def __init__(self, original: Expression, evaluate: Evaluate, text: str = "") -> None:
        self.token = original.token
        self.evaluate = evaluate
        self.text = text

    def __str__(self) -> str:
        return self.text


class _Print(Node):
    __slots__ = ("evaluate",)

    def __init__(self, original: Node, evaluate: Evaluate) -> None:
        super().__init__(original.token)
        self.evaluate = evaluate

    def render_to_output(self, context: Any, buffer: Any) -> int:
        context.check_deadline()
        text = to_text(self.evaluate(context))
        return buffer.write(escape(text) if context.autoescape else text)


class _CheckDeadline(Node):
    def render_to_output(self, context: Any, buffer: Any) -> int:
        context.check_deadline()
        return 0


class _Loop(LoopExpression):
    def _slice(
        self, it: Iterator[Any], length: int, context: Any, *, limit: int | None, offset: Any
    ) -> tuple[Iterator[Any], int]:
        context.check_deadline()
        if limit is not None and limit <= 0:  # The library reads zero as no limit.
            return iter(()), 0
        items, length = super()._slice(it, length, context, limit=limit, offset=offset)
        return context.count_turns(items), length


def confine(node: Any) -> Node:
    """Rework a freshly parsed node and everything under it."""
    match node:
        case OutputNode():
            return _Print(node, build(node.expression))
        case CycleNode():
            return _Print(node, _cycle(node))
        case BlockNode():
            node.nodes = [_CheckDeadline(node.token), *map(confine, node.nodes)]
            return node
        case IfNode() | UnlessNode():
            node.condition = _built(node.condition)
        case AssignNode() | ConditionalBlockNode():
            node.expression = _built(node.expression)
        case MultiExpressionBlockNode():
            node.expression = _when(node.expression)
        case ForNode() | TablerowNode():
            node.expression = _loop(node.expression)
    for child in node.children(None):
        confine(child)
    return node


def _built(expression: Expression) -> Any:
    return _Built(expression, build(expression))


def _when(when: Any) -> Any:
    subject, choices = build(when.left), [build(choice) for choice in when.expressions]

    def matches(context: Any) -> list[bool]:
        value = subject(context)
        for choice in choices:
            context.check_deadline()
            if equal(value, choice(context)):
                return [True]
        return []

    return _Built(when, matches)


def _cycle(node: CycleNode) -> Evaluate:
    choices = [build(choice) for choice in node.args]
    # Keyed by the source, as keys made of values could fill memory.
    key = str(node.group) if node.group else tuple(map(str, node.args))

    def evaluate(context: Any) -> Any:
        turn = context.cycle(key, len(choices))
        return choices[turn](context) if turn < len(choices) else None

    return evaluate


def _loop(loop: LoopExpression) -> LoopExpression:
    items = build(loop.iterable)
    iterable: Any = _Built(loop, lambda context: present(items(context)), str(loop.iterable))
    resumes = isinstance(loop.offset, StringLiteral) and loop.offset.value == "continue"
    return _Loop(
        loop.token,
        loop.identifier,
        iterable,
        limit=_count(loop.limit),
        offset=loop.offset if resumes else _count(loop.offset),
        reversed_=loop.reversed,
        cols=_count(loop.cols),
    )


def _count(expression: Expression | None) -> Any:
    if expression is None:
        return None
    evaluate = build(expression)
    return _Built(expression, lambda context: int(to_number(evaluate(context))))
