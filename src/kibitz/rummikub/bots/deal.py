"""A guess at the tiles that a player cannot see, and what their moves would come to in it."""

from collections.abc import Iterable, Sequence

import numpy as np

from kibitz.core.chance import Rng
from kibitz.rummikub.bots.playout import PLAYED, most_played, new_scratch, play_out
from kibitz.rummikub.exact.layout import count_array, weights, workspace
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.state import View
from kibitz.rummikub.rules.tiles import KINDS, Tile, tiles_of, without

REDEALS = 4


class Deal:
    """The unseen tiles, dealt at random to the pool and the other racks."""

    def __init__(self, view: View, rng: Rng) -> None:
        self._view, self._scratch = view, new_scratch()
        self._tools = weights("tiles"), workspace(), self._scratch
        self._table = count_array(tiles_on(view.position.table))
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
        racks, pool = np.array(list(map(count_array, self.racks))), np.array(self.pool, np.int64)
        points = np.array([view.rules.points([tile]) for tile in range(KINDS)], np.int64)
        for tiles in moves:
            self._scratch[PLAYED] = count_array(tiles)
            game = racks.copy(), self._table.copy(), np.array(self._openings, np.int64), pool
            wins.append(play_out(*game, view.seat, view.passes, points, *self._tools))
        return wins

    def _swap_what_fits(self, seat: int, rng: Rng) -> None:
        """An opponent would have played such tiles, so is unlikely to hold them."""
        for _ in range(REDEALS):
            rack = count_array(self.racks[seat])
            if not most_played(self._table, rack, self._openings[seat], *self._tools):
                return
            for tile in tiles_of(self._scratch[PLAYED].tolist()):
                at = rng.below(len(self.pool))
                self.racks[seat] = (*without(self.racks[seat], [tile]), self.pool[at])
                self.pool[at] = tile
