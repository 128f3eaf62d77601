"""Where a kernel's object code is kept: a folder for each version of all that it is made from."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from kibitz.core.errors import StorageError
from kibitz.core.files.storage import replacing

PACKAGE = Path(__file__).parents[2]
COMPILER = list(Path(__file__).with_name("compiler").glob("*.py"))
CHECKSUM_BYTES = 32

# The one form of import through which a kernel may reach other code. A test holds Kibitz to it.
_IMPORT = re.compile(r"^from kibitz\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)


def folder() -> Path:
    return Path(os.environ.get("KIBITZ_CACHE") or platformdirs.user_cache_dir("kibitz"), "kernels")


def path_for(kernel: Callable[..., Any], key: str) -> Path:
    """The file of a kernel's code for one key: its arguments' kinds, and the processor."""
    digest = hashlib.sha256(key.encode()).hexdigest()[:16]
    return _folder_for(kernel) / f"{kernel.__qualname__}-{digest}.o"


def is_cached(kernel: Callable[..., Any]) -> bool:
    """Whether it has code for some key. That is a good guess, and needs no LLVM."""
    return any(_folder_for(kernel).glob(f"{kernel.__qualname__}-*.o"))


def read(path: Path) -> bytes | None:
    """None for a file that is missing or damaged, which is then compiled again."""
    with suppress(OSError):
        content = path.read_bytes()
        code, checksum = content[:-CHECKSUM_BYTES], content[-CHECKSUM_BYTES:]
        if checksum == _checksum(path, code):
            return code
    return None


def write(path: Path, code: bytes) -> None:
    """A cache that cannot be written only costs time."""
    with suppress(StorageError), replacing(path) as file:
        file.write(code + _checksum(path, code))


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


def _folder_for(kernel: Callable[..., Any]) -> Path:
    return folder() / f"{kernel.__module__}-{_hash(Path(kernel.__code__.co_filename))}"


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
