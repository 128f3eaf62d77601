"""Rummikub for agents: the agent decides which tiles to keep, and the solver arranges the rest.

A turn begins with an **offer**, the solver's best play. Holding back a tile of the offer brings
a new offer without it. So every turn is legal, and any set of tiles that can be laid is within
reach, by holding back whatever an offer has beyond that set.

action       0 to 52 hold back one copy of that tile; 53 plays the offer; 54 draws
observation  for each tile, its share of the supply on one's rack, on the table, held back, and
             left on the rack by the offer; then for each seat, oneself first, its rack's size,
             whether it has opened, and whether it is to move; then the pool's size, and the
             passes (under `last_round`, the last turns taken); then for each opponent in turn
             order, and each of their `RECENT` turns, the latest first, whether they drew or passed,
             and the tiles that they laid as a share of `LONG_PLAY`
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from kibitz.envs.encoder import Encoder, Features
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.rules.bags import bag_of, by_tile
from kibitz.rummikub.rules.history import History
from kibitz.rummikub.rules.melds import Table, tiles_on
from kibitz.rummikub.rules.position import with_rack
from kibitz.rummikub.rules.state import DRAW, Move, View
from kibitz.rummikub.rules.tiles import KINDS, Tile, without, write_tiles

PLAY, TAKE = KINDS, KINDS + 1
RECENT = 8  # turns
LONG_PLAY = 14  # tiles; a longer one looks the same


class RummikubEncoder(Encoder[View, Move]):
    actions = KINDS + 2
    version = 1

    def __init__(self, view: View, seat: int, mover: int | None) -> None:
        super().__init__(view, seat, mover)
        self.worst_score = -float(view.rules.points(view.rules.tiles))
        self._held: list[Tile] = []

    @staticmethod
    def mover_of(view: View) -> int:
        return view.seat

    def observation(self) -> Features:
        view, supply = self.view, by_tile(bag_of(self.view.rules.tiles))
        rack, table = view.position.rack, tiles_on(view.position.table)
        planes = [
            by_tile(bag_of(tiles)) for tiles in (rack, table, self._held, self._left(self._offer))
        ]
        players, tiles = len(view.opened), sum(supply)
        seats = [(self.seat + offset) % players for offset in range(players)]
        return np.concatenate(
            [
                np.divide(planes, np.maximum(supply, 1)).ravel(),
                *([view.rack_sizes[s] / tiles, view.opened[s], s == self.mover] for s in seats),
                [view.pool_size / tiles, view.passes / players],
                *(_lately(other.history) for other in view.others),
            ],
            dtype=np.float32,
        )

    def legal(self) -> list[int]:
        return [TAKE] if self._offer is None else [*sorted(set(self._laid())), PLAY, TAKE]

    def decode(self, action: int) -> Move | None:
        if action in (PLAY, TAKE):
            return Move(self._offer) if action == PLAY else DRAW
        self._held.append(action)
        del self._offer
        return None

    def encode(self, move: Move) -> Iterator[int]:
        """Under `take_back` the offer may differ from the move in the tiles that it takes back."""
        wanted = without(self.view.position.rack, self._left(move.table))
        while wanted and (beyond := without(self._laid(), wanted)):
            yield beyond[0]
        if move.table is None:
            yield TAKE
        elif wanted and self._laid() == wanted:
            yield PLAY

    def render(self) -> str:
        offer = write_tiles(self._laid()) or "none"
        return f"player_{self.seat}\n{self.view.position}\nOffer: {offer}"

    @cached_property  # solved only when asked for, so bots' turns cost nothing
    def _offer(self) -> Table | None:
        """The table after the best play with the tiles not held, if there is one."""
        position = with_rack(self.view.position, without(self.view.position.rack, self._held))
        if self.seat != self.mover or not position.rack:
            return None
        best = best_play(position, "tiles", least_change=False)
        return best.table if best.rack != position.rack else None

    def _left(self, table: Table | None) -> tuple[Tile, ...]:
        position = self.view.position
        return position.rack if table is None else position.rack_after(table)

    def _laid(self) -> tuple[Tile, ...]:
        return without(self.view.position.rack, self._left(self._offer))


def _lately(history: History) -> list[float]:
    """Turns that have not been played, or were not seen, are zeros."""
    features = [0.0] * 2 * RECENT
    for ago, deed in enumerate(reversed(history[-RECENT:])):
        features[2 * ago : 2 * ago + 2] = not deed.laid, min(deed.laid / LONG_PLAY, 1)
    return features


ENCODER = RummikubEncoder
