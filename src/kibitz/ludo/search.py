"""Expectimax over the value function.

Every roll is tried, and each player answers it with the move that the value function likes best
for them. Only that move is searched further, so a roll deeper costs 6 or 21 times as much.
"""

from typing import Any

from kibitz.core.jit import kernel
from kibitz.ludo.engine import (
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
from kibitz.ludo.features import Floats
from kibitz.ludo.network import Desk, evaluate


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


@kernel(allocates=False)
def play_into(
    law: Law, board: Board, mover: int, streak: int, first: int, second: int, move: int, to: Board
) -> tuple[int, int]:
    """Write the board that a move leaves, and return who rolls next, with their streak."""
    copy(board, to)
    captured = make_move(law, to, mover, move)
    return next_roller(law, to[mover], mover, streak, first, second, move, captured)


@kernel(allocates=False)
def respond(
    law: Law,
    weights: Floats,
    board: Board,
    mover: int,
    streak: int,
    first: int,
    second: int,
    desk: Desk,
    to: Board,
    outlook: Floats,
) -> tuple[int, int]:
    """`play_into` with the move that looks best at once, whose outlook it writes too."""
    count = legal_moves(law, board, mover, streak, first, second, desk.moves)
    best, following = -1.0, (mover, streak)
    for index in range(max(count, 1)):
        move = desk.moves[index] if count else PASS
        turn = play_into(law, board, mover, streak, first, second, move, desk.trial)
        evaluate(law, weights, desk.trial, turn[0], turn[1], desk, desk.trial_outlook)
        if desk.trial_outlook[law.count_figures, mover] > best:
            best, following = desk.trial_outlook[law.count_figures, mover], turn
            copy(desk.trial, to)
            copy(desk.trial_outlook, outlook)
    return following


@kernel(allocates=False)
def look_ahead(
    law: Law,
    weights: Floats,
    board: Board,
    mover: int,
    streak: int,
    depth: int,
    desk: Desk,
    outlook: Floats,
) -> None:
    """The outlook just before `mover` rolls, averaged over the next `depth` rolls."""
    if depth == 0 or mover == OVER:
        evaluate(law, weights, board, mover, streak, desk, outlook)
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
        turns[level, 2] += 1
        first, second, ways = nth_roll(law, roll)
        ways *= turns[level, 3]
        here, there = boards[level], boards[level + 1]
        turn = respond(law, weights, here, mover, streak, first, second, desk, there, desk.leaf)
        if level + 1 == depth or turn[0] == OVER:
            blend(outlook, 1.0, desk.leaf, ways / sides ** (level + 1))
        else:
            level += 1
            turns[level, 0], turns[level, 1] = turn
            turns[level, 2], turns[level, 3] = 0, ways
