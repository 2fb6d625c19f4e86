"""One module a scenario: its docstring's first line is its title, and `run(bench)` yields rows."""

import pkgutil
from importlib import import_module
from types import ModuleType


def discover() -> dict[str, ModuleType]:
    return {
        module.name.replace("_", "-"): import_module(f"{__name__}.{module.name}")
        for module in pkgutil.iter_modules(__path__)
    }


def title(module: ModuleType) -> str:
    return (module.__doc__ or "").partition("\n")[0]
