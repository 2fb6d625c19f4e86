"""One module per scenario. Its docstring is its title, and its `run(bench)` yields the results."""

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
