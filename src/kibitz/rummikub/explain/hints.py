"""Help that stops short of the move: hints in grades, and the tiles that a stuck rack wants."""

from dataclasses import dataclass
from typing import NotRequired

from typing_extensions import TypedDict

from kibitz.core.errors import check_range
from kibitz.core.runtime import progress
from kibitz.rummikub.explain.solving import Solution, SolutionJson, solve
from kibitz.rummikub.rules.position import NoteJson, Position, with_rack
from kibitz.rummikub.rules.tiles import NAMES, Tile, write_tiles

GRADES = 3


class NudgeJson(NoteJson):
    grade: int
    can_play: bool
    text: str
    played: NotRequired[list[str]]


class FullHintJson(NudgeJson, SolutionJson):
    pass


HintJson = NudgeJson | FullHintJson


@dataclass(frozen=True)
class Hint:
    """Grade 1 says whether a move exists; grade 2, with which tiles; grade 3 gives the steps."""

    grade: int
    solution: Solution

    def to_json(self) -> HintJson:
        """Holds no more than the grade gives away."""
        fields = NudgeJson(grade=self.grade, can_play=not self.solution.draws, text=str(self))
        if note := self.solution.position.note:
            fields["note"] = note
        if self.grade >= 2:
            fields["played"] = [NAMES[tile] for tile in self.solution.played]
        if self.grade < GRADES:
            return fields
        return FullHintJson({**fields, **self.solution.to_json()})

    def __str__(self) -> str:
        if self.solution.draws or self.grade == GRADES:
            return str(self.solution)
        if self.grade == 1:
            return "You can play." if self.solution.position.opened else "You can open."
        if not self.solution.played:
            return "You can play."
        return f"You can play {write_tiles(self.solution.played)}."


def hint(position: Position, grade: int = 1, goal: str = "tiles") -> Hint:
    """A nudge towards the most that can be played.

    >>> print(hint(Position("k4 b4 r9", "r1-4"), grade=2))
    You can play k4 b4.
    """
    check_range("a hint's grade", grade, 1, GRADES)
    return Hint(grade, solve(position, goal))


class WantedTileJson(TypedDict):
    tile: str
    unseen: int
    played: list[str]


class WantedJson(NoteJson):
    stuck: bool
    wanted: list[WantedTileJson]
    chance: float


@dataclass(frozen=True)
class WantedTile:
    tile: Tile
    unseen: int  # copies that are in the pool or on other racks
    played: tuple[Tile, ...]  # the most that could then be played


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

    def to_json(self) -> WantedJson:
        tiles: list[WantedTileJson] = [
            {"tile": NAMES[t.tile], "unseen": t.unseen, "played": [NAMES[p] for p in t.played]}
            for t in self.tiles
        ]
        fields = WantedJson(stuck=self.stuck, wanted=tiles, chance=self.chance)
        if self.position.note:
            fields["note"] = self.position.note
        return fields


def wanted_tiles(position: Position) -> Wanted:
    """Which draws would give a stuck rack a play, if the table stays as it is.

    >>> wanted = wanted_tiles(Position("r11 r12 k2", opened=False))
    >>> [NAMES[found.tile] for found in wanted.tiles]
    ['r10', 'r13', 'j']
    """
    if not solve(position, least_change=False).draws:
        return Wanted(position, False, ())
    found = []
    unseen = [(tile, copies) for tile, copies in enumerate(position.unseen()) if copies]
    with progress.task("Trying each tile", total=len(unseen)) as advance:
        for tile, copies in unseen:
            richer = with_rack(position, tuple(sorted((*position.rack, tile))))
            if not (solution := solve(richer, least_change=False)).draws:
                found.append(WantedTile(tile, copies, solution.played))
            advance(1)
    return Wanted(position, True, tuple(sorted(found, key=lambda wanted: -len(wanted.played))))
