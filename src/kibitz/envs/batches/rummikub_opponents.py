"""The opponents of a Rummikub batch.

`random` and the levels see the melds as they lie, and play on them. The others choose what to
offer the solver, and give the rack that its play leaves; or `UNSETTLED`, to have their bot asked.
"""

from typing import Any, NamedTuple

from kibitz.core.chance import below, derive
from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.envs.batches.rummikub_offer import UNSETTLED, Turn, best_rack, may_go_out, playing_from
from kibitz.rummikub.bots.board import MOST_TILES, Board
from kibitz.rummikub.bots.heuristic import Habit, is_early, next_to_hold
from kibitz.rummikub.bots.kinds import Strategy
from kibitz.rummikub.bots.melds import ENDS, FACES, JOKERS, add_to, append, arrange, lay_out
from kibitz.rummikub.bots.playouts import Start, first_turn
from kibitz.rummikub.bots.plays import any_opening
from kibitz.rummikub.rules.bags import EMPTY, Bag, load, minus, one, size, with_jokers, worth
from kibitz.rummikub.rules.tiles import JOKER

NEW_MELD = -1


class Policy(NamedTuple):
    """A level, or an engine that hoards."""

    strategy: Strategy
    opens_at_once: bool = False


@kernel
def arrange_table(start: Start, board: Board, table: Bag) -> None:
    """Find melds for the tiles that the agent left on the table."""
    # What the search remembers changes which melds it finds, and other games must not do that.
    board.search.stamp, board.melds.length, board.melds.first = board.search.stamp + 1, 0, 0
    arrange(board.melds, board.search, table)
    keep_melds(start, board)


@kernel
def keep_melds(start: Start, board: Board) -> None:
    """Copy the melds from the board, which all the games share."""
    rows, kept = board.melds.rows, 0
    for index in range(board.melds.length):
        start.table[kept, FACES] = rows[index, FACES]
        start.table[kept, JOKERS] = rows[index, JOKERS]
        kept += rows[index, FACES] != 0
    start.table[kept, FACES] = 0


@kernel
def simple_play(start: Start, board: Board, shapes: Any, seat: int, seed: int) -> Bag:
    """Make one of the plays that the bot `random` picks from, each as likely, and give its tiles.

    `shapes` has the faces of every meld. The nth play met replaces the choice one time in n.
    """
    melds, rack, opened = board.melds, load(start.racks[seat]), start.opened[seat]
    rack = rack if opened else with_jokers(rack, rack[3] * board.joker_opening)
    lay_out(melds, start.table)
    plays, faces, onto = 0, 0, NEW_MELD
    for shape in shapes:
        if count(shape & ~rack[0]) <= rack[3] and (opened or worth(shape) >= board.opening):
            plays += 1
            faces = faces if below(derive(seed, plays), plays) else shape
    for index in range(melds.length if opened else 0):
        ends = melds.rows[index, ENDS]
        tiles = ends & rack[0] | (ends != 0 and rack[3] != 0) << JOKER
        while tiles:
            plays += 1
            if not below(derive(seed, plays), plays):
                faces, onto = tiles & -tiles, index
            tiles &= tiles - 1
    if onto != NEW_MELD:
        add_to(melds, onto, faces & rack[0], 0)
        return one(lowest(faces))
    if plays:
        append(melds, faces, faces & ~rack[0], 0)
        return faces & rack[0], 0, 0, count(faces & ~rack[0])
    laid = EMPTY if opened else any_opening(board, rack, board.single_meld_opening)
    if laid != EMPTY:
        board.search.stamp, melds.first = board.search.stamp + 1, melds.length
        arrange(melds, board.search, laid)
    return laid


@kernel
def hoarders_rack(start: Start, turn: Turn, policy: Policy, seat: int) -> Bag:
    """The turn of `hoarder` or `best`, whose strategy is on the board."""
    rack = load(start.racks[seat])
    if not turn.opened or may_go_out(turn, rack):
        left = best_rack(turn, rack, False)
        if left in (EMPTY, UNSETTLED):
            return left
    if not start.pool_size:
        return UNSETTLED
    turn.board.careful = True
    offer = first_turn(start, turn.board, seat, rack, policy.opens_at_once and not turn.opened)
    return playing_from(turn, rack, offer, False)


@kernel
def heuristic_rack(start: Start, turn: Turn, habit: Habit, seat: int) -> Bag:
    rack = offer = load(start.racks[seat])
    left, shortest = best_rack(turn, rack, habit.fewest_points), MOST_TILES
    for other in range(turn.board.players):
        shortest = shortest if other == seat else min(shortest, size(load(start.racks[other])))
    if left in (rack, UNSETTLED) or not is_early(start.pool_size, shortest):
        return left
    held, step = next_to_hold(habit, rack, left, -1, False)
    while held != EMPTY:
        rest = minus(offer, held)
        without = best_rack(turn, rest, False)
        if without == UNSETTLED:
            return without
        offer = rest if without != rest else offer
        held, step = next_to_hold(habit, rack, left, step, without != rest)
    return left if offer == rack else playing_from(turn, rack, offer, habit.fewest_points)
