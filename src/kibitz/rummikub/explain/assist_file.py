"""The file that keeps a followed game."""

from collections.abc import Mapping, Sequence
from typing import Any

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.core.files.formats import Format
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.explain.following import OwnTurn, Snapshot
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS, Rules
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.state import DRAW, Move
from kibitz.rummikub.rules.tiles import write_tiles

# Version 1 kept no turns, and no `opponents`, who are then taken as when joining a game.
FORMAT = Format("kibitz-rummikub-assist", 2, "a saved assist game", [lambda v1: v1 | {"turns": []}])

History = list[tuple[Snapshot, int]]  # each with how many of one's own turns there were by then


def write_game(
    rules: Rules, players: Sequence[str], history: History, turns: Sequence[OwnTurn]
) -> dict[str, Any]:
    fields = {
        "rules": str(rules),
        "players": list(players),
        "history": [_write(snapshot) | {"own_turns": number} for snapshot, number in history],
        "turns": [
            _write(before) | {"after": None if move.table is None else list(map(str, move.table))}
            for before, move in turns
        ],
    }
    return FORMAT.wrap(fields)


def read_game(fields: Mapping[str, Any]) -> tuple[Rules, tuple[str, ...], History, list[OwnTurn]]:
    saved = _Saved.read(FORMAT.unwrap(fields))
    rules = PRESETS.parse(saved.rules, len(saved.players))
    for past in saved.history:
        check_range("own_turns", past.own_turns, int(past.laid_last == 0), len(saved.turns))
    history = [(past.snapshot(rules), past.own_turns) for past in saved.history]
    return rules, saved.players, history, [turn.own_turn(rules) for turn in saved.turns]


def _write(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "rack": write_tiles(snapshot.position.rack),
        "table": list(map(str, snapshot.position.table)),
        "opened": snapshot.position.opened,
        "rounds": list(map(list, snapshot.rounds)),
        "opponents": list(map(list, zip(snapshot.sizes, snapshot.opened, strict=True))),
        **{key: getattr(snapshot, key) for key in ("mover", "laid_last", "turns", "passes")},
    }


class _SavedSnapshot(Schema):
    rack: str
    table: tuple[str, ...]
    opened: bool
    rounds: tuple[tuple[Integer, ...], ...]
    opponents: tuple[tuple[Integer, bool], ...] | None = None
    mover: Integer | None = None
    laid_last: Integer | None = None
    turns: Integer = 0
    passes: Integer = 0

    def snapshot(self, rules: Rules) -> Snapshot:
        for points in self.rounds:
            if len(points) != rules.players:
                raise KibitzError(f"{rules.players} play, but a round's points are {quote(points)}")
        position = Position(self.rack, self.table, rules, opened=self.opened)
        if self.opponents is None:
            return Snapshot.joining(position, self.rounds)
        if len(self.opponents) != rules.players - 1:
            raise KibitzError(
                f"{rules.players} play, but the opponents are {quote(self.opponents)}"
            )
        sizes, opened = zip(*self.opponents, strict=True)
        for size in sizes:
            check_range("a rack's size", size, 0, len(rules.tiles))
        for seat in self.mover, self.laid_last:
            check_range("a seat", seat or 0, 0, rules.players - 1)
        course = self.mover, self.laid_last, self.turns, self.passes
        return Snapshot(position, sizes, opened, *course, self.rounds)


class _SavedPast(_SavedSnapshot):
    own_turns: Integer = 0


class _SavedTurn(_SavedSnapshot):
    after: tuple[str, ...] | None  # the table; None for a draw

    def own_turn(self, rules: Rules) -> OwnTurn:
        before = self.snapshot(rules)
        if self.after is None:
            return OwnTurn(before, DRAW)
        if fault := why_illegal(before.position, table := read_table(self.after, rules)):
            raise KibitzError(f"in the saved turn {self.turns + 1}, {fault}")
        return OwnTurn(before, Move(table))


class _Saved(Schema):
    rules: str
    players: tuple[str, ...]
    history: tuple[_SavedPast, ...]
    turns: tuple[_SavedTurn, ...]
