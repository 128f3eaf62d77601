"""A results file: JSON Lines, a header and then a line a game, written as the games end."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from filelock import FileLock, Timeout

from kibitz.arena.bots import BotProcess
from kibitz.arena.report import Forfeit
from kibitz.arena.worker import Config, Outcomes, bots_of
from kibitz.core.errors import KibitzError, StorageError, quote
from kibitz.core.files.storage import reporting
from kibitz.core.record import Record
from kibitz.core.text import LONGEST_LINE

FORMAT = "kibitz-arena"
VERSION = 1
GAMES_AT_ONCE = 10_000


class ResultsFile:
    def __init__(self, path: Path, file: BinaryIO, config: Config) -> None:
        self._path, self._file, self._schedule = path, file, config.schedule
        self._written = 0  # games in the file
        self._check_header(_header(config))

    def earlier(self) -> Iterator[Outcomes]:
        """The games already in the file, in whole deals. Read them all before writing."""
        per_deal = self._schedule.per_deal
        games = self._read_games()
        while some := list(islice(games, per_deal * max(1, GAMES_AT_ONCE // per_deal))):
            first = self._written - len(some)
            scores = np.array([scores for scores, _ in some], float)
            forfeits = tuple(forfeit for _, forfeit in some if forfeit)
            yield Outcomes(range(first, self._written), scores, forfeits)

    def write(self, batch: Outcomes) -> None:
        forfeits = {forfeit.game: forfeit for forfeit in batch.forfeits}
        lines = []
        for game, scores in zip(batch.games, batch.scores.tolist(), strict=True):
            if game >= self._written:
                line = {"game": game, "seed": self._schedule.seed_of(game)}
                forfeit = forfeits.get(game)
                end = {"forfeit": forfeit.to_json()} if forfeit else {"scores": scores}
                lines.append({**line, "bots": self._schedule.seating_of(game), **end})
        self._append(lines)
        self._written = max(self._written, batch.games.stop)

    def _append(self, lines: list[dict[str, Any]]) -> None:
        with reporting("write", self._path):
            self._file.seek(0, os.SEEK_END)
            self._file.write("".join(json.dumps(line) + "\n" for line in lines).encode())
            self._file.flush()

    def _check_header(self, header: dict[str, Any]) -> None:
        self._file.seek(0)
        if not (line := self._file.readline(LONGEST_LINE)):
            self._append([header])
            return
        try:
            theirs = dict(json.loads(line))
        except (ValueError, TypeError):
            theirs = {}
        if theirs.get("format") != FORMAT or not line.endswith(b"\n"):
            raise StorageError(f"{self._path} exists and is not a results file; name another")
        for key, ours in header.items():
            if theirs.get(key) != ours:
                raise KibitzError(
                    f"{self._path} holds another tournament: its {key} is "
                    f"{quote(theirs.get(key))}, not {quote(ours)}"
                )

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
        seats = self._schedule.seats
        try:
            fields = json.loads(line)
            if fields["game"] == self._written:
                if forfeit := fields.get("forfeit"):
                    record = Record.from_json(forfeit["record"])
                    if forfeit["game"] == self._written and forfeit["seat"] in range(seats):
                        return [np.nan] * seats, Forfeit(**{**forfeit, "record": record})
                elif len(fields["scores"]) == seats:
                    return [float(score) for score in fields["scores"]], None
        except (ValueError, KeyError, TypeError):
            pass
        raise StorageError(f"{self._path} is damaged at game {self._written}: {quote(line)}")


@contextmanager
def results_file(path: Path, config: Config) -> Iterator[ResultsFile]:
    """Open a results file, new or half written, for this run alone."""
    if path.exists() and not path.is_file():
        raise StorageError(f"cannot keep results in {path}: it is not a file")
    lock = FileLock(path.with_name(f".{path.name}.lock"))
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


def _header(config: Config) -> dict[str, Any]:
    processes = [bot for bot in bots_of(config) if isinstance(bot, BotProcess)]
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": config.game,
        "rules": config.rules,
        "players": config.schedule.seats,
        "seed": config.schedule.seed,
        "bots": [entrant.name for entrant in config.entrants],
        "bot_source": [process.digest for process in processes],
    }
