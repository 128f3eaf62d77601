"""The files that commands write: a game as it is played, or the result of long work."""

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
from kibitz.core.files.storage import check_writable, home
from kibitz.core.plots import plot_format


class Autosave:
    """Trouble with the file is no reason to stop a game, or to erase another's."""

    def __init__(self, path: Path) -> None:
        self._file = WatchedFile(path)
        self._saved: Mapping[str, Any] | None = None
        self._failing = False

    def save(self, stored: Mapping[str, Any]) -> None:
        try:
            self._file.save(stored)
            self._saved, self._failing = stored, False
        except ConflictError as error:
            self._file = WatchedFile(_free_name(self._file.path))
            complain(f"{error}, so this game goes on in {self._file.path}")
            self.save(stored)
        except StorageError as error:
            if not self._failing:
                complain(f"{error}; the game goes on unsaved")
            self._saved, self._failing = None, True

    def tell(self, purpose: str, command: str) -> None:
        """Say which command takes up the file, if it was saved."""
        if self._saved and self._file.changed():  # another program has gone on from our last move
            self.save(self._saved)
        if self._saved:
            print(f"Saved. To {purpose}: kibitz {command} {shell_word(self._file.path)}")


def autosave(path: Path | None, prefix: str) -> Autosave:
    """To a path, or else to a new file under `KIBITZ_HOME`.

    Call it before loading a game, so that what another program saves meanwhile is noticed.
    """
    name = f"{prefix}-{time.strftime('%Y%m%d-%H%M%S')}.json"
    return Autosave(path or _free_name(home() / "games" / name))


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
