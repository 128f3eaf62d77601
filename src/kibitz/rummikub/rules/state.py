"""A game's state, a player's view of it, and a move."""

from dataclasses import dataclass

from kibitz.rummikub.rules.melds import Table, write_table
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import Rules
from kibitz.rummikub.rules.tiles import Tile


@dataclass(frozen=True)
class Move:
    """A whole turn: the table as it leaves it, from which the rack follows."""

    table: Table | None  # None draws a tile, or passes if the pool is empty

    def __str__(self) -> str:
        return "draw" if self.table is None else write_table(self.table) or "clear"


DRAW = Move(None)


@dataclass(frozen=True)
class State:
    """All there is to know, the pool's order and every rack included."""

    pool: tuple[Tile, ...]  # the next tile drawn is the first
    racks: tuple[tuple[Tile, ...], ...]  # each sorted
    table: Table
    opened: tuple[bool, ...]
    turns: int = 0  # played so far; seat 0 starts
    passes: int = 0  # in a row, with the pool empty


@dataclass(frozen=True)
class View:
    """What one player knows: never the pool, nor another rack."""

    seat: int
    position: Position
    rack_sizes: tuple[int, ...]  # by seat
    opened: tuple[bool, ...]
    pool_size: int
    turns: int
    passes: int

    @property
    def rules(self) -> Rules:
        return self.position.rules
