"""The strongest bot: it hoards.

Whether a player who has opened can go out depends only on the rack and the table taken together,
so laying a tile early gains nothing, and gives the others something to build on. Drawing costs
little, since the more tiles there are, the likelier they all fit.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kibitz.core.chance import Rng
from kibitz.core.errors import check_range
from kibitz.rummikub.bots import playout
from kibitz.rummikub.bots.simple import best_move
from kibitz.rummikub.exact import best_play, can_go_out
from kibitz.rummikub.exact.layout import counted, weights, workspace
from kibitz.rummikub.melds import tiles_on
from kibitz.rummikub.position import Position
from kibitz.rummikub.state import DRAW, Move, View
from kibitz.rummikub.tiles import Tile, tiles_of, without

Tiles = tuple[Tile, ...]  # those that a move plays; none for a draw

MOST_EFFORT = 10
DEALS_PER_EFFORT = 6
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
        if rules.one_new_meld or can_go_out(position):  # a hoard cannot be laid meld by meld
            return best_move(position, "tiles")
        hoards = position.opened and view.pool_size > 0
        looks_ahead = not rules.wrap and (self.effort > 1 or not view.pool_size)
        if hoards and not looks_ahead:
            return DRAW
        most = _played(position, position.rack)
        if not most:
            return DRAW
        tiles = () if hoards else _fewest(position, most, reversed(most))
        if looks_ahead:
            small = [_fewest(position, most, rng.shuffled(most)) for _ in range(MOST_SMALL_PLAYS)]
            tiles = self._best_in_playouts(
                view, list(dict.fromkeys([tiles, *small, most, ()])), rng
            )
        return best_move(replace(position, rack=tiles), "tiles") if tiles else DRAW

    def _best_in_playouts(self, view: View, choices: Sequence[Tiles], rng: Rng) -> Tiles:
        """The first choice, unless another does clearly better over the same deals."""
        all_known = not view.pool_size and len(view.rack_sizes) == 2
        deals = 1 if all_known else DEALS_PER_EFFORT * self.effort
        wins = np.array([_try_in_one_deal(view, choices, rng.bits()) for _ in range(deals)])
        gains = wins - wins[:, :1]
        margins = gains.mean(axis=0) - CONFIDENCE * gains.std(axis=0) / np.sqrt(deals)
        return choices[int(margins.argmax())]


def _played(position: Position, offer: Tiles) -> Tiles:
    """The tiles that the best move plays if the rack holds only these."""
    return without(offer, best_play(replace(position, rack=offer), least_change=False).rack)


def _fewest(position: Position, tiles: Tiles, to_keep: Iterable[Tile]) -> Tiles:
    """Cut a move down, by keeping back each tile in turn if that still leaves a move."""
    for tile in to_keep:
        if tile in tiles:
            tiles = _played(position, without(tiles, [tile])) or tiles
    return tiles


def _try_in_one_deal(view: View, choices: Sequence[Tiles], seed: int) -> list[float]:
    """Each choice's share of the win, with the unseen tiles dealt by the seed."""
    rules, seat = view.rules, view.seat
    table, unseen = counted(tiles_on(view.position.table)), np.array(tiles_of(view.unseen()), "i8")
    openings = np.array([0 if opened else max(rules.opening, 1) for opened in view.opened], "i8")
    sizes, racks = np.array(view.rack_sizes, "i8"), np.zeros((len(openings), len(table)), "i8")
    sizes[seat], racks[seat] = 0, counted(view.position.rack)
    points, scratch = np.array(rules.tile_points, "i8"), playout.new_scratch()
    tools = weights("tiles"), workspace(), scratch
    pool = unseen[: playout.deal(racks, sizes, table, openings, unseen, seed, *tools)]
    wins = []
    for tiles in choices:
        scratch[playout.PLAYED] = counted(tiles)
        game = racks.copy(), table.copy(), openings.copy(), pool
        wins.append(playout.play_out(*game, seat, view.passes, points, *tools))
    return wins
