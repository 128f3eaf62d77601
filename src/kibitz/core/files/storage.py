"""Where Kibitz keeps things, and how it writes them: whole or not at all."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from kibitz.core.errors import StorageError
from kibitz.core.runtime import progress

RENAME_PATIENCE = 600 if os.name == "nt" else 1  # seconds


def home() -> Path:
    """The folder of tables and saved games: `KIBITZ_HOME`, or the user's data folder."""
    return from_home(os.environ.get("KIBITZ_HOME") or platformdirs.user_data_dir("kibitz"))


def from_home(path: str) -> Path:
    """A typed path with its `~` expanded. `Path.expanduser` would raise for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def reporting(verb: str, path: Path) -> Iterator[None]:
    """Turn the system's complaint (a full disk, a read-only folder) into our own error."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"cannot {verb} {path}: {error.strerror or error}") from None


@contextmanager
def replacing(path: Path, check: Callable[[], None] = lambda: None) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete.

    `check` is called at the last moment, and may raise to leave `path` as it is.
    """
    with reporting("write", path):
        if path.exists() and not path.is_file():  # a device or pipe must not be renamed over
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))  # nor must a link
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
        try:
            with temporary.open("xb") as file:
                with suppress(OSError):  # a private file stays private
                    shutil.copymode(target, temporary)
                yield file
                file.flush()
                os.fsync(file.fileno())
            check()
            _rename(temporary, target)
        finally:
            with suppress(OSError):
                temporary.unlink()


def _rename(source: Path, target: Path) -> None:
    """Windows refuses for as long as another program has the target open."""
    with suppress(PermissionError):
        source.replace(target)
        return
    deadline = time.monotonic() + RENAME_PATIENCE
    with progress.task(f"Waiting for another program to close {target}") as advance:
        while time.monotonic() < deadline and os.access(source, os.W_OK):
            time.sleep(0.05)
            advance(0)
            with suppress(PermissionError):
                source.replace(target)
                return
    source.replace(target)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def check_writable(path: Path) -> None:
    """Better to fail now than after long work."""
    with reporting("write", path):
        if path.is_dir():
            raise StorageError(f"cannot write {path}: it is a folder")
        if not path.exists() or path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path.parent).close()


def is_writable(path: Path) -> bool:
    with suppress(StorageError):
        check_writable(path)
        return True
    return False
