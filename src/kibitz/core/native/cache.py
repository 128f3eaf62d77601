"""Where a kernel's machine code is kept: a folder for each version of all that it is made from.

Numba's own key is the kernel's one file, so a change to a callee elsewhere would go unnoticed.
"""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

PACKAGE = Path(__file__).parents[2]
COMPILER = [Path(__file__).with_name(name) for name in ("compiler.py", "patches.py")]

# The one form of import through which a kernel may reach other code. A test holds Kibitz to it.
_IMPORT = re.compile(r"^from kibitz\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)


def folder() -> Path:
    return Path(os.environ.get("KIBITZ_CACHE") or platformdirs.user_cache_dir("kibitz"), "kernels")


def folder_for(kernel: Callable[..., Any]) -> Path | None:
    """None for a kernel with no source file to hash."""
    source = Path(kernel.__code__.co_filename)
    return folder() / f"{kernel.__module__}-{_hash(source)}" if source.is_file() else None


def is_cached(kernel: Callable[..., Any]) -> bool:
    """A good guess, made without numba, which names its own files in the same way."""
    own = folder_for(kernel)
    return own is not None and any(own.rglob(f"*{kernel.__qualname__}-*.nbc"))


def sources(module: Path) -> set[Path]:
    """A module, and every Kibitz module that it imports, however indirectly."""
    seen, waiting = set(), [module]
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            waiting.extend(_imports(path))
    return seen


@cache
def _hash(module: Path) -> str:
    contents = sorted(path.read_bytes() for path in {*sources(module), *COMPILER})
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


@cache
def _imports(source: Path) -> list[Path]:
    found = []
    for dotted, names in _IMPORT.findall(source.read_text("utf-8")):
        module = PACKAGE.joinpath(*dotted.split("."))
        for name in re.findall(r"\w+", names):
            files = module / f"{name}.py", module.with_suffix(".py"), module / "__init__.py"
            found += [path for path in files if path.is_file()][:1]
    return found
