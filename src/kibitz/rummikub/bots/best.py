"""The strongest bot: it hoards.

Whether a player who has opened can go out depends only on the rack and the table taken together,
so laying a tile early gains nothing, and gives the others something to build on. Drawing costs
little, since the more tiles there are, the likelier they all fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kibitz.core.chance import Rng
from kibitz.core.errors import check_range
from kibitz.rummikub.bots.deal import Deal
from kibitz.rummikub.bots.simple import best_move
from kibitz.rummikub.exact.play import best_play, can_go_out
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import melds_in
from kibitz.rummikub.rules.position import Position, with_rack
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.tiles import Tile, without

Tiles = tuple[Tile, ...]  # those that a move plays; none for a draw

MOST_EFFORT = 10
DEALS_PER_EFFORT = 4
MOST_SMALL_PLAYS = 3
CONFIDENCE = 2.0  # standard errors by which the playouts must favour a move over the usual one


@dataclass(frozen=True)
class Best:
    """Opens cheaply, then hoards its tiles until it can lay them all in one turn.

    Once the pool is empty it checks its moves in playouts; with `effort` above 1, on every turn.
    """

    effort: int = 1

    def __post_init__(self) -> None:
        check_range("effort", self.effort, 1, MOST_EFFORT)

    def choose(self, view: View, rng: Rng) -> Move:
        position, rules = view.position, view.rules
        if can_go_out(position):
            return best_move(position, "tiles")
        if rules.one_new_meld and view.pool_size:
            return _one_meld(position)
        hoards = position.opened and view.pool_size > 0
        simulated = not rules.wrap and not rules.one_new_meld
        looks_ahead = simulated and (self.effort > 1 or not view.pool_size)
        if hoards and not looks_ahead:
            return DRAW
        most = _played(position, position.rack)
        if not most:
            return DRAW
        tiles = () if hoards else _fewest(position, most, most[::-1])
        if looks_ahead:
            small = [_fewest(position, most, rng.shuffled(most)) for _ in range(MOST_SMALL_PLAYS)]
            tiles = self._best_in_playouts(
                view, list(dict.fromkeys([tiles, *small, most, ()])), rng
            )
        return best_move(with_rack(position, tiles), "tiles") if tiles else DRAW

    def _best_in_playouts(self, view: View, choices: Sequence[Tiles], rng: Rng) -> Tiles:
        """The first choice, unless another does clearly better over the same deals."""
        all_known = not view.pool_size and len(view.rack_sizes) == 2
        deals = 1 if all_known else DEALS_PER_EFFORT * self.effort
        wins = np.array([Deal(view, rng).wins(choices) for _ in range(deals)])
        gains = wins - wins[:, :1]
        margins = gains.mean(axis=0) - CONFIDENCE * gains.std(axis=0) / np.sqrt(deals)
        return choices[int(margins.argmax())]


def _one_meld(position: Position) -> Move:
    """If the table grows by one meld a turn, a hoard's melds must go down beforehand."""
    melds = melds_in(position.rack, position.rules.wrap)
    for meld in sorted(melds, key=lambda meld: (len(meld.jokers), len(meld))):
        table = (*position.table, meld)
        if not (position.opened and meld.jokers) and why_illegal(position, table) is None:
            return Move(table)
    return DRAW


def _played(position: Position, offer: Tiles) -> Tiles:
    """The tiles that the best move plays if the rack holds only these."""
    return without(offer, best_play(with_rack(position, offer), least_change=False).rack)


def _fewest(position: Position, tiles: Tiles, to_keep: Sequence[Tile]) -> Tiles:
    """Cut a move down, by keeping back tiles in this order while that still leaves a move."""
    for step in (16, 4, 1):  # many at once at first, to get through a large hoard quickly
        for at in range(0, len(to_keep), step):
            fewer = without(tiles, to_keep[at : at + step])
            if 0 < len(fewer) < len(tiles):
                tiles = _played(position, fewer) or tiles
    return tiles
