"""A game's state, a player's view of it, a move, the end and the score."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kibitz.rummikub.rules.history import History, Opponent
from kibitz.rummikub.rules.melds import Table, write_table
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import Rules
from kibitz.rummikub.rules.tiles import Tile

MOST_TURNS = 1000  # with take_back, turns could repeat for ever


@dataclass(frozen=True)
class Move:
    """A whole turn: the table as it leaves it, from which the rack follows."""

    table: Table | None  # None draws a tile, or passes if the pool is empty
    draws: int = field(default=1, compare=False, repr=False)

    def __str__(self) -> str:
        if self.draws > 1:
            return f"draw {self.draws}"
        return "draw" if self.table is None else write_table(self.table) or "clear"


DRAW = Move(None)
PENALTY = Move(None, draws=3)  # for running out of time with the table in disorder


@dataclass(frozen=True)
class State:
    """All there is to know, the pool's order and every rack included."""

    pool: tuple[Tile, ...]  # the next tile drawn is the first
    racks: tuple[tuple[Tile, ...], ...]  # each sorted
    table: Table
    opened: tuple[bool, ...]
    turns: int = 0  # played so far; seat 0 starts
    passes: int = 0  # in a row, with the pool empty; under `last_round`, every such turn counts
    history: tuple[History, ...] = field(default=(), repr=False)  # by seat, if any is known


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
    history: tuple[History, ...] = field(default=(), repr=False)  # by seat, if any is known

    @property
    def rules(self) -> Rules:
        return self.position.rules

    @property
    def others(self) -> tuple[Opponent, ...]:
        """The opponents, in turn order."""
        history = self.history or [()] * len(self.opened)
        seats = list(map(Opponent, self.rack_sizes, self.opened, history))
        return (*seats[self.seat + 1 :], *seats[: self.seat])


def passes_after(move: Move, passes: int, pool_size: int, rules: Rules) -> int:
    """The count of passes after a move. The game ends when it reaches the number of players."""
    return passes + 1 if not pool_size and (move.table is None or rules.last_round) else 0


def round_scores(points: Sequence[int]) -> tuple[float, ...]:
    """Each player's score, from the points left on each rack.

    Losers score minus their excess over the lowest rack, and those who hold it share the sum.

    >>> round_scores([0, 12, 30]), round_scores([5, 5, 8])
    ((42, -12, -30), (1.5, 1.5, -3))
    """
    lowest = min(points)
    pot, winners = sum(points) - lowest * len(points), points.count(lowest)
    share = pot / winners if pot % winners else pot // winners
    return tuple(share if left == lowest else lowest - left for left in points)
