"""Where Kibitz keeps things, and how it writes them: whole or not at all."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from kibitz.core.errors import StorageError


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
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete."""
    with reporting("write", path):
        if path.exists() and not path.is_file():  # a device or pipe must not be renamed over
            with path.open("wb") as file:
                yield file
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
        try:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            with suppress(OSError):
                temporary.unlink()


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
