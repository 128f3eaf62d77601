"""Expectimax over the value function.

Every roll is tried, and each player answers it with the move that the value function likes best
for them. Only that move is searched further, so a roll deeper costs up to 6 or 21 times as much.

At the root, a close call is searched one roll deeper, as by the move filters of backgammon
programs; but not with two dice, where nearly every call is close. Sparing the search of moves that
the network alone finds plainly worse does not pay: it overlooks too much among blocks.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import SCORE, VALUES, Network, evaluate
from kibitz.ludo.rules.engine import (
    BOARD,
    BY_FIGURES,
    MOST_MOVES,
    OVER,
    PASS,
    ROW,
    SEATS,
    Board,
    Turn,
    Variant,
    distinct_rolls,
    legal_moves,
    make_move,
    next_roller,
    next_streak,
    nth_roll,
)

Integers = NDArray[np.int64]

DEEPEST = 4  # rolls of look-ahead
MOST_ROLLS = 21
TRIAL, ROOT = DEEPEST + 1, DEEPEST + 2
CLOSE_CALL = 0.024  # in log-odds, divided by a player's figures: with more, moves differ less


class Search(Struct):
    """Room for a search. One thread uses one."""

    moves: Annotated[Integers, np.int64, MOST_MOVES]
    values: Annotated[Floats, np.float32, MOST_MOVES, *VALUES]  # after each of the moves
    root_moves: Annotated[Integers, np.int64, MOST_MOVES]
    root_values: Annotated[Floats, np.float32, MOST_MOVES, *VALUES]
    correction: Annotated[Floats, np.float32, *VALUES]
    # The line that the search is in, a board for each roll ahead; and then two to try moves on.
    boards: Annotated[NDArray[np.int8], np.int8, ROOT + 1, *BOARD]
    turns: Annotated[Integers, np.int64, DEEPEST, 4]  # mover, streak, next roll, ways to get here
    ways: Annotated[Integers, np.int64, DEEPEST, MOST_ROLLS]
    passes: Annotated[Integers, np.int64, 4]  # the first unplayable roll, by the streak it leaves


@kernel(inline=True)
def copy(source: Board, target: Board) -> None:
    for row in range(BOARD[0]):
        for column in range(ROW):
            target[row, column] = source[row, column]


@kernel(inline=True)
def blend(values: Floats, kept: float, other: Floats, added: float) -> None:
    for row in range(VALUES[0]):
        for player in range(SEATS):
            own, others = np.float64(values[row, player]), np.float64(other[row, player])
            values[row, player] = kept * own + added * others


@kernel
def play_into(variant: Variant, board: Board, turn: Turn, move: int, to: Board) -> tuple[int, int]:
    """Write the board that a move leaves, and return who rolls next, with their streak."""
    copy(board, to)
    return next_roller(variant, to, turn, move, make_move(variant, to, turn[0], move))


@kernel
def evaluate_moves(
    variant: Variant, network: Network, board: Board, turn: Turn, search: Search
) -> tuple[int, int]:
    """Write a roll's `moves`, or the pass, with their `values` by the network alone.

    Returns how many there are, and the index of the first that is best for the mover.
    """
    mover, streak, first, second = turn
    count, best = legal_moves(variant, board, mover, streak, first, second, search.moves), 0
    if count == 0:
        count, search.moves[0] = 1, PASS
    scores, after = search.values[:, SCORE, mover], search.boards[TRIAL]
    for index in range(count):
        roller, then = play_into(variant, board, turn, search.moves[index], after)
        evaluate(variant, network, after, roller, then, search.values[index])
        best = index if scores[index] > scores[best] else best
    return count, best


@kernel
def _count_ways(variant: Variant, search: Search, level: int) -> None:
    """Rolls that cannot be played, and that have the same sequel, count as the first of them."""
    board, mover, streak = search.boards[level], search.turns[level, 0], search.turns[level, 1]
    ways, passes = search.ways[level], search.passes
    passes[0] = passes[1] = passes[2] = passes[3] = MOST_ROLLS
    for roll in range(distinct_rolls(variant)):
        first, second, own_ways = nth_roll(variant, roll)
        ways[roll], counts_as = 0, roll
        if legal_moves(variant, board, mover, streak, first, second, search.moves) == 0:
            then = next_streak(variant, board[mover], streak, first, second, PASS, 0)
            counts_as = passes[then] = min(passes[then], roll)
        ways[counts_as] += own_ways


@kernel
def look_ahead(
    variant: Variant,
    network: Network,
    board: Board,
    mover: int,
    streak: int,
    depth: int,
    search: Search,
    values: Floats,
) -> None:
    """The values just before `mover` rolls, averaged over the next `depth` rolls."""
    if depth == 0 or mover == OVER:
        evaluate(variant, network, board, mover, streak, values)
        return
    boards, turns, sides = search.boards, search.turns, 6 if variant.dice == 1 else 36
    copy(board, boards[0])
    turns[0, 0], turns[0, 1], turns[0, 2], turns[0, 3] = mover, streak, 0, 1
    blend(values, 0.0, values, 0.0)
    level = 0
    while level >= 0:  # a stack in `search`, in place of recursion
        mover, streak, roll = turns[level, 0], turns[level, 1], turns[level, 2]
        if roll == distinct_rolls(variant):
            level -= 1
            continue
        if roll == 0:
            _count_ways(variant, search, level)
        turns[level, 2] += 1
        ways = turns[level, 3] * search.ways[level, roll]
        if ways == 0:
            continue
        first, second, _ = nth_roll(variant, roll)
        turn, chance = (mover, streak, first, second), ways / sides ** (level + 1)
        count, best = evaluate_moves(variant, network, boards[level], turn, search)
        move = search.moves[best]
        roller, then = play_into(variant, boards[level], turn, move, boards[level + 1])
        # What a move at random costs is judged here, however deep the search goes.
        at_random = chance * np.float64(network.epsilons[mover])
        for index in range(count if at_random else 0):
            blend(values, 1.0, search.values[index], at_random / count)
        stops = level + 1 == depth or roller == OVER
        blend(values, 1.0, search.values[best], chance * stops - at_random)
        if not stops:
            level += 1
            turns[level, 0], turns[level, 1] = roller, then
            turns[level, 2], turns[level, 3] = 0, ways


@kernel(inline=True)
def _first_best(scores: Floats, count: int) -> int:
    best = 0
    for index in range(count):
        best = index if scores[index] > scores[best] else best
    return best


@kernel
def _search_move(
    variant: Variant,
    network: Network,
    board: Board,
    turn: Turn,
    index: int,
    depth: int,
    search: Search,
) -> bool:
    """Write one of the `root_values`. False if they are exact, because the move ends the game."""
    after = search.boards[ROOT]
    roller, streak = play_into(variant, board, turn, search.root_moves[index], after)
    look_ahead(variant, network, after, roller, streak, depth, search, search.root_values[index])
    return roller != OVER


@kernel
def best_move(
    variant: Variant, network: Network, board: Board, turn: Turn, depth: int, search: Search
) -> int:
    """Write each move's `root_values`, or those of the pass, and return the index of the best."""
    mover, streak, first, second = turn
    count = legal_moves(variant, board, mover, streak, first, second, search.root_moves)
    if count == 0:
        count, search.root_moves[0] = 1, PASS
    values, scores = search.root_values, search.root_values[:, SCORE, mover]
    for index in range(count):
        _search_move(variant, network, board, turn, index, depth, search)
    best = _first_best(scores, count)

    top = variant.figures if variant.scoring == BY_FIGURES else 1
    most = np.float64(scores[best])
    least, rivals = most * (1 - CLOSE_CALL / variant.figures * (1 - most / top)), 0
    for index in range(count):
        rivals |= (index != best and scores[index] > least) << index
    if not rivals or variant.dice == 2 or not 0 < depth < DEEPEST:
        return best
    # Only the differences are taken from the deeper search, so that all values stay on a par.
    blend(search.correction, 0.0, values[best], 1.0)
    if _search_move(variant, network, board, turn, best, depth + 1, search):
        blend(search.correction, 1.0, values[best], -1.0)
        blend(values[best], 1.0, search.correction, 1.0)
        while rivals:
            if _search_move(variant, network, board, turn, lowest(rivals), depth + 1, search):
                blend(values[lowest(rivals)], 1.0, search.correction, 1.0)
            rivals &= rivals - 1
    return _first_best(scores, count)
