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
# It begins with a line end, because `^` makes the search several times slower.
_IMPORT = re.compile(rb"\nfrom kibitz\.([\w.]+) import (\([^)]*|.*)")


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
    contents = sorted(map(_content, {*sources(module), *COMPILER}))
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


_content = cache(Path.read_bytes)


@cache
def _imports(source: Path) -> list[Path]:
    found: list[Path | None] = []
    for dotted, names in _IMPORT.findall(b"\n" + _content(source)):
        if module := _file(dotted):
            found.append(module)
        else:  # each name is a module of this package, or is defined by the package itself
            inside = (_file(b"%s.%s" % (dotted, name)) for name in re.findall(rb"\w+", names))
            found += [path or _file(dotted + b".__init__") for path in inside]
    return list(filter(None, found))


@cache
def _file(dotted: bytes) -> Path | None:
    path = PACKAGE / f"{dotted.decode().replace('.', '/')}.py"
    return path if path.is_file() else None
