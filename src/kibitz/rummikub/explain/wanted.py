"""The tiles that a stuck rack hopes to draw."""

from dataclasses import dataclass
from typing import Any

from kibitz.core.runtime import progress
from kibitz.rummikub.explain.solving import solve
from kibitz.rummikub.rules.position import Position, with_rack
from kibitz.rummikub.rules.tiles import NAMES, Tile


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
