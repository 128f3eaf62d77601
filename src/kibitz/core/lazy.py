"""Packages whose names load on first use, so that a command imports only what it runs."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_names(
    package: str, names_in: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, given the names in each of its modules.

    A module that is given no names is itself one.
    """
    known = vars(sys.modules[package])
    module_of = {name: at for at, names in names_in.items() for name in (names or at).split()}

    def load(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{module_of[name]}")
        known[name] = module if name == module_of[name] else getattr(module, name)
        return known[name]

    return load, lambda: sorted({*known, *module_of})
