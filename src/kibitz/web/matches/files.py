"""The folder of the app's saved games, which terminals and other servers may also write in."""

import os
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from kibitz.catalog import replay
from kibitz.core.errors import KibitzError, StorageError
from kibitz.core.files.formats import WatchedFile, load_json
from kibitz.core.files.storage import remove_leftovers
from kibitz.core.record import Record
from kibitz.rummikub.rounds import APP_ROUND_FORMAT, FORMAT, AppRound, Rounds
from kibitz.web import games
from kibitz.web.matches.hosted import Hosted
from kibitz.web.matches.index import Index

ID = re.compile("[0-9a-f]{12}")


def new_id() -> str:
    return secrets.token_hex(6)


def from_json(key: str, stored: Mapping[str, Any]) -> Hosted:
    """A saved game, or a saved match of rounds."""
    if stored.get("format") == FORMAT.name:
        rounds = Rounds.from_json(stored)
        return Hosted(key, rounds.games[-1], rounds)
    record = Record.from_json(stored)
    games.presenter(record.game)  # refuses a game that the app cannot show
    return Hosted(key, replay(record))


def read(path: Path) -> Hosted:
    try:
        return from_json(path.stem, load_json(path))
    except KibitzError as error:
        raise StorageError(str(error)) from None  # so that only the owner is told the details


def stamp(path: Path) -> int | None:
    """When a file was last written; None if there is no such file."""
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


def take_stock(folder: Path, index: Index) -> int:
    """Tell the index of files that others have added, changed or removed. Returns their number."""
    known, found = index.stamps(), {}
    names = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208
    if any(name.endswith((".ended", ".rounds")) for name in names):
        migrate(folder, index)
        names = os.listdir(folder)  # noqa: PTH208
    for name in names:
        if name.endswith(".json") and ID.fullmatch(key := name.removesuffix(".json")):
            with suppress(OSError):
                found[key] = os.stat(f"{folder}/{name}").st_mtime_ns  # noqa: PTH116
    # A match whose stamp is 0 is being started, and its file may not be there yet.
    index.note_files(
        (key, known.get(key), new) for key, new in found.items() if known.get(key) not in (0, new)
    )
    index.remove(key for key in known.keys() - found.keys() if known[key])
    remove_leftovers(folder)
    return len(found)


def migrate(folder: Path, index: Index) -> None:
    """Take over what Kibitz 0.1 kept in files beside a game. A damaged game is left as it is."""
    for marker in folder.glob("*.ended"):
        with suppress(KibitzError, OSError):
            path = marker.with_suffix(".json")
            _rewrite(path, Record.load(path).model_copy(update={"ended": True}).to_json())
            marker.unlink()
    beside = {}
    for path in folder.glob("*.rounds"):
        with suppress(KibitzError):
            beside[path.stem] = AppRound.read(APP_ROUND_FORMAT.unwrap(load_json(path)))
    for first in beside.keys() - {each.next for each in beside.values()}:
        chain = [first]
        while (following := beside[chain[-1]].next) in beside.keys() - set(chain):
            chain.append(following)
        with suppress(KibitzError, OSError):
            _join_rounds(folder, index, beside[first], chain)


def _join_rounds(folder: Path, index: Index, first: AppRound, chain: list[str]) -> None:
    """Put the games of a match in the file of the last one. The old ids go on naming its rounds.

    The files are removed from the first round on, so that after a kill this can be done again.
    """
    paths = [folder / f"{key}.json" for key in chain]
    if load_json(paths[-1]).get("format") != FORMAT.name:
        numbered = enumerate(chain[:-1], len(first.scores) + 1)
        index.rename((key, f"{chain[-1]}-{number}") for number, key in numbered)
        _rewrite(paths[-1], first.join(list(map(Record.load, paths))).to_json())
    for path in paths[:-1]:
        path.unlink(missing_ok=True)
    for path in paths:
        path.with_suffix(".rounds").unlink()


def _rewrite(path: Path, stored: Mapping[str, Any]) -> None:
    """The file keeps its time, and so its place in the list."""
    status = path.stat()
    WatchedFile(path).save(stored)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
