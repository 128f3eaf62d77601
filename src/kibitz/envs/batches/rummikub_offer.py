"""The rack that the solver's best play leaves, for kernels, which know the table only as tiles."""

from typing import Any, NamedTuple

from kibitz.core.native.jit import kernel
from kibitz.rummikub.bots.board import Board
from kibitz.rummikub.exact.shaping import NO_BETTER, best_melds
from kibitz.rummikub.exact.sweep import LEFT
from kibitz.rummikub.rules.bags import (
    EMPTY,
    Bag,
    load,
    minus,
    plus,
    points,
    size,
    with_jokers,
)
from kibitz.rummikub.rules.melds import SHORTEST

UNSETTLED: Bag = (0, 0, 0, -1)


class Sweeper(NamedTuple):
    """The arguments of `best_melds` that are the same for every position."""

    take_back: bool
    weights: Any
    nodes: int
    work: Any
    layout: Any


@kernel
def best_rack(board: Board, sweeper: Sweeper, table: Bag, rack: Bag, opened: bool) -> Bag:
    """`best_play(...).rack`; or `UNSETTLED` where that needs the integer programme."""
    if opened:
        return _swept(board, sweeper, table, rack, 0)
    own = with_jokers(rack, rack[3] * board.joker_opening)
    left = _swept(board, sweeper, EMPTY, own, board.opening)
    return left if left == UNSETTLED else plus(left, minus(rack, own))


@kernel
def _swept(board: Board, sweeper: Sweeper, table: Bag, rack: Bag, opening: int) -> Bag:
    take_back, weights, nodes, work, layout = sweeper
    have = plus(table, rack)
    melds = best_melds(have, rack, take_back, weights, opening, nodes, work, layout, True)
    if melds < 0:
        return rack if melds == NO_BETTER else UNSETTLED
    left = load(layout[LEFT])
    if left[3] >= SHORTEST:
        left = with_jokers(left, 0)
    if size(left) == size(rack):
        is_better = points(left, board.joker_points) < points(rack, board.joker_points)
        return left if is_better else rack
    return left if size(left) < size(rack) else rack
