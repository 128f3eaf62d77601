"""The rack that the solver's best play leaves, for kernels, which know the table only as tiles."""

from typing import Any, NamedTuple

from kibitz.core.native.bits import count
from kibitz.core.native.jit import kernel
from kibitz.rummikub.bots.board import Board
from kibitz.rummikub.bots.cover import CoverSearch, fits, melds_worth
from kibitz.rummikub.exact.shaping import JOKERS, NO_BETTER, SHAPES, best_melds
from kibitz.rummikub.exact.sweep import LEFT
from kibitz.rummikub.rules.bags import (
    EMPTY,
    Bag,
    minus,
    plus,
    points,
    size,
    take,
    with_jokers,
)
from kibitz.rummikub.rules.melds import SHORTEST
from kibitz.rummikub.rules.tiles import JOKER

UNSETTLED: Bag = (0, 0, 0, -1)
GLANCE = 96  # nodes of the exact cover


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
    search, own = board.search, with_jokers(rack, rack[3] * board.joker_opening)
    began = search.work
    finds_none = melds_worth(search, own, board.opening) == EMPTY
    # That search is much the quicker, but it may give up, and it makes no meld of jokers alone.
    if finds_none and search.work - began < search.limit and own[3] < SHORTEST:
        return rack
    left = _swept(board, sweeper, EMPTY, own, board.opening)
    return left if left == UNSETTLED else plus(left, minus(rack, own))


@kernel
def is_still_stuck(search: CoverSearch, table: Bag, rack: Bag, stuck: Bag) -> bool:
    """Whether a glance shows that there is no play, given a rack that has none on this table.

    Any play must lay a tile that has been drawn since.
    """
    drawn = minus(rack, stuck)
    if size(drawn) > 1 or drawn[3]:
        return False
    limit, search.limit, search.conflicts = search.limit, GLANCE, drawn[0]
    is_stuck = drawn == EMPTY or (
        not fits(search, plus(table, drawn), plus(table, rack)) and search.nodes >= 0
    )
    search.limit = limit
    return is_stuck


@kernel
def _swept(board: Board, sweeper: Sweeper, table: Bag, rack: Bag, opening: int) -> Bag:
    take_back, weights, nodes, work, layout = sweeper
    left = plus(table, rack)
    melds = best_melds(left, rack, take_back, weights, opening, nodes, work, layout)
    if melds < 0:
        return rack if melds == NO_BETTER else UNSETTLED
    for at in range(melds):
        jokers = layout[JOKERS, at]
        left = take(left, layout[SHAPES, at] ^ jokers, count(jokers))
    if layout[LEFT, JOKER] >= SHORTEST:
        left = with_jokers(left, 0)
    if size(left) == size(rack):
        is_better = points(left, board.joker_points) < points(rack, board.joker_points)
        return left if is_better else rack
    return left if size(left) < size(rack) else rack
