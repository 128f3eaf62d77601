"""The opponents of a Rummikub batch who see the melds as they lie: `random`, and the levels."""

from typing import Any

from kibitz.core.chance import below, derive
from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.rummikub.bots.board import Board
from kibitz.rummikub.bots.melds import ENDS, FACES, JOKERS, add_to, append, arrange, lay_out
from kibitz.rummikub.bots.playouts import Start
from kibitz.rummikub.bots.plays import any_opening
from kibitz.rummikub.rules.bags import EMPTY, Bag, load, one, with_jokers, worth
from kibitz.rummikub.rules.tiles import JOKER

NEW_MELD = -1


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
    laid = EMPTY if opened else any_opening(board, rack, False)
    if laid != EMPTY:
        board.search.stamp, melds.first = board.search.stamp + 1, melds.length
        arrange(melds, board.search, laid)
    return laid
