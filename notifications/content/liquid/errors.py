"""The only error that this package raises. Its message may quote the template, never data."""

from liquid import Token, exceptions

MAX_NESTING = 30


class LiquidError(Exception):
    def __init__(self, message: str, code: str = "template_error") -> None:
        super().__init__(message)
        self.code = code


def syntax_error(problem: str, token: Token) -> LiquidError:
    line = token.source.count("\n", 0, token.start_index) + 1
    return LiquidError(f"Liquid syntax error on line {line}: {problem[:200]}.", "template_syntax")


def limit_error(name: str, value: str) -> LiquidError:
    return LiquidError(f"The template exceeded the limit on {name} ({value}).", "template_limit")


def to_liquid_error(error: Exception) -> LiquidError:
    """Converts another exception, and drops its message, which may contain event data."""
    if isinstance(error, RecursionError):
        return limit_error("nesting", "an expression or a value is too deep")
    if isinstance(error, exceptions.BlockNestingError):
        return limit_error("nesting", f"{MAX_NESTING} blocks")
    if isinstance(error, MemoryError):
        return limit_error("memory", "the maximum for the process")
    if isinstance(error, exceptions.LiquidInterrupt):
        return LiquidError("The template uses break or continue outside a loop.")
    return LiquidError(f"The template could not be evaluated ({type(error).__name__}).")
