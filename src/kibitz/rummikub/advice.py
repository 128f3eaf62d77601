"""Help short of the answer: graded hints, hidden jokers, and the tiles to hope for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from kibitz.core import progress
from kibitz.core.errors import check_range
from kibitz.rummikub.exact import best_play
from kibitz.rummikub.melds import Table, kept, tiles_on
from kibitz.rummikub.position import Position
from kibitz.rummikub.rules import Rules
from kibitz.rummikub.solving import TIME_LIMIT, Solution, solve
from kibitz.rummikub.steps import Step, explain
from kibitz.rummikub.tiles import JOKER, NAMES, Tile, without, write_tiles

GRADES = 3


@dataclass(frozen=True)
class Hint:
    """Grade 1 says whether a move exists; grade 2, with which tiles; grade 3 gives the steps."""

    grade: int
    solution: Solution

    def to_json(self) -> dict[str, Any]:
        """Holds no more than the grade gives away."""
        fields = {"grade": self.grade, "can_play": not self.solution.draws, "text": str(self)}
        if self.grade >= 2:
            fields["played"] = [NAMES[tile] for tile in self.solution.played]
        return fields | (self.solution.to_json() if self.grade == GRADES else {})

    def __str__(self) -> str:
        if self.solution.draws or self.grade == GRADES:
            return str(self.solution)
        if self.grade == 1:
            return "You can play." if self.solution.position.opened else "You can open."
        if not self.solution.played:
            return "You can play."
        return f"You can play {write_tiles(self.solution.played)}."


def hint(position: Position, grade: int = 1, goal: str = "tiles") -> Hint:
    """A nudge towards the best move.

    >>> from kibitz.rummikub.reader import read_position
    >>> print(hint(read_position("k4 b4 r9", "r1-4"), grade=2))
    You can play k4 b4.
    """
    check_range("a hint's grade", grade, 1, GRADES)
    return Hint(grade, solve(position, goal))


@dataclass(frozen=True)
class HiddenJokers:
    """How many jokers rearranging the table alone sets free, and how."""

    count: int
    table: Table  # without them
    steps: tuple[Step, ...]

    def to_json(self) -> dict[str, Any]:
        table = [list(meld.names) for meld in self.table]
        return {"count": self.count, "table": table, "steps": [s.to_json() for s in self.steps]}


def hidden_jokers(position: Position) -> HiddenJokers:
    """The jokers that the table does not need. The rack plays no part.

    >>> from kibitz.rummikub.reader import read_position
    >>> print(*hidden_jokers(read_position("", "r1 r2 j, r3-6")).steps, sep="; ")
    Move r1 r2 from r1 r2 j to r3–r6; Take the leftover joker onto your rack
    """
    table, rules = position.table, position.rules
    count = count_hidden_jokers(table, rules)
    if not count:
        return HiddenJokers(0, table, ())
    tables = _tables_without(count, table, rules, least_change=True)
    best = max(tables, key=lambda after: kept(table, after))
    steps, best = explain(Position((), table, True, rules), best)
    return HiddenJokers(count, best, steps)


def count_hidden_jokers(table: Table, rules: Rules) -> int:
    jokers = 0 if rules.locked_jokers else tiles_on(table).count(JOKER)
    for count in range(jokers, 0, -1):
        if next(_tables_without(count, table, rules, least_change=False), None) is not None:
            return count
    return 0


def _tables_without(count: int, table: Table, rules: Rules, least_change: bool) -> Iterator[Table]:
    """Take up melds that hold so many jokers, and ask the solver to play all their other tiles."""
    rules = Rules(jokers=rules.jokers, copies=rules.copies, wrap=rules.wrap)
    holders = [index for index, meld in enumerate(table) if meld.jokers]
    for chosen in combinations(holders, min(count, len(holders))):
        tiles = sorted(tiles_on(table[index] for index in chosen))
        others = tuple(meld for index, meld in enumerate(table) if index not in chosen)
        position = Position(without(tiles, [JOKER] * count), others, True, rules)
        play = best_play(position, "tiles", least_change, TIME_LIMIT)
        if not play.rack:
            yield play.table


@dataclass(frozen=True)
class WantedTile:
    tile: Tile
    unseen: int  # copies that are in the pool or on other racks
    played: tuple[Tile, ...]  # what the best move would then play


@dataclass(frozen=True)
class Wanted:
    """The tiles that would let a stuck rack play, or open."""

    position: Position
    stuck: bool  # if not, there is a play already, and no tile is listed
    tiles: tuple[WantedTile, ...]  # those that would play most come first

    @property
    def chance(self) -> float:
        """That a tile drawn from among the unseen ones is one of these."""
        return sum(tile.unseen for tile in self.tiles) / max(sum(self.position.unseen()), 1)

    def to_json(self) -> dict[str, Any]:
        tiles = [
            {"tile": NAMES[t.tile], "unseen": t.unseen, "played": [NAMES[p] for p in t.played]}
            for t in self.tiles
        ]
        return {"stuck": self.stuck, "wanted": tiles, "chance": self.chance}


def wanted_tiles(position: Position) -> Wanted:
    """Which draws would give a stuck rack a play, if the table stays as it is.

    >>> from kibitz.rummikub.reader import read_position
    >>> wanted = wanted_tiles(read_position("r11 r12 k2", opened=False))
    >>> write_tiles(found.tile for found in wanted.tiles)
    'r10 r13 j'
    """
    if not solve(position, least_change=False).draws:
        return Wanted(position, False, ())
    found = []
    unseen = [(tile, copies) for tile, copies in enumerate(position.unseen()) if copies]
    with progress.task("Trying each tile", total=len(unseen)) as advance:
        for tile, copies in unseen:
            richer = replace(position, rack=tuple(sorted((*position.rack, tile))))
            if not (solution := solve(richer, least_change=False)).draws:
                found.append(WantedTile(tile, copies, solution.played))
            advance(1)
    return Wanted(position, True, tuple(sorted(found, key=lambda wanted: -len(wanted.played))))
