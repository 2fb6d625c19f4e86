"""One module a vendor. Every class here that names a `provider` joins the contract suite."""

import pkgutil
from importlib import import_module

from tests.fakes.vendors.base import Vendor


def vendors():
    """Every vendor's fake, by channel and provider name."""
    modules = [import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)]
    return {
        (cls.channel, cls.provider): cls
        for module in modules
        for cls in vars(module).values()
        if isinstance(cls, type) and issubclass(cls, Vendor) and cls.provider
    }
