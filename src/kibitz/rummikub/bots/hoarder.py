"""The yardstick: `best` as first released. Its moves must never change.

Whether a player who has opened can go out depends only on the rack and the table taken together,
so laying a tile early gains nothing, and gives the others something to build on. Drawing costs
little, since the more tiles there are, the likelier they all fit.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from kibitz.core.chance import Rng
from kibitz.core.errors import check_range
from kibitz.rummikub.bots.hoarder_playouts import PLAYED, most_played, new_scratch, play_out
from kibitz.rummikub.bots.simple import best_move
from kibitz.rummikub.exact.layout import weights, workspace
from kibitz.rummikub.exact.play import best_play, can_go_out
from kibitz.rummikub.exact.sweep import Array
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import melds_in, tiles_on
from kibitz.rummikub.rules.position import Position, with_rack
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.tiles import KINDS, Tile, counts_of, tiles_of, without

Tiles = tuple[Tile, ...]  # those that a move plays; none for a draw

MOST_EFFORT = 10
DEALS_PER_EFFORT = 4
MOST_SMALL_PLAYS = 3
REDEALS = 4
CONFIDENCE = 2.0  # standard errors by which the playouts must favour a move over the usual one


@dataclass(frozen=True)
class Hoarder:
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
            return one_meld(position)
        hoards = position.opened and view.pool_size > 0
        simulated = not rules.wrap and not rules.one_new_meld
        looks_ahead = simulated and (self.effort > 1 or not view.pool_size)
        if hoards and not looks_ahead:
            return DRAW
        most = _played(position, position.rack)
        if not most:
            return DRAW
        tiles = () if hoards else cut_down(position, most, most[::-1])
        if looks_ahead:
            small = [cut_down(position, most, rng.shuffled(most)) for _ in range(MOST_SMALL_PLAYS)]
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


class Deal:
    """The unseen tiles, dealt at random to the pool and the other racks."""

    def __init__(self, view: View, rng: Rng) -> None:
        self._view, self._scratch = view, new_scratch()
        self._tools = weights("tiles"), workspace(), self._scratch
        self._table = _count_array(tiles_on(view.position.table))
        self._openings = [0 if opened else max(view.rules.opening, 1) for opened in view.opened]
        self.pool = rng.shuffled(tiles_of(view.position.unseen()))
        self.racks = [
            view.position.rack if seat == view.seat else [self.pool.pop() for _ in range(size)]
            for seat, size in enumerate(view.rack_sizes)
        ]
        for seat in range(len(self.racks)):
            if seat != view.seat and self.pool:
                self._swap_what_fits(seat, rng)

    def wins(self, moves: Iterable[Sequence[Tile]]) -> list[float]:
        """The viewer's share of the win after each move, given as the tiles that it plays."""
        view, wins = self._view, []
        racks, pool = np.array(list(map(_count_array, self.racks))), np.array(self.pool, np.int64)
        points = np.array([view.rules.points([tile]) for tile in range(KINDS)], np.int64)
        for tiles in moves:
            self._scratch[PLAYED] = _count_array(tiles)
            game = racks.copy(), self._table.copy(), np.array(self._openings, np.int64), pool
            wins.append(play_out(*game, view.seat, view.passes, points, *self._tools))
        return wins

    def _swap_what_fits(self, seat: int, rng: Rng) -> None:
        """An opponent would have played such tiles, so is unlikely to hold them."""
        for _ in range(REDEALS):
            rack = _count_array(self.racks[seat])
            if not most_played(self._table, rack, self._openings[seat], *self._tools):
                return
            for tile in tiles_of(self._scratch[PLAYED].tolist()):
                at = rng.below(len(self.pool))
                self.racks[seat] = (*without(self.racks[seat], [tile]), self.pool[at])
                self.pool[at] = tile


def one_meld(position: Position) -> Move:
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


def cut_down(position: Position, tiles: Tiles, to_keep: Sequence[Tile]) -> Tiles:
    """Cut a move down, by keeping back tiles in this order while that still leaves a move."""
    for step in (16, 4, 1):  # many at once at first, to get through a large hoard quickly
        for at in range(0, len(to_keep), step):
            fewer = without(tiles, to_keep[at : at + step])
            if 0 < len(fewer) < len(tiles):
                tiles = _played(position, fewer) or tiles
    return tiles


def _count_array(tiles: Iterable[Tile]) -> Array:
    return np.array(counts_of(tiles), np.int64)
