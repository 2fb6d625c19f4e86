"""A sandbox for tenants' Liquid templates. docs/liquid.md describes the language."""

from .compiler import Condition, compile_condition, compile_template, compile_value
from .errors import LiquidError
from .limits import TimeBudget
from .objects import render_object

__all__ = [
    "Condition",
    "LiquidError",
    "TimeBudget",
    "compile_condition",
    "compile_template",
    "compile_value",
    "render_object",
]
