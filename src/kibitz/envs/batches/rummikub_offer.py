"""The rack that the solver's best play leaves, for kernels, which know the table only as tiles."""

from typing import Any, NamedTuple

from kibitz.core.native.jit import kernel
from kibitz.rummikub.bots.board import Board
from kibitz.rummikub.bots.plays import any_opening
from kibitz.rummikub.exact.shaping import NO_BETTER, SHAPES, best_melds
from kibitz.rummikub.exact.sweep import LEFT, Workspace
from kibitz.rummikub.rules.bags import (
    EMPTY,
    Bag,
    load,
    minus,
    plus,
    points,
    size,
    with_jokers,
    worth,
)
from kibitz.rummikub.rules.melds import SHORTEST

UNSETTLED: Bag = (0, 0, 0, -1)


class Sweeper(NamedTuple):
    """The arguments of `best_melds` that are the same for every position."""

    take_back: bool
    weights: Any  # for the fewest tiles, and for the fewest points
    nodes: int
    work: Workspace
    layout: Any


class Turn(NamedTuple):
    """A position, less its rack."""

    board: Board  # for its rules
    sweeper: Sweeper
    table: Bag
    opened: bool


@kernel
def best_rack(turn: Turn, rack: Bag, by_points: bool) -> Bag:
    """`best_play(...).rack`; or `UNSETTLED` where that needs the integer programme."""
    board, sweeper, table, opened = turn
    if opened:
        return _swept(turn, table, rack, 0, by_points)
    own = with_jokers(rack, rack[3] * board.joker_opening)
    if board.single_meld_opening and any_opening(board, own, True) == EMPTY:
        return rack
    left = _swept(turn, EMPTY, own, board.opening, by_points)
    if left in (own, UNSETTLED):
        return rack if left == own else left
    if not board.play_after_opening:
        return plus(left, minus(rack, own))
    left = _swept(turn, table, rack, 0, by_points)
    if left in (rack, UNSETTLED) or sweeper.take_back:
        return left
    laid = minus(rack, left)
    laid = with_jokers(laid, laid[3] * board.joker_opening)
    could_open = _swept(turn, EMPTY, laid, board.opening, False) not in (laid, UNSETTLED)
    return left if could_open else UNSETTLED


@kernel(inline=True)
def playing_from(turn: Turn, rack: Bag, offer: Bag, by_points: bool) -> Bag:
    """`best_rack`, if only this part of the rack may be played."""
    left = best_rack(turn, offer, by_points)
    return left if left == UNSETTLED else plus(left, minus(rack, offer))


@kernel(inline=True)
def may_go_out(turn: Turn, rack: Bag) -> bool:
    """False only if no play empties the rack. That is much quicker to find than the best play."""
    _, weights, nodes, work, layout = turn.sweeper
    have, any_gain = plus(turn.table, rack), with_jokers(EMPTY, 1)
    return best_melds(have, any_gain, False, weights[0], 0, nodes, work, layout, True) != NO_BETTER


@kernel
def _swept(turn: Turn, table: Bag, rack: Bag, opening: int, by_points: bool) -> Bag:
    take_back, weights, nodes, work, layout = turn.sweeper
    if rack == EMPTY:
        return rack
    have, weight = plus(table, rack), weights[int(by_points)]
    single = opening > 0 and turn.board.single_meld_opening
    melds = best_melds(have, rack, take_back, weight, opening, nodes, work, layout, not single)
    if melds < 0:
        return rack if melds == NO_BETTER else UNSETTLED
    most = 0
    for shape in layout[SHAPES, :melds]:
        most = max(most, worth(shape))
    if single and most < opening:
        return UNSETTLED
    left = load(layout[LEFT])
    left = with_jokers(left, 0) if left[3] >= SHORTEST else left
    more_tiles, joker = size(left) - size(rack), turn.board.joker_points
    if more_tiles < 0 and not by_points:
        return left
    more_points = points(left, joker) - points(rack, joker)
    change = (more_points, more_tiles) if by_points else (more_tiles, more_points)
    return left if change < (0, 0) else rack
