"""The bots that look no further than the move itself."""

from dataclasses import dataclass
from typing import ClassVar

from kibitz.core.chance import Rng
from kibitz.core.errors import check_range
from kibitz.rummikub.bots.human_search import human_search
from kibitz.rummikub.bots.partners import Arrangement, additions
from kibitz.rummikub.exact.budget import MOST_NODES
from kibitz.rummikub.exact.play import Play, quick_play
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table, melds_in
from kibitz.rummikub.rules.opening import find_opening
from kibitz.rummikub.rules.position import Goal, Position, with_rack
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.tiles import Tile


@dataclass(frozen=True)
class Random:
    """Lays a random meld from its rack, or a tile on a meld's end; else draws."""

    version: ClassVar[int] = 2

    def choose(self, view: View, rng: Rng) -> Move:
        return Move(_simple_play(view.position, rng))


@dataclass(frozen=True)
class Greedy:
    """Always plays as many tiles as it can."""

    version: ClassVar[int] = 2

    def choose(self, view: View, rng: Rng) -> Move:
        return best_move(view.position, "tiles")


@dataclass(frozen=True)
class Human:
    """Searches as a person would: the safe moves first, then partners from the table."""

    hidden_jokers: bool = False  # whether it looks for those too
    nodes: int = 2000  # for one move

    def __post_init__(self) -> None:
        check_range("nodes", self.nodes, 1, MOST_NODES)

    def choose(self, view: View, rng: Rng) -> Move:
        return Move(human_search(view.position, "tiles", self.hidden_jokers, self.nodes).table)


def best_move(position: Position, goal: Goal) -> Move:
    return move_of(position, quick_play(position, goal))


def move_of(position: Position, play: Play) -> Move:
    return DRAW if play.rack == position.rack else Move(play.table)


def move_laying(position: Position, tiles: tuple[Tile, ...]) -> Move:
    """The move that lays these tiles, or as many of them as the house rules allow."""
    return best_move(with_rack(position, tiles), "tiles") if tiles else DRAW


def _simple_play(position: Position, rng: Rng) -> Table | None:
    tables = [(*position.table, meld) for meld in melds_in(position.rack, position.rules.wrap)]
    if position.opened:
        lying, wrap = Arrangement(position.table, ()), position.rules.wrap
        tables += (
            grown.table for t in sorted(set(position.rack)) for grown in additions(t, lying, wrap)
        )
    for table in rng.shuffled(tables):
        if why_illegal(position, table) is None:
            return table
    opening = None if position.opened else find_opening(position.rack, position.rules)
    return position.table + opening if opening else None
