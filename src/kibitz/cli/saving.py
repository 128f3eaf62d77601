"""The files that commands write: a game as it is played, or the result of long work."""

import json
import os
import shlex
import subprocess
import time
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from kibitz.cli.output import complain
from kibitz.core.errors import KibitzError, StorageError
from kibitz.core.files.formats import ConflictError, WatchedFile
from kibitz.core.files.storage import check_writable, private_folder
from kibitz.core.plots import plot_format


class Autosave:
    """Trouble with the file is no reason to stop a game, or to erase another's."""

    def __init__(self, path: Path) -> None:
        self._file = WatchedFile(path)
        self._game: Mapping[str, Any] | None = None
        self._failure: StorageError | None = None

    def save(self, stored: Mapping[str, Any]) -> None:
        was_failing = self._failure
        self._write(stored)
        if self._failure and not was_failing:
            complain(f"{self._failure}; the game goes on unsaved")

    def tell(self, purpose: str, command: str) -> None:
        """At the end: see that the game is kept somewhere, and say which command takes it up."""
        if self._game is None:
            return
        if self._failure or self._file.changed():
            self._write(self._game)
        if failure := self._failure:
            self._file = WatchedFile(_free_name(private_folder("games", self._file.path.name)))
            self._write(self._game)
            complain(f"{failure}; the game is {'not saved' if self._failure else 'kept elsewhere'}")
        if self._failure:
            print(f"To {purpose}, put this line in a FILE, and run: kibitz {command} FILE")
            print(json.dumps(self._game))
        else:
            print(f"Saved. To {purpose}: kibitz {command} {shell_word(self._file.path)}")

    def _write(self, stored: Mapping[str, Any]) -> None:
        self._game, self._failure = stored, None
        try:
            self._file.save(stored)
        except ConflictError as error:
            self._file = WatchedFile(_free_name(self._file.path))
            complain(f"{error}, so this game goes on in {self._file.path}")
            self._write(stored)
        except StorageError as error:
            self._failure = error


def autosave(path: Path | None, prefix: str) -> Autosave:
    """To a path, or else to a new file under `KIBITZ_HOME`.

    Call it before loading a game, so that what another program saves meanwhile is noticed.
    """
    usual = private_folder("games", f"{prefix}-{time.strftime('%Y%m%d-%H%M%S')}.json")
    return Autosave(path or _free_name(usual))


def _free_name(path: Path) -> Path:
    paths = (path.with_stem(f"{path.stem}-{n}") if n else path for n in count())
    return next(path for path in paths if not os.path.lexists(path))


def refuse_with_resume(**options: object) -> None:
    """Refuse what a saved game has already settled. None and False are not given."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if given:
        raise KibitzError(f"--resume takes the {' and '.join(given)} from the saved game")


def check_outputs(as_json: bool, as_csv: bool, plot: Path | None) -> None:
    if as_json and as_csv:
        raise KibitzError("give either --json or --csv, not both")
    if plot:
        plot_format(plot)
        check_writable(plot)


def shell_word(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
