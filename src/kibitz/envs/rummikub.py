"""Rummikub for agents: the agent decides which tiles to keep, and the solver arranges the rest.

A turn begins with an **offer**, the solver's best play. Holding back a tile of the offer brings
a new offer without it. So every turn is legal, and any set of tiles that can be laid is within
reach, by holding back whatever an offer has beyond that set.

action       0 to 52 hold back one copy of that tile; 53 plays the offer; 54 draws
observation  for each tile, its share of the supply on one's rack, on the table, held back, and
             left on the rack by the offer; then for each seat, oneself first, its rack's size,
             whether it has opened, and whether it is to move; then the pool's size and the passes
"""

import numpy as np

from kibitz.envs.episode import Episode, Features
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.rules.melds import Table, tiles_on
from kibitz.rummikub.rules.position import Position, with_rack
from kibitz.rummikub.rules.state import DRAW, Move, State, View
from kibitz.rummikub.rules.tiles import KINDS, Tile, counts_of, tiles_of, without, write_tiles

PLAY, TAKE = KINDS, KINDS + 1


class RummikubEpisode(Episode[State, Move, View]):
    actions = KINDS + 2

    def _begin_turn(self) -> None:
        rules = self._view(0).rules
        self.worst_score = -float(rules.points(tiles_of(rules.supply)))
        self._held: list[Tile] = []
        self._known_offer: tuple[Table | None] | None = None

    def observe(self, seat: int) -> Features:
        view, mover = self._view(seat), self.match.mover
        rack, supply = view.position.rack, view.rules.supply
        held, left = (self._held, self._left()) if seat == mover else ([], rack)
        planes = [counts_of(tiles) for tiles in (rack, tiles_on(view.position.table), held, left)]
        players, tiles = len(view.opened), sum(supply)
        seats = [(seat + offset) % players for offset in range(players)]
        return np.concatenate(
            [
                np.divide(planes, np.maximum(supply, 1)).ravel(),
                *([view.rack_sizes[s] / tiles, view.opened[s], s == mover] for s in seats),
                [view.pool_size / tiles, view.passes / players],
            ],
            dtype=np.float32,
        )

    def legal(self) -> list[int]:
        if self._offer() is None:
            return [TAKE]
        return [*sorted(set(self._laid())), PLAY, TAKE]

    def render(self) -> str:
        if (mover := self.match.mover) is None:
            return f"Game over. Scores: {' '.join(f'{score:g}' for score in self.scores())}"
        offer = write_tiles(self._laid()) or "none"
        return f"player_{mover}\n{self._view(mover).position}\nOffer: {offer}"

    def _act(self, action: int) -> None:
        if action in (PLAY, TAKE):
            self.play(Move(self._offer()) if action == PLAY else DRAW)
        else:
            self._held.append(action)
            self._known_offer = None

    def _view(self, seat: int) -> View:
        return self.match.game.view(self.match.state, seat)

    def _movers_position(self) -> Position:
        return self._view(self.match.mover or 0).position

    def _offer(self) -> Table | None:
        """The table after the best play with the tiles not held, if there is one."""
        if self._known_offer is None:  # solved only when asked for, so bots' turns cost nothing
            position = self._movers_position()
            position = with_rack(position, without(position.rack, self._held))
            best = best_play(position, "tiles", least_change=False) if position.rack else None
            self._known_offer = (best.table if best and best.rack != position.rack else None,)
        return self._known_offer[0]

    def _left(self) -> tuple[Tile, ...]:
        position, offer = self._movers_position(), self._offer()
        return position.rack if offer is None else position.rack_after(offer)

    def _laid(self) -> tuple[Tile, ...]:
        return without(self._movers_position().rack, self._left())
