"""What a run writes: its results, and games as saved games.

A results file is JSON Lines: a header and then a line a game, written as the games end.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from filelock import FileLock, Timeout

from kibitz import __version__
from kibitz.arena.process import BotProcess
from kibitz.arena.report import Forfeit
from kibitz.arena.worker import Config, Outcomes
from kibitz.core.errors import KibitzError, StorageError, quote
from kibitz.core.files.formats import OTHER_FILES
from kibitz.core.files.storage import reporting
from kibitz.core.record import Record
from kibitz.core.runtime import progress
from kibitz.core.runtime.cluster import fingerprint
from kibitz.core.text import LONGEST_LINE

FORMAT = "kibitz-arena"
VERSION = 1
SOURCE = "bot_source"
MAY_CHANGE = "bot_versions", "bot_weights", SOURCE
GAMES_AT_ONCE = 10_000
LARGEST_SCORE = 1e9


class ResultsFile:
    def __init__(self, path: Path, file: BinaryIO, config: Config) -> None:
        self._path, self._file, self._schedule = path, file, config.schedule
        self._written = 0  # games in the file
        self._header = _header(config)
        self._users = [each.name for each in config.entrants if isinstance(each.bot, BotProcess)]
        self._theirs = self._read_header()

    def earlier(self) -> Iterator[Outcomes]:
        """The games already in the file, in whole deals. Read them all before writing."""
        per_deal = self._schedule.per_deal
        games = self._read_games()
        while some := list(islice(games, per_deal * max(1, GAMES_AT_ONCE // per_deal))):
            first = self._written - len(some)
            scores = np.array([scores for scores, _ in some], float)
            forfeits = tuple(forfeit for _, forfeit in some if forfeit)
            yield Outcomes(range(first, self._written), scores, forfeits)

    def check_versions(self, going_on: bool) -> None:
        """Games of an earlier version of a bot can be reported, but never added to."""
        if not self._written:
            self._theirs = self._begin()
        elif fact := next(self._changes(), None):
            if going_on:
                raise KibitzError(
                    f"{self._path} holds games of {fact}; --games {self._written} reports them, "
                    "and to play more, name another file"
                )
            progress.note(f"{self._path} holds games of {fact}.")

    def _changes(self) -> Iterator[str]:
        """Each way in which a bot is not, or may not be, the one that played the file's games."""
        ours, theirs = self._header, self._theirs
        for key, what in ("bot_versions", "version"), ("bot_weights", "weights"):
            for name, then, now in zip(ours["bots"], theirs[key], ours[key], strict=True):
                if then != now:
                    yield f"another {name} ({what} {then}, now {now})"
        for name, then, now in zip(self._users, theirs[SOURCE], ours[SOURCE], strict=True):
            if then != now or not now:
                yield f"{name}, which may have changed since (an engine can send a version)"

    def write(self, outcomes: Outcomes) -> None:
        forfeits = {forfeit.game: forfeit for forfeit in outcomes.forfeits}
        lines = []
        for game, scores in zip(outcomes.games, outcomes.scores.tolist(), strict=True):
            if game >= self._written:
                line = {"game": game, "seed": self._schedule.seed_of(game)}
                forfeit = forfeits.get(game)
                end = {"forfeit": forfeit.to_json()} if forfeit else {"scores": scores}
                lines.append({**line, "bots": self._schedule.seating_of(game), **end})
        self._append(lines)
        self._written = max(self._written, outcomes.games.stop)

    def _append(self, lines: list[dict[str, Any]]) -> None:
        with reporting("write", self._path):
            self._file.seek(0, os.SEEK_END)
            self._file.write("".join(json.dumps(line) + "\n" for line in lines).encode())
            self._file.flush()

    def _read_header(self) -> dict[str, Any]:
        """The file's own header, once it is known to be of this tournament."""
        header = self._header
        self._file.seek(0)
        line = self._file.readline(LONGEST_LINE)
        if json.dumps(header).encode().startswith(line.removesuffix(b"}")):  # empty, or cut short
            return self._begin()
        theirs = {  # what a header means if it lacks these keys
            "bot_versions": [1] * len(header["bots"]),
            "bot_weights": header["bot_weights"],
            "bots_a_game": header["players"],
            "gauntlet": False,
        }
        with suppress(ValueError, TypeError, RecursionError):
            theirs |= json.loads(line)
        if theirs.get("format") != FORMAT or not line.endswith(b"\n"):
            start = line + self._file.readline(LONGEST_LINE)  # other formats may be indented
            kinds = (
                f" but {what}"
                for name, what in OTHER_FILES.items()
                if name != FORMAT and f'"{name}"'.encode() in start
            )
            raise StorageError(
                f"{self._path} exists and is not a results file{next(kinds, '')}; name another"
            )
        for key, ours in header.items():
            if key != "kibitz" and not _agrees(key, theirs.get(key), ours):
                raise KibitzError(
                    f"{self._path} holds another tournament: its {key} is "
                    f"{quote(theirs.get(key))}, not {quote(ours)}"
                )
        return theirs

    def _begin(self) -> dict[str, Any]:
        self._file.truncate(0)
        self._append([self._header])
        return self._header

    def _read_games(self) -> Iterator[tuple[list[float], Forfeit | None]]:
        for line in self._file:
            if not line.endswith(b"\n"):  # the run was stopped in the middle of writing it
                self._file.truncate(self._file.tell() - len(line))
                return
            if line.strip():
                game = self._read_game(line)
                self._written += 1
                yield game

    def _read_game(self, line: bytes) -> tuple[list[float], Forfeit | None]:
        game, schedule = self._written, self._schedule
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            fields = json.loads(line)
            if (fields["game"], *fields["bots"]) == (game, *schedule.seating_of(game)):
                if stored := fields.get("forfeit"):
                    forfeit = Forfeit(**{**stored, "record": Record.from_json(stored["record"])})
                    kinds = list(map(type, vars(forfeit).values()))
                    in_place = forfeit.game == game and forfeit.seat in range(schedule.seats)
                    if in_place and kinds == [int, int, str, str, Record]:
                        return [np.nan] * schedule.seats, forfeit
                elif len(scores := fields["scores"]) == schedule.seats and _are_scores(scores):
                    return scores, None
        raise StorageError(f"{self._path} is damaged at game {game}: {quote(line)}")


@contextmanager
def results_file(path: Path, config: Config) -> Iterator[ResultsFile]:
    """Open a results file, new or half written, for this run alone."""
    if path.exists() and not path.is_file():
        raise StorageError(f"cannot keep results in {path}: it is not a file")
    lock = FileLock(path.resolve().with_name(f".{path.resolve().name}.lock"))
    with reporting("write", path):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise StorageError(f"another run is writing {path}") from None
    try:
        with reporting("write", path), path.open("a+b") as file:
            yield ResultsFile(path, file, config)
    finally:
        lock.release()


def save_game(folder: Path, seed: int, number: int, record: Record) -> Path:
    """The name ends in a hash of the game, so that no run overwrites another's."""
    digest = hashlib.sha256(json.dumps(record.to_json()).encode()).hexdigest()[:8]
    record.save(path := folder / f"{record.game}-seed{seed}-game{number}-{digest}.json")
    return path


def _agrees(key: str, theirs: Any, ours: Any) -> bool:
    """Whether a file's games can be reported as this tournament's."""
    if key not in MAY_CHANGE or not isinstance(theirs, list) or len(theirs) != len(ours):
        return bool(theirs == ours)
    # Older headers hash fewer of a user's files, or none. A change in those is another bot.
    return key != SOURCE or all(map(str.startswith, ours, map(str, theirs)))


def _are_scores(values: Any) -> bool:
    return all(type(value) in (int, float) and abs(value) <= LARGEST_SCORE for value in values)


def _header(config: Config) -> dict[str, Any]:
    bots = [entrant.bot for entrant in config.entrants]
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": config.game,
        "rules": config.rules,
        "players": config.schedule.seats,
        "seed": config.schedule.seed,
        "bots": [entrant.name for entrant in config.entrants],
        SOURCE: [bot.digest for bot in bots if isinstance(bot, BotProcess)],
        "bot_versions": [entrant.version for entrant in config.entrants],
        "bots_a_game": len(config.schedule.rated),
        "gauntlet": config.schedule.gauntlet,
        "bot_weights": [entrant.weights for entrant in config.entrants],
        "kibitz": f"{__version__}+{fingerprint()[:12]}",
    }
