"""Liquid that is safe to take from a tenant. docs/liquid.md describes the language."""

from .compiler import (
    Condition,
    Template,
    Value,
    compile_condition,
    compile_template,
    compile_value,
)
from .errors import LiquidError
from .limits import Allowance

__all__ = [
    "Allowance",
    "Condition",
    "LiquidError",
    "Template",
    "Value",
    "compile_condition",
    "compile_template",
    "compile_value",
]
