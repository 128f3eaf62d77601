"""The games in a file or a folder, and their reviews, each of which is worked out only once."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kibitz import __version__
from kibitz.catalog import GAMES, replay
from kibitz.coach.puzzles import coaching_for, coaching_type
from kibitz.core.coaching import Json, Played, fingerprint
from kibitz.core.errors import KibitzError
from kibitz.core.files.formats import load_json
from kibitz.core.files.storage import private_folder, reporting, write_text
from kibitz.core.record import Record
from kibitz.core.runtime import progress

REVIEWS = 2  # Raise this when any game's review changes, so that those that were kept are not used.


def own_folder() -> Path:
    """Where the coach keeps the journal and the reviews of this computer's user."""
    return private_folder("games", "coach")


def own_games() -> list[Path]:
    """The files of the games that this computer's user has played or followed."""
    games = private_folder("games")
    return [path for within in ("", "app", "followed") for path in (games / within).glob("*.json")]


def games_in(path: Path) -> list[Played]:
    """The game that a file holds, or each of its rounds. Their time is the file's."""
    games = games_of(load_json(path))
    with reporting("read", path):
        return [replace(played, time=path.stat().st_mtime) for played in games]


def games_of(stored: Json) -> list[Played]:
    for name in GAMES:
        is_its_own = str(stored.get("format")).startswith(f"kibitz-{name}-")
        if is_its_own and (games := coaching_type(name).games_in(stored)) is not None:
            return games
    return [Played.of(replay(Record.from_json(stored)))]


def read_folder(folder: Path) -> tuple[list[Played], list[tuple[Path, str]]]:
    """The games in a folder, oldest first; and the files that hold none, each with the reason."""
    games, skipped, paths = [], [], list(_files_in(folder))
    with progress.task("Reading the games", len(paths)) as advance:
        for path in paths:
            try:
                if not path.is_file():  # reading a pipe would wait for ever
                    raise KibitzError("this is not a file that can be read")
                games += games_in(path)
            except KibitzError as error:
                skipped.append((path, str(error)))
            advance(1)
    return sorted(games, key=lambda played: played.time), skipped


def _files_in(folder: Path) -> Iterator[Path]:
    """Those in the folder and below it, but for hidden ones and the coach's own."""
    with reporting("read", folder):
        entries = sorted(folder.iterdir())
    for path in entries:
        if path.name.startswith(".") or path.resolve() == own_folder().resolve():
            continue
        if path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK):
            yield from _files_in(path)
        else:
            yield path


def known_review(played: Played, folder: Path) -> Json | None:
    """The review that was kept, unless it is missing or damaged."""
    with suppress(OSError, ValueError):
        checksum, _, text = _path(played, folder).read_text().partition("\n")
        if checksum == fingerprint(text):
            review: Json = json.loads(text)
            return review
    return None


def kept_review(played: Played, folder: Path) -> Json:
    """A game's review as JSON, from the coach's folder if it was worked out before."""
    return known_review(played, folder) or keep_review(played, played.review().to_json(), folder)


def keep_review(played: Played, review: Json, folder: Path) -> Json:
    text = json.dumps(review)
    with suppress(KibitzError):  # On a full disk it is merely worked out again next time.
        write_text(_path(played, folder), f"{fingerprint(text)}\n{text}", private=True)
    return review


def _path(played: Played, folder: Path) -> Path:
    judge = [__version__, REVIEWS]
    with suppress(KibitzError):  # a game may have a review, but no coach
        judge.append(coaching_for(played.game).judged_by())
    return folder / "reviews" / fingerprint(played.content, judge)
