"""Expectimax over the value function.

Every roll is tried, and each player answers it with the move that the value function likes best
for them. Only that move is searched further, so a roll deeper costs up to 6 or 21 times as much.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network, evaluate
from kibitz.ludo.rules.engine import (
    MOST_MOVES,
    OVER,
    PASS,
    Board,
    Law,
    distinct_rolls,
    legal_moves,
    make_move,
    next_roller,
    nth_roll,
)

Integers = NDArray[np.int64]
Turn = tuple[int, int, int, int]  # the mover, their streak, and both dice

DEEPEST = 4  # rolls of look-ahead
MOST_ROLLS = 21
TRIAL = DEEPEST + 1


class Desk(Struct):
    """Room for a search. One thread uses one."""

    moves: Annotated[Integers, np.int64, MOST_MOVES]
    outlooks: Annotated[Floats, np.float32, MOST_MOVES, 2, 4]  # after each of the moves
    # The line that the search is in, a board for each roll ahead; and then one to try moves on.
    boards: Annotated[NDArray[np.int8], np.int8, TRIAL + 1, 4, 4]
    turns: Annotated[Integers, np.int64, DEEPEST, 4]  # mover, streak, next roll, ways to get here
    ways: Annotated[Integers, np.int64, DEEPEST, MOST_ROLLS]


@kernel(inline=True, allocates=False)
def copy(source: Any, target: Any) -> None:
    """Copy a board or an outlook. Slice assignment takes seconds to compile."""
    for row in range(len(source)):
        for column in range(4):
            target[row, column] = source[row, column]


@kernel(inline=True, allocates=False)
def blend(outlook: Floats, kept: float, other: Floats, added: float) -> None:
    for row in range(2):
        for player in range(4):
            outlook[row, player] = kept * outlook[row, player] + added * other[row, player]


@kernel(inner=True, allocates=False)
def play_into(law: Law, board: Board, turn: Turn, move: int, to: Board) -> tuple[int, int]:
    """Write the board that a move leaves, and return who rolls next, with their streak."""
    mover, streak, first, second = turn
    copy(board, to)
    captured = make_move(law, to, mover, move)
    return next_roller(law, to[mover], mover, streak, first, second, move, captured)


@kernel(inner=True, allocates=False)
def weigh(law: Law, network: Network, board: Board, turn: Turn, desk: Desk) -> tuple[int, int]:
    """Put a roll's moves, or the pass, on the desk with their outlooks.

    Returns how many there are, and the index of the first that is best for the mover.
    """
    mover, streak, first, second = turn
    count, best = legal_moves(law, board, mover, streak, first, second, desk.moves), 0
    if count == 0:
        count, desk.moves[0] = 1, PASS
    scores = desk.outlooks[:, law.count_figures, mover]
    for index in range(count):
        roller, then = play_into(law, board, turn, desk.moves[index], desk.boards[TRIAL])
        evaluate(law, network, desk.boards[TRIAL], roller, then, desk.outlooks[index])
        best = index if scores[index] > scores[best] else best
    return count, best


@kernel(inner=True, allocates=False)
def _count_ways(law: Law, desk: Desk, level: int) -> None:
    """Rolls that cannot be played, and that have the same sequel, count as the first of them."""
    board, mover, streak = desk.boards[level], desk.turns[level, 0], desk.turns[level, 1]
    ways, keeping, losing = desk.ways[level], -1, -1
    for roll in range(distinct_rolls(law)):
        first, second, own_ways = nth_roll(law, roll)
        ways[roll], counts_as = 0, roll
        if legal_moves(law, board, mover, streak, first, second, desk.moves) == 0:
            if next_roller(law, board[mover], mover, streak, first, second, PASS, 0)[0] == mover:
                counts_as = keeping = roll if keeping < 0 else keeping
            else:
                counts_as = losing = roll if losing < 0 else losing
        ways[counts_as] += own_ways


@kernel(inner=True, allocates=False)
def look_ahead(
    law: Law,
    network: Network,
    board: Board,
    mover: int,
    streak: int,
    depth: int,
    desk: Desk,
    outlook: Floats,
) -> None:
    """The outlook just before `mover` rolls, averaged over the next `depth` rolls."""
    if depth == 0 or mover == OVER:
        evaluate(law, network, board, mover, streak, outlook)
        return
    boards, turns, sides = desk.boards, desk.turns, 6 if law.dice == 1 else 36
    copy(board, boards[0])
    turns[0, 0], turns[0, 1], turns[0, 2], turns[0, 3] = mover, streak, 0, 1
    blend(outlook, 0.0, outlook, 0.0)
    level = 0
    while level >= 0:  # a loop, since numba cannot safely cache a recursive function
        mover, streak, roll = turns[level, 0], turns[level, 1], turns[level, 2]
        if roll == distinct_rolls(law):
            level -= 1
            continue
        if roll == 0:
            _count_ways(law, desk, level)
        turns[level, 2] += 1
        ways = turns[level, 3] * desk.ways[level, roll]
        if ways == 0:
            continue
        first, second, _ = nth_roll(law, roll)
        turn, chance = (mover, streak, first, second), ways / sides ** (level + 1)
        count, best = weigh(law, network, boards[level], turn, desk)
        roller, then = play_into(law, boards[level], turn, desk.moves[best], boards[level + 1])
        # A whim is any of the moves. What it costs is judged here, however deep the search goes.
        whim = chance * network.whims[mover]
        for index in range(count):
            blend(outlook, 1.0, desk.outlooks[index], whim / count)
        stops = level + 1 == depth or roller == OVER
        blend(outlook, 1.0, desk.outlooks[best], chance * stops - whim)
        if not stops:
            level += 1
            turns[level, 0], turns[level, 1] = roller, then
            turns[level, 2], turns[level, 3] = 0, ways
