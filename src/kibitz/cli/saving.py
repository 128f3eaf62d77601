"""The files that commands write: a game as it is played, or the result of long work."""

import os
import shlex
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from kibitz.cli.output import complain
from kibitz.core.errors import KibitzError, StorageError
from kibitz.core.files.storage import check_writable, home
from kibitz.core.plots import plot_format


class Autosave:
    """A failure to save is no reason to stop a game, so it is told once and no more."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._saved: bool | None = None

    def save(self, write: Callable[[Path], None]) -> None:
        try:
            write(self._path)
            self._saved = True
        except StorageError as error:
            if self._saved is not False:
                complain(f"{error}; the game goes on unsaved")
            self._saved = False

    def tell(self, purpose: str, command: str) -> None:
        """Say which command takes up the file, if it was saved."""
        if self._saved:
            print(f"Saved. To {purpose}: kibitz {command} {shell_word(self._path)}")


def new_file(prefix: str) -> Path:
    stem = f"{prefix}-{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (home() / "games" / f"{stem}{f'-{n}' if n else ''}.json" for n in range(1000))
    return next(path for path in paths if not os.path.exists(path))  # noqa: PTH110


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
