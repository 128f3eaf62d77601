"""Where Kibitz keeps things, and how it writes them: whole or not at all."""

import os
import secrets
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import platformdirs

from kibitz.core.errors import StorageError

RENAME_PAUSES = 0.01, 0.1, 0.4, 1.5  # seconds


def home() -> Path:
    """The folder of tables and saved games: `KIBITZ_HOME`, or the user's data folder."""
    return from_home(os.environ.get("KIBITZ_HOME") or platformdirs.user_data_dir("kibitz"))


def private_folder(name: str, *within: str) -> Path:
    """A folder under `home()` that other users cannot read.

    Earlier releases left such folders open. One that is found so is closed, with all that it holds.
    """
    top = home() / name
    with suppress(OSError):  # whoever goes on to write there reports the cause
        top.mkdir(0o700, parents=True, exist_ok=True)
        if os.name == "posix" and top.stat().st_mode & 0o077:
            for path in top, *top.rglob("*"):
                if path == top or not path.is_symlink():
                    path.chmod(path.stat().st_mode & 0o700)
    return top.joinpath(*within)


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
def replacing(
    path: Path, private: bool = False, guard: AbstractContextManager[object] | None = None
) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete.

    Other users cannot read a `private` file. The last step runs inside `guard`, which may raise
    to leave `path` as it is.
    """
    with reporting("write", path):
        if path.exists() and not path.is_file():  # a device or pipe must not be renamed over
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))  # nor must a link
        target.parent.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
        remove_leftovers(target.parent)
        temporary = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
        temporary.touch(0o600 if private else 0o666, exist_ok=False)
        try:
            with _claim(temporary):
                with temporary.open("wb") as file:
                    if not private:
                        with suppress(OSError):  # a file that its owner has closed stays closed
                            shutil.copymode(target, temporary)
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                with guard or nullcontext():
                    _rename(temporary, target)
        finally:
            with suppress(OSError):
                temporary.unlink()


@cache  # once in each process is enough, and a folder may be large
def remove_leftovers(folder: Path) -> None:
    """Delete the temporary files of writers that were killed."""
    for path in folder.glob(f".*.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError), _claim(path) as is_abandoned:
            # A writer claims its file a moment after making it, and before writing to it.
            status = path.stat()
            if is_abandoned and (status.st_size or status.st_mtime < time.time() - 1):
                path.unlink()


@contextmanager
def _claim(path: Path) -> Iterator[bool]:
    """Lock a file until the block or the process ends. Yields False if that cannot be done."""
    if sys.platform == "win32":  # it refuses by itself to delete a file that is being written
        yield True
        return
    import fcntl

    with path.open("r+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            is_claimed = False
        else:
            is_claimed = True
        yield is_claimed


def _rename(source: Path, target: Path) -> None:
    """Windows refuses while another program, such as a virus scanner, is reading the target."""
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def write_text(path: Path, text: str, private: bool = False) -> None:
    with replacing(path, private) as file:
        file.write(text.encode())


def check_writable(path: Path) -> None:
    """Better to fail now than after long work."""
    with reporting("write", path):
        if path.is_dir():
            raise StorageError(f"cannot write {path}: it is a folder")
        if not path.exists() or path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path.parent).close()
