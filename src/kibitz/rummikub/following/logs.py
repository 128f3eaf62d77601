"""A followed game from a log of whole positions.

`POST /follow` takes such a log, and the Solver once kept its game as one, in the browser.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from pydantic import ConfigDict, Field

from kibitz.core.errors import KibitzError
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.following import corrections, inference, turns
from kibitz.rummikub.following.entry import Entry
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.following.snapshot import CountJson, Snapshot, difference
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.scorepad import MOST_ROUNDS

LONGEST_LOG = 2000


class LogEntry(Schema):
    """The first player's position, and why it was logged.

    `advice`: it is their turn. `turn`: the mover's turn has ended. `seats`: they have put right the
    `others` and the `mover`. `score`: the round has ended, with these `points` on the racks.
    """

    kind: Literal["advice", "turn", "seats", "score"]
    rack: tuple[str, ...]
    table: tuple[tuple[str, ...], ...]
    opened: bool
    others: tuple[CountJson, ...] = ()
    mover: Integer = 0
    points: tuple[Integer, ...] = ()

    def apply(self, now: Snapshot) -> Snapshot:
        if self.kind == "score":
            return corrections.score(now, self.points)
        if self.kind == "seats":
            with suppress(KibitzError):  # the tiles may be half entered
                now = self.correct(now)
            for seat, other in enumerate(self.others, 1):
                now = corrections.set_opponent(now, seat, other["tiles"], other["opened"])
            return corrections.set_mover(now, self.mover)
        now = self._entered(now)
        if self.kind == "advice":
            table = now.entry.melds(now.rules.wrap)
            if not now.mover and now.position.rack:
                now = self._entered(replace(inference.infer_own_turn(now, table), remarks=()))
            if now.mover is None:
                now = self.correct(now)
            # A log's new tiles are the next opponent's, since that is what its writer was shown.
            seat = turns.who_laid(now, now.entry.table_tiles, table)
            now = inference.catch_up(now, seat if now.mover else None)
            return replace(turns.reach(now, 0), mover=0).with_opened(self.opened)
        laid = any(difference(tiles_on(now.position.table), now.entry.table_tiles))
        if now.mover is None and laid and sorted(now.entry.rack) == list(now.position.rack):
            now = replace(now, mover=1)
        now = inference.end_turn(now)
        now = turns.draw(now, ()) if now.drawing else now
        return self.correct(now).with_opened(self.opened or now.position.opened)

    def correct(self, now: Snapshot) -> Snapshot:
        return inference.correct(self._entered(now)).with_opened(self.opened)

    def _entered(self, now: Snapshot) -> Snapshot:
        return replace(now, entry=Entry.read(now.rules, self.rack, self.table))


class Log(Schema):
    players: tuple[str, ...]
    rules: str = ""
    rounds: tuple[tuple[Integer, ...], ...] = Field(
        (), max_length=MOST_ROUNDS, description="For each earlier one, the points on the racks."
    )
    log: tuple[LogEntry, ...] = Field((), max_length=LONGEST_LOG)
    strict: bool = Field(
        False,
        description="Refuse a last entry that cannot be. Other entries are taken as corrections, "
        "since the rules may have been changed since.",
    )

    def game(self) -> FollowedGame:
        game = _scored(FollowedGame.new(self.players, self.rules), self.rounds)
        if self.strict and self.log:
            return _replay(game, self.log[:-1]).after(self.log[-1].apply)
        return _replay(game, self.log)


class BrowserGame(Schema):
    """What the Solver kept in the browser under `rummikub.solver`, at first only the tiles."""

    model_config = ConfigDict(extra="ignore")

    rack: tuple[tuple[str, ...], ...] = ()  # in rows
    table: tuple[tuple[str, ...], ...] = ()
    opened: bool = False
    cursor: str = ""
    players: tuple[str, ...] = ("Me", "Player 2")
    rounds: tuple[tuple[Integer, ...], ...] = Field((), max_length=MOST_ROUNDS)
    log: tuple[LogEntry, ...] = Field((), max_length=LONGEST_LOG)
    last_log: tuple[LogEntry, ...] = Field((), alias="lastLog", max_length=LONGEST_LOG)

    def game(self, rules: str) -> FollowedGame:
        try:
            game = FollowedGame.new(self.players, rules)
        except KibitzError as error:  # the browser kept even a house rule that was half typed
            if not rules:
                raise
            taken = self.game("")
            noted = taken.now.remarking(f"The rules could not be taken over: {error}.")
            return FollowedGame((*taken.history[:-1], noted))
        game = _scored(game, self.rounds[:-1])
        if self.rounds:
            played = [entry for entry in self.last_log if entry.kind != "score"]
            game = _scored(_replay(game, played), self.rounds[-1:])
        game = _replay(game, self.log).after(corrections.set_opened, self.opened)
        if self.cursor == "drawn":
            game = game.after(inference.draw)
        rack = [tile for row in self.rack for tile in row]
        return game.after(inference.enter, Entry.read(game.now.rules, rack, self.table))


def _scored(game: FollowedGame, rounds: Sequence[Sequence[int]]) -> FollowedGame:
    for points in rounds:
        game = game.after(corrections.score, points)
    return game


def _replay(game: FollowedGame, log: Sequence[LogEntry]) -> FollowedGame:
    for entry in log:
        try:
            game = game.after(entry.apply)
        except KibitzError:
            with suppress(KibitzError):
                game = game.after(entry.correct)
    return game
