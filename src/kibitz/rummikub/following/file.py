"""The file that keeps a followed game, for `assist` and the Solver alike, and its migrations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from kibitz.core.errors import KibitzError, check_range, pick, quote
from kibitz.core.files.formats import Fields, Format, load_json
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.following.corrections import check_names
from kibitz.rummikub.following.entry import Entry
from kibitz.rummikub.following.snapshot import LoggedTurn, Snapshot
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import LABELS, PRESETS
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.rows import write_row
from kibitz.rummikub.rules.scorepad import Winner
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.tiles import write_tiles


def write_history(history: Sequence[Snapshot], taken_back: str) -> Fields:
    """Each snapshot's log is the start of the last one's, so the turns are written once."""
    turns = [
        _write_view(turn.before, turn.players)
        | {"round": turn.round, "seat": turn.seat}
        | {"after": None if turn.move.table is None else list(map(str, turn.move.table))}
        for turn in history[-1].log
    ]
    snapshots = list(map(_write_snapshot, history))
    return FORMAT.wrap({"history": snapshots, "turns": turns, "taken_back": taken_back})


def read_history(fields: Mapping[str, Any]) -> tuple[tuple[Snapshot, ...], str]:
    saved = SavedHistory.read(FORMAT.unwrap(fields))
    log = tuple(turn.logged() for turn in saved.turns)
    return tuple(past.snapshot(log) for past in saved.history), saved.taken_back


def load_present(path: Path) -> Snapshot:
    """The last snapshot alone, without its log. That is enough to list a game, and far quicker."""
    fields = FORMAT.unwrap(load_json(path))
    if isinstance(history := fields.get("history"), list):
        fields |= {"history": history[-1:], "turns": ()}
    return SavedHistory.read(fields).history[-1].model_copy(update={"logged": 0}).snapshot(())


def _write_view(view: View, players: Sequence[str]) -> Fields:
    return {
        "rules": str(view.rules),
        "players": list(players),
        "rack": write_tiles(view.position.rack),
        "table": list(map(str, view.position.table)),
        "opened": view.position.opened,
        "opponents": list(map(list, zip(view.rack_sizes[1:], view.opened[1:], strict=True))),
        "turns": view.turns,
        "passes": view.passes,
    }


def _write_snapshot(now: Snapshot) -> Fields:
    keys = "mover", "laid_last", "rounds", "winner", "house_rules", "drawing", "news", "remarks"
    fields = _write_view(now.view, now.names) | {key: getattr(now, key) for key in keys}
    entry = now.entry
    if entry != Entry(now.position.rack).with_table(now.position.table):
        fields["entry"] = {
            "rack": write_tiles(entry.rack),
            "table": list(map(write_row, entry.table)),
            "tapped": write_row(entry.tapped),
            "cuts": sorted(entry.cuts),
            "joins": sorted(entry.joins),
        }
    return fields | {"logged": len(now.log)}


class SavedView(Schema):
    rules: str
    players: tuple[str, ...]
    rack: str
    table: tuple[str, ...]
    opened: bool
    opponents: tuple[tuple[Integer, bool], ...] | None = None  # None: as they were dealt
    turns: Integer = Field(0, ge=0)
    passes: Integer = Field(0, ge=0)

    def bare_snapshot(self) -> Snapshot:
        rules = PRESETS.parse(self.rules)
        position = Position(self.rack, self.table, rules, opened=self.opened)
        if len(check_names(self.players[: rules.players])) < rules.players:
            raise KibitzError(f"{rules.players} play, but the players are {quote(self.players)}")
        now = Snapshot(position, self.players, (), (), turns=self.turns, passes=self.passes)
        if self.opponents is None:
            return now.as_dealt()
        if len(self.opponents) != rules.players - 1:
            raise KibitzError(
                f"{rules.players} play, but the opponents are {quote(self.opponents)}"
            )
        sizes, opened = zip(*self.opponents, strict=True)
        for size in sizes:
            check_range("a rack's size", size, 0, len(rules.tiles))
        return replace(now, sizes=sizes, opened=opened)


class SavedTurn(SavedView):
    round: Integer = Field(ge=1)
    seat: Integer
    after: tuple[str, ...] | None  # the table; None for a draw

    def logged(self) -> LoggedTurn:
        before = self.bare_snapshot()
        check_range("a seat", self.seat, 0, before.rules.players - 1)
        move = DRAW if self.after is None else Move(read_table(self.after, before.rules))
        own = move.table is not None and not self.seat
        if own and (fault := why_illegal(before.position, move.table or ())):
            raise KibitzError(f"in the saved turn {self.turns + 1}, {fault}")
        return LoggedTurn(self.round, before.players, self.seat, before.view, move)


class SavedEntry(Schema):
    rack: str
    table: tuple[str, ...]
    tapped: str
    cuts: tuple[Integer, ...]
    joins: tuple[Integer, ...]


class SavedSnapshot(SavedView):
    rounds: tuple[tuple[Integer | None, ...], ...]
    logged: Integer  # how many of the turns there were by then
    mover: Integer | None = None
    laid_last: Integer | None = None
    winner: Winner = "total"
    house_rules: tuple[str, ...] = ()
    entry: SavedEntry | None = None
    drawing: bool = False
    news: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()

    def snapshot(self, log: tuple[LoggedTurn, ...]) -> Snapshot:
        now = self.bare_snapshot().without_entry()
        for points in self.rounds:
            if len(points) != len(now.names) or points.count(None) == len(points):
                raise KibitzError(
                    f"{len(now.names)} play, but a round's points are {quote(points)}"
                )
        check_range("a seat", self.mover or 0, 0, now.rules.players - 1)
        check_range("the number of turns logged", self.logged, 0, len(log))
        log = log[: self.logged]
        # A turn can go on only if it is the last one logged, and version 2 logged only one's own.
        last = log[-1] if log and log[-1].before.turns == self.turns - 1 else None
        goes_on = last and last.seat == self.laid_last and last.players == now.players
        return replace(
            now,
            mover=self.mover,
            laid_last=self.laid_last if goes_on else None,
            rounds=self.rounds,
            winner=self.winner,
            house_rules=tuple(pick("house rule", key, LABELS) for key in self.house_rules),
            log=log,
            entry=Entry.read(now.rules, **dict(self.entry)) if self.entry else now.entry,
            drawing=self.drawing,
            news=self.news,
            remarks=self.remarks,
        )


class SavedHistory(Schema):
    history: tuple[SavedSnapshot, ...] = Field(min_length=1)
    turns: tuple[SavedTurn, ...]
    taken_back: str = ""


class _Version2(Schema):
    rules: str
    players: tuple[str, ...]
    history: tuple[Fields, ...]
    turns: tuple[Fields, ...]


def _from_version_1(fields: Fields) -> Fields:
    """It kept no turns, and no opponents, who are then taken to be as they were dealt."""
    return fields | {"turns": []}


def _from_version_2(fields: Fields) -> Fields:
    """Its rules and players were fixed for the whole game, and it logged only one's own turns."""
    old = _Version2.read(fields)
    rules = PRESETS.parse(old.rules, len(old.players))
    house = [key for key in LABELS if getattr(rules, key) != getattr(PRESETS[rules.preset], key)]
    fixed = {"rules": str(rules), "players": old.players}
    history = [fixed | past | {"house_rules": house} for past in old.history]
    for past in history:
        past["logged"] = past.pop("own_turns", 0)
    turns = [fixed | turn | {"seat": 0} for turn in old.turns]
    for turn in turns:
        earlier = turn.pop("rounds", None)
        turn["round"] = len(earlier) + 1 if isinstance(earlier, list) else None
        for key in "mover", "laid_last":
            turn.pop(key, None)
    return {"history": history, "turns": turns}


FORMAT = Format(
    "kibitz-rummikub-assist", 3, "a saved assist game", [_from_version_1, _from_version_2]
)
