"""The one policy by which every kind of player moves, compiled.

A seat's `Strategy` gives its **reach**, which is how much it finds and carries out in a turn, and
its **habit**, which is how much of that it holds back. The policy looks only at what that seat
knows. It gives the tiles that it lays, or none to draw, and a person's play is left on the melds.
"""

from kibitz.core.native.bits import count
from kibitz.core.native.jit import kernel
from kibitz.rummikub.bots.board import (
    ALARM,
    HOLD,
    MOST_TILES,
    SIGHT,
    STEPS,
    Board,
    is_engine,
    shortest_rack,
    unseen_by,
)
from kibitz.rummikub.bots.cover import fits, is_hopeless
from kibitz.rummikub.bots.melds import MOST_ROWS, arrange, copy, tidy
from kibitz.rummikub.bots.plays import any_opening, cheapest_opening, lay_fewest, lay_most, lay_tile
from kibitz.rummikub.bots.rearranging import DEEPEST, lay_all, lay_what_shows
from kibitz.rummikub.rules.bags import (
    EMPTY,
    Bag,
    completions,
    load,
    minus,
    one,
    plus,
    points,
    size,
    with_jokers,
)
from kibitz.rummikub.rules.tiles import JOKER

ONE_MELD = 5  # the tiles that an engine lays in a turn, in place of the rule `one_new_meld`
FEW_TILES = 4  # with no more, a keen player first looks for a way out, which it could miss


@kernel
def choose(board: Board, seat: int) -> Bag:
    table, rack, opening = load(board.table), load(board.racks[seat]), EMPTY
    _begin_turn(board, seat)
    if not board.opened[seat]:
        opening = _open(board, seat, rack)
        if opening == EMPTY or board.one_new_meld:
            return opening
        rack = minus(rack, opening)
        if board.play_after_opening:
            table = plus(table, opening)
        else:  # more melds may join the opening's, but a single one must stay whole
            table = EMPTY if board.single_meld_opening else opening
            rack = with_jokers(rack, rack[3] * board.joker_opening)
    if _unloads(board, seat):
        return plus(opening, _lay_all_found(board, seat, table, rack))
    if _goes_out(board, seat, table, rack):
        return plus(opening, rack)
    if _waits(board, seat, opening):
        return EMPTY
    return opening if opening != EMPTY else lay_fewest(board, seat, rack)


@kernel
def small_play(board: Board, seat: int, offer: Bag) -> Bag:
    """The least that the seat can lay from these tiles of its rack, whatever its habit."""
    _begin_turn(board, seat)
    return lay_fewest(board, seat, offer) if board.opened[seat] else _open(board, seat, offer)


@kernel
def any_play(board: Board, seat: int) -> Bag:
    """The first play that the seat finds. It notes what is stuck."""
    rack = load(board.racks[seat])
    _begin_turn(board, seat)
    if not board.opened[seat]:
        return _open(board, seat, rack)
    if rack[3] and (is_engine(board, seat) or not rack[0]):
        return one(JOKER)
    untried = rack[0] & ~board.stuck[seat]
    while untried:
        tile = untried & -untried
        untried ^= tile
        laid = lay_tile(board, seat, tile, rack)
        if laid != EMPTY:
            return laid
        board.stuck[seat] |= tile
    return EMPTY


# Reach.


@kernel
def _begin_turn(board: Board, seat: int) -> None:
    melds = board.melds
    melds.first = 0
    if is_engine(board, seat):
        return
    if not board.arranged:
        melds.length = 0
        board.arranged = arrange(melds, board.search, load(board.table))
    tidy(melds, 0)
    melds.steps = board.strategies[seat, STEPS]
    melds.most = melds.length + 1 if board.one_new_meld else MOST_ROWS


@kernel
def _open(board: Board, seat: int, rack: Bag) -> Bag:
    melds, holds = board.melds, board.strategies[seat, HOLD] > 0
    single = board.single_meld_opening
    laid = cheapest_opening(board, seat, rack) if holds else any_opening(board, rack, single)
    if laid == EMPTY or is_engine(board, seat):
        return laid
    melds.first, steps = melds.length, melds.steps
    if not arrange(melds, board.search, laid) or melds.steps < 0:  # one meld takes fewer steps
        melds.length, melds.steps, laid = melds.first, steps, any_opening(board, rack, True)
        arrange(melds, board.search, laid)
    if board.play_after_opening or single:
        melds.first = 0 if board.play_after_opening else melds.length
    return laid


@kernel
def _lay_all_found(board: Board, seat: int, table: Bag, rack: Bag) -> Bag:
    """All that the seat finds to lay. It does not try again what was stuck on the same table."""
    untried = rack[0] & ~board.stuck[seat]
    if not is_engine(board, seat):
        may_rearrange = board.opened[seat] or board.play_after_opening
        sight = board.strategies[seat, SIGHT] if may_rearrange else 0
        looks = sight == DEEPEST and size(rack) <= FEW_TILES and rack != EMPTY
        if looks and board.opened[seat] and lay_all(board.melds, rack, sight):
            return rack
        return lay_what_shows(board.melds, board.search, table, rack, sight, untried, board.seed)
    is_one_new = board.stuck[seat] and count(untried) == 1 and not rack[3]
    if is_one_new and lay_tile(board, seat, untried, rack) == EMPTY:
        return EMPTY
    most = ONE_MELD if board.one_new_meld else MOST_TILES
    whole, board.search.conflicts = plus(table, rack), 0
    looks = size(rack) <= (most if board.strategies[seat, HOLD] else FEW_TILES)
    if looks and fits(board.search, whole, whole):
        return rack
    return lay_most(board.search, table, rack, most)


@kernel(inline=True)
def _goes_out(board: Board, seat: int, table: Bag, rack: Bag) -> bool:
    whole, board.search.conflicts = plus(table, rack), 0
    if is_engine(board, seat):
        return fits(board.search, whole, whole)
    stranded = count(rack[0] & ~completions(whole[0], board.search.wrap))
    if stranded > 2 * whole[3] or is_hopeless(board.search, whole, whole, rack[0]):
        return False
    copy(board.melds, board.undo)
    if board.opened[seat] and lay_all(board.melds, rack, board.strategies[seat, SIGHT]):
        return True
    if _lay_all_found(board, seat, table, rack) == rack:
        return True
    copy(board.undo, board.melds)
    return False


# Habit.


@kernel(inline=True)
def _unloads(board: Board, seat: int) -> bool:
    """Whether the seat lays all that it finds in this turn."""
    if not board.strategies[seat, HOLD] or board.one_new_meld:
        return True
    if not board.pool_size and (board.last_round or not is_engine(board, seat)):
        return True
    return bool(shortest_rack(board, seat) <= board.strategies[seat, ALARM])


@kernel(inline=True)
def _waits(board: Board, seat: int, opening: Bag) -> bool:
    """Whether a seat that holds back draws, or passes, even if it has a play."""
    rack = load(board.racks[seat])
    if size(rack) >= board.strategies[seat, HOLD]:
        return False
    if opening == EMPTY:
        has_another_turn = board.players > 2 and board.passes < board.players - 1
        return board.pool_size > 0 or has_another_turn or _leads(board, seat)
    if not is_engine(board, seat) or board.pool_size <= 2 * board.players:
        return False
    if size(opening) <= 4 and not opening[3]:
        return False
    # A dear opening can wait until the rack and the table nearly fit.
    whole = plus(load(board.table), rack)
    stranded = count(whole[0] & ~completions(whole[0], board.search.wrap)) - whole[3]
    return stranded > (1 if opening[3] else 2)


@kernel(inline=True)
def _leads(board: Board, seat: int) -> bool:
    """Whether the rack has the fewest points, if the unseen ones are shared out evenly."""
    rack, unseen = load(board.racks[seat]), unseen_by(board, seat)
    theirs = points(unseen, board.joker_points) * shortest_rack(board, seat)
    return points(rack, board.joker_points) * size(unseen) < theirs
