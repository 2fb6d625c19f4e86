"""Parses a source into python-liquid's syntax tree, within the limits."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from liquid import Environment, Mode, Node, Token, TokenStream, exceptions
from liquid import token as kinds
from liquid.builtin.expressions import BooleanExpression
from liquid.parser import get_parser

from . import lexer
from .errors import MAX_NESTING, limit_error, syntax_error
from .limits import Deadline

T = TypeVar("T")

# The library's expression patterns are quadratic at worst.
MAX_EXPRESSION_LENGTH = 8000


class _Environment(Environment):
    block_nesting_limit = MAX_NESTING
    context_depth_limit = 2 * MAX_NESTING
    logical_parentheses = True

    def __init__(self) -> None:
        super().__init__()
        for name in ("include", "render", "liquid"):  # Our lexer expands `liquid` itself.
            del self.tags[name]
        for name in ("if", "unless"):  # Otherwise `else if x` would silently mean `else`.
            self.tags[name].mode = Mode.STRICT  # type: ignore[attr-defined]


_ENVIRONMENT = _Environment()
EMPTY_TEMPLATE = _ENVIRONMENT.from_string("")


class Parser(TokenStream):
    """Parses one source. The library's tags ask it for the tokens of each expression."""

    def __init__(self, source: str) -> None:
        super().__init__(iter(()))
        self.source = source
        self.expression_tokens = 0
        self.last_expression: list[Token] = []
        self._deadline = Deadline()
        self._last_token = Token(kinds.TOKEN_EXPRESSION, source, 0, source)

    def template(self) -> list[Node]:
        self.tokens = list(lexer.tokenize(self.source))
        return self._convert_errors(lambda: get_parser(_ENVIRONMENT).parse(self))

    def condition(self) -> BooleanExpression:
        """Parses a condition without a deadline check: the length limit already bounds the time."""
        self.tokens = [self._last_token]
        return self._convert_errors(lambda: BooleanExpression.parse(_ENVIRONMENT, self._inner()))

    def into_inner(self, *, tag: Token | None = None, eat: bool = True) -> TokenStream:
        self._deadline.check()
        return self._inner(tag, eat)

    def _inner(self, tag: Token | None = None, eat: bool = True) -> TokenStream:
        token = self._last_token = self.current
        if token.kind == kinds.TOKEN_EXPRESSION and len(token.value) > MAX_EXPRESSION_LENGTH:
            raise limit_error("one expression", f"{MAX_EXPRESSION_LENGTH:,} characters")
        inner = super().into_inner(tag=tag, eat=eat)
        inner.tokens = self.last_expression = _fix_tokens(inner.tokens)
        self.expression_tokens += len(inner.tokens)
        return inner

    def _convert_errors(self, parse: Callable[[], T]) -> T:
        try:
            return parse()
        except exceptions.LiquidSyntaxError as error:
            problem, token = str(error.message), error.token
            # The end of an expression, or of the source, has no position to report.
            if token is None or token.start_index < 0:
                token = self._last_token
            if problem.startswith("expected tag end"):
                problem = f"a block is not closed with '{problem.split()[2].rstrip(',')}'"
            raise syntax_error(problem, token) from None


def has_or_after_and(tokens: Iterable[Token]) -> bool:
    """Whether a valid expression has `a and b or c`, which Liquid reads as `a and (b or c)`."""
    has_and = [False]  # One entry for each level of parentheses.
    for token in tokens:
        if token.kind in (kinds.TOKEN_LPAREN, kinds.TOKEN_RANGE_LITERAL):
            has_and.append(False)
        elif token.kind == kinds.TOKEN_RPAREN and len(has_and) > 1:
            has_and.pop()
        elif token.kind == kinds.TOKEN_AND:
            has_and[-1] = True
        elif token.kind == kinds.TOKEN_OR and has_and[-1]:
            return True
    return False


def _fix_tokens(tokens: Iterable[Token]) -> list[Token]:
    """Corrects the library, which reads `.limit` as a keyword and some parentheses as ranges."""
    fixed: list[Token] = []
    bracket = None
    for token in tokens:
        if fixed and fixed[-1].kind == kinds.TOKEN_DOT and token.kind == token.value:
            token = token._replace(kind=kinds.TOKEN_WORD) if token.value.isalpha() else token
        elif token.kind == kinds.TOKEN_RANGE_LITERAL:
            token, bracket = token._replace(kind=kinds.TOKEN_LPAREN), len(fixed)
        elif token.kind == kinds.TOKEN_RANGE and bracket is not None:
            fixed[bracket] = fixed[bracket]._replace(kind=kinds.TOKEN_RANGE_LITERAL)
        fixed.append(token)
    return fixed
