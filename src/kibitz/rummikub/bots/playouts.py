"""Whole games, compiled: deal the unseen tiles at random, and let the policies play to the end."""

from typing import Annotated

import numpy as np

from kibitz.core.chance import below, derive, fraction
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.rummikub.bots.cover import Ints, fits
from kibitz.rummikub.bots.policies import (
    CASUAL,
    EXPERT,
    MOST_PLAYERS,
    MOST_TILES,
    Board,
    any_opening,
    choose,
    lay_what_shows,
)
from kibitz.rummikub.rules.bags import (
    EMPTY,
    Bag,
    load,
    minus,
    one,
    plus,
    points,
    store,
)

# The chance that a large rack's last turn was a draw. In games of `casual` or `greedy` bots it
# falls in step with 1 - 1 / tiles, to none for a single tile.
JUST_DREW = 0.65


class Start(Struct):
    """What is known of the state from which the playouts start."""

    table: Annotated[Ints, np.int64, 4]
    racks: Annotated[Ints, np.int64, MOST_PLAYERS, 4]  # empty if hidden
    hidden: Annotated[Ints, np.int64, MOST_PLAYERS]  # the size of each hidden rack
    opened: Annotated[Ints, np.int64, MOST_PLAYERS]
    unseen: Annotated[Ints, np.int64, MOST_TILES]  # the tiles of the pool and the hidden racks
    unseen_size: Annotated[int, np.int64]
    pool_size: Annotated[int, np.int64]
    passes: Annotated[int, np.int64]
    dealt: Annotated[Ints, np.int64, MOST_PLAYERS, 4]  # the racks of the deal in hand


@kernel
def play_outs(
    start: Start, board: Board, mover: int, afters: Ints, seed: int, first: int, ends: Ints
) -> None:
    """Play each move out in the same deals, numbered from `first`.

    `afters` has the mover's rack as each move leaves it. `ends[move, deal]` gets the points left
    on each rack, and last the number of turns played.
    """
    board.careful = False
    for number in range(ends.shape[1]):
        deal(start, board, derive(seed, first + number))
        for seat in range(board.players):
            store(start.dealt[seat], load(board.racks[seat]))
        for move in range(len(afters)):
            _set_up(start, board, start.dealt)
            rack, after = load(start.racks[mover]), load(afters[move])
            store(board.table, minus(plus(load(start.table), rack), after))
            store(board.racks[mover], after)
            end = ends[move, number]
            end[board.players] = play_out(board, mover, after != rack)
            for seat in range(board.players):
                end[seat] = points(load(board.racks[seat]), board.joker_points)


@kernel
def play_out(board: Board, seat: int, played: bool) -> int:
    """End the turn of `seat`, whose tiles are laid, and play on. Returns the number of turns."""
    turns, board.dealt = 1, board.pool_size
    for index in range(board.dealt):
        board.drawn[index] = False
    for other in range(board.players):
        board.next_draw[other] = other * board.dealt // board.players
    while True:
        counts = not board.pool_size and (board.last_round or not played)
        board.passes = board.passes + 1 if counts else 0
        if played:
            board.opened[seat] = 1
        elif board.pool_size:
            store(board.racks[seat], plus(load(board.racks[seat]), one(_draw(board, seat))))
        if load(board.racks[seat]) == EMPTY or board.passes >= board.players:
            return turns
        seat, turns = (seat + 1) % board.players, turns + 1
        laid = choose(board, seat)
        store(board.racks[seat], minus(load(board.racks[seat]), laid))
        store(board.table, plus(load(board.table), laid))
        played = laid != EMPTY


@kernel(inline=True)
def _draw(board: Board, seat: int) -> int:
    """Each seat draws from a place of its own in the shuffled pool.

    That is just as random, but one more draw by one player leaves the others' luck as it was.
    """
    index = board.next_draw[seat]
    while board.drawn[index]:
        index = (index + 1) % board.dealt
    board.drawn[index], board.next_draw[seat] = True, index
    board.pool_size -= 1
    return int(board.pool[index])


@kernel
def deal(start: Start, board: Board, seed: int) -> None:
    """Set the board to a random state that the position may stand for.

    A player who lays what they can holds nothing that they could have laid, but for what they
    have just drawn. So their racks are filled with tiles that leave them stuck, while any do.
    """
    _set_up(start, board, start.racks)
    left, pool = start.unseen_size, board.pool
    for index in range(left):
        pool[index] = start.unseen[index]
    for seat in range(board.players):
        wanted, tried = start.hidden[seat], 0
        if not wanted:
            continue
        seed = derive(seed, 0)
        _shuffle(pool, left, seed)
        just_drew = JUST_DREW * (1 - 1 / wanted) if start.pool_size else 0.0
        free = int(fraction(derive(seed, -2)) < just_drew)
        for held in range(wanted):
            rack, last = load(board.racks[seat]), held == wanted - free - 1
            chosen = held < wanted - free
            while chosen and tried < left and not _is_stuck(board, seat, rack, pool[tried], last):
                tried += 1
            index = tried if chosen and tried < left else below(derive(seed, -3 - held), left)
            store(board.racks[seat], plus(rack, one(pool[index])))
            left -= 1
            pool[index] = pool[left]
    _shuffle(pool, left, derive(seed, 0))


@kernel(inline=True)
def _is_stuck(board: Board, seat: int, rack: Bag, added: int, last: bool) -> bool:
    """Whether a player who could do nothing with a rack would keep it with one more tile, too."""
    search, table, tile = board.search, load(board.table), one(added)
    more = plus(rack, tile)
    search.conflicts = tile[0]
    if not board.opened[seat]:
        return board.policies[seat] == EXPERT or any_opening(board, more) == EMPTY
    if board.policies[seat] == EXPERT:
        return not (last and fits(search, plus(table, more), plus(table, more)))
    if last and not more[0]:  # jokers alone would have gone out
        return False
    if board.policies[seat] == CASUAL:
        return lay_what_shows(board, table, more, tile[0] or more[0], 1) == EMPTY
    return not tile[3] and not fits(search, plus(table, tile), plus(table, more))


@kernel(inline=True)
def _set_up(start: Start, board: Board, racks: Ints) -> None:
    store(board.table, load(start.table))
    board.pool_size, board.passes = start.pool_size, start.passes
    for seat in range(board.players):
        store(board.racks[seat], load(racks[seat]))
        board.opened[seat] = start.opened[seat]


@kernel
def _shuffle(tiles: Ints, count: int, seed: int) -> None:
    for last in range(count - 1, 0, -1):
        other = below(derive(seed, last), last + 1)
        tiles[last], tiles[other] = tiles[other], tiles[last]
