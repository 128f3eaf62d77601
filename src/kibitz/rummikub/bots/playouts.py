"""Whole games, compiled: deal the unseen tiles at random, and let the policy play to the end."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, derive, fraction
from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.rummikub.bots.board import HOLD, MOST_PLAYERS, MOST_TILES, Board, is_engine
from kibitz.rummikub.bots.cover import Ints
from kibitz.rummikub.bots.melds import FACES, JOKERS, MOST_ROWS, lay_out, put
from kibitz.rummikub.bots.policies import any_play, choose, small_play
from kibitz.rummikub.rules.bags import EMPTY, Bag, load, minus, one, plus, points, size, store, take
from kibitz.rummikub.rules.tiles import JOKER

Batch = tuple[Ints, Ints, Ints, Ints]  # the arrays that `play_outs` takes

MOST_SWAPS = 40  # of what a seat would have laid, when its rack is dealt
TURN_NODES = 16  # a turn takes as long as so many nodes, besides its searches


class Start(Struct):
    """What is known of the state from which the playouts start."""

    table: Annotated[Ints, np.int64, MOST_ROWS, 2]  # as `lay_out` takes it
    racks: Annotated[Ints, np.int64, MOST_PLAYERS, 4]  # a hidden one is so many jokers
    hidden: Annotated[Ints, np.int64, MOST_PLAYERS]  # the size of each hidden rack
    moved: Annotated[Ints, np.int64, MOST_PLAYERS]  # whether the seat has had a turn
    plays: Annotated[Ints, np.int64, MOST_PLAYERS]  # how many small plays have sifted its rack
    just_drew: Annotated[NDArray[np.float64], np.float64, MOST_PLAYERS]  # the chance that it has
    laid_since: Annotated[NDArray[np.float64], np.float64, MOST_PLAYERS]  # a share of the table
    opened: Annotated[Ints, np.int64, MOST_PLAYERS]
    unseen: Annotated[Ints, np.int64, MOST_TILES]  # the tiles of the pool and the hidden racks
    unseen_size: Annotated[int, np.int64]
    pool_size: Annotated[int, np.int64]
    passes: Annotated[int, np.int64]


@kernel
def simulate(
    start: Start, board: Board, seat: int, offer: Bag, is_small: bool, batch: Batch
) -> Bag:
    """`play_outs` if the batch has a move, and else `first_turn`.

    Python calls both through this, since each kernel that it calls compiles the whole policy anew.
    """
    tables, strategies, seeds, ends = batch
    if not len(tables):
        return first_turn(start, board, seat, offer, is_small)
    play_outs(start, board, seat, tables, strategies, seeds, ends)
    return EMPTY


@kernel
def first_turn(start: Start, board: Board, seat: int, offer: Bag, is_small: bool) -> Bag:
    """The viewer's small play from the offer, or their turn if the offer were their whole rack."""
    _set_up(start, board, start.racks)
    if is_small:
        return small_play(board, seat, offer)
    store(board.racks[seat], offer)
    return choose(board, seat)


@kernel
def play_outs(
    start: Start,
    board: Board,
    mover: int,
    tables: Ints,
    strategies: Ints,
    seeds: Ints,
    ends: Ints,
) -> None:
    """Play each move out in the same deals. A deal has a seed, and a strategy for each seat.

    `tables` has the table as each move leaves it. `ends[deal, move]` gets the points left on each
    rack, and last the number of turns played.
    """
    board.careful, board.seed = False, 0
    for number in range(len(seeds)):
        for seat in range(board.players):
            store(board.strategies[seat], load(strategies[number, seat]))
        deal(start, board, seeds[number])
        for seat in range(board.players):
            store(board.first_racks[seat], load(board.racks[seat]))
        for move in range(len(tables)):
            _set_up(start, board, board.first_racks)
            rack, before = load(start.racks[mover]), load(board.table)
            table = lay_out(board.melds, tables[move])
            store(board.table, table)
            store(board.racks[mover], minus(plus(before, rack), table))
            end = ends[number, move]
            end[board.players] = play_out(board, mover, table != before)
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
        if not played and board.pool_size:
            tile = one(_draw(board, seat))
            store(board.racks[seat], plus(load(board.racks[seat]), tile))
            board.stuck[seat] = 0 if tile[3] else board.stuck[seat] & ~tile[0]
        board.opened[seat] |= played
        if load(board.racks[seat]) == EMPTY or board.passes >= board.players:
            return turns
        seat, turns = (seat + 1) % board.players, turns + 1
        played = take_turn(board, seat) != EMPTY


@kernel
def take_turn(board: Board, seat: int) -> Bag:
    """Move the tiles that the seat's policy lays from its rack to the table, and give them."""
    laid = choose(board, seat)
    board.search.work += TURN_NODES
    if laid != EMPTY:
        store(board.racks[seat], minus(load(board.racks[seat]), laid))
        store(board.table, plus(load(board.table), laid))
        board.arranged = board.arranged and not is_engine(board, seat)
        for other in range(board.players):
            board.stuck[other] = 0
    elif board.opened[seat] and not board.strategies[seat, HOLD]:
        board.stuck[seat] = board.racks[seat, 0]
    return laid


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
    """Set the board to a random state that the position may stand for."""
    _set_up(start, board, start.racks)
    left, pool = start.unseen_size, board.pool
    for index in range(left):
        pool[index] = start.unseen[index]
    for seat in range(board.players):
        if start.hidden[seat]:
            seed = derive(seed, 0)
            _shuffle(pool, left, seed)
            left = _deal_rack(start, board, seat, left, derive(seed, -2))
    _shuffle(pool, left, derive(seed, 0))


@kernel
def _deal_rack(start: Start, board: Board, seat: int, left: int, seed: int) -> int:
    """Fill a rack from the end of the first `left` tiles of the pool. Gives how many remain.

    A player does not hold what they would have laid, unless they have just drawn it. So each play
    that the seat finds is swapped for other tiles, until there is none. A person who may have drawn
    by choice has made only some of the plays, and an engine none; but neither could have gone out.
    """
    pool, rack, hold = board.pool, EMPTY, board.strategies[seat, HOLD]
    fresh, table_seed = int(fraction(derive(seed, 0)) < start.just_drew[seat]), derive(seed, 3)
    for _ in range(start.hidden[seat] - fresh):
        left -= 1
        rack = plus(rack, one(pool[left]))
    had_to_play = fresh and size(rack) >= hold
    holds = hold > 1 and board.opened[seat] != 0 and not had_to_play
    plays = MOST_SWAPS if not holds else 0 if is_engine(board, seat) else start.plays[seat]
    board.strategies[seat, HOLD] = MOST_TILES if holds else hold  # so that it only goes out
    for swap in range(MOST_SWAPS if start.moved[seat] and left and rack != EMPTY else 0):
        store(board.racks[seat], rack)
        _earlier_table(start, board, start.laid_since[seat], table_seed)
        laid = any_play(board, seat) if swap < plays else choose(board, seat)
        if laid == EMPTY:
            break
        rack = minus(rack, laid)
        board.stuck[seat] = board.stuck[seat] & rack[0] if swap + 1 < plays else 0
        while laid != EMPTY:
            seed = derive(seed, 1)
            tile, index = lowest(laid[0] | 1 << JOKER), below(seed, left)
            new, pool[index] = one(pool[index]), tile
            laid, rack = minus(laid, one(tile)), plus(rack, new)
            board.stuck[seat] *= not new[3]  # a joker may free any tile
    board.strategies[seat, HOLD], board.stuck[seat] = hold, 0
    if fresh:
        left -= 1
        index = below(derive(seed, 2), left + 1)
        rack, pool[index] = plus(rack, one(pool[index])), pool[left]
    store(board.racks[seat], rack)
    return left


@kernel(inline=True)
def _earlier_table(start: Start, board: Board, laid_since: float, seed: int) -> None:
    """Stand in for the table that a seat last saw, by leaving out a random share of the melds."""
    melds, table = board.melds, lay_out(board.melds, start.table)
    for index in range(melds.length):
        if fraction(derive(seed, index)) < laid_since:
            faces, jokers = melds.rows[index, FACES], melds.rows[index, JOKERS]
            table = take(table, faces ^ jokers, count(jokers))
            put(melds, index, 0, 0, 0)
    store(board.table, table)


@kernel
def _set_up(start: Start, board: Board, racks: Ints) -> None:
    # What the search remembers changes which melds it finds, so each game starts with it empty.
    board.search.stamp, board.search.conflicts = board.search.stamp + 1, 0
    store(board.table, lay_out(board.melds, start.table))
    board.pool_size, board.passes, board.arranged = start.pool_size, start.passes, True
    for seat in range(board.players):
        store(board.racks[seat], load(racks[seat]))
        board.opened[seat], board.stuck[seat] = start.opened[seat], 0


@kernel
def _shuffle(tiles: Ints, length: int, seed: int) -> None:
    for last in range(length - 1, 0, -1):
        other = below(derive(seed, last), last + 1)
        tiles[last], tiles[other] = tiles[other], tiles[last]
