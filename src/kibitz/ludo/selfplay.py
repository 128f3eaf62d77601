"""Games of the value function against itself: to learn from, and to roll a position out."""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive, fraction
from kibitz.core.jit import kernel
from kibitz.ludo.engine import OVER, Board, Law, in_goal, legal_moves, roll_at
from kibitz.ludo.features import Floats, encode
from kibitz.ludo.network import FIGURES, INPUTS, WIN, Desk, input_of
from kibitz.ludo.search import blend, copy, look_ahead, play_into, respond

LONGEST_GAME = 4000  # rolls; a lesson that is cut short here ends on an estimate
ONE_IN = 4  # neighbouring positions are so alike that a sample teaches nearly as much
STRAYED = 2  # a turn's column, after the mover and the streak


@kernel(allocates=False)
def play_out(
    law: Law,
    weights: Floats,
    seed: int,
    whims: Floats,
    desk: Desk,
    boards: NDArray[np.int8],
    turns: NDArray[np.int64],
    outlooks: Floats,
) -> int:
    """Play on from entry 0 of these arrays, an entry a roll. Returns the last entry's index.

    `whims` is how often each player moves at random, so that bad positions are learned too. An
    entry's outlook is that after the best move, and its turn says whether the player strayed.
    """
    ply = 0
    while turns[ply, 0] != OVER and ply + 1 < len(boards):
        mover, streak, here, there = turns[ply, 0], turns[ply, 1], boards[ply], boards[ply + 1]
        first, second = roll_at(law, seed, ply)
        ply += 1
        turn = respond(law, weights, here, mover, streak, first, second, desk, there, outlooks[ply])
        count = legal_moves(law, here, mover, streak, first, second, desk.moves)
        whim = bot_seed(seed, ply)
        strays = count > 1 and fraction(whim) < whims[mover]
        if strays:
            move = desk.moves[below(derive(whim, 0), count)]
            turn = play_into(law, here, mover, streak, first, second, move, there)
        turns[ply, 0], turns[ply, 1], turns[ply, STRAYED] = turn[0], turn[1], strays
    return ply


@kernel(allocates=False)
def take_lessons(
    law: Law,
    seed: int,
    trace: float,
    boards: NDArray[np.int8],
    turns: NDArray[np.int64],
    outlooks: Floats,
    inputs: Floats,
    targets: Floats,
) -> int:
    """Write some of a game's positions, each with its TD(λ) target. Returns how many."""
    taken, target = 0, outlooks[0]  # the first entry's outlook is never needed
    copy(outlooks[len(boards) - 1], target)
    for ply in range(len(boards) - 2, -1, -1):
        if turns[ply + 1, STRAYED]:  # what followed says nothing of good play from here
            blend(target, 0.0, outlooks[ply + 1], 1.0)
        if below(derive(seed, ply), ONE_IN) == 0 and taken < len(inputs):
            board = boards[ply]
            for player in range(law.players):
                arrived = in_goal(law, board[player])
                share = (target[FIGURES, player] - arrived) / (law.figures - arrived)
                targets[taken, player, WIN] = target[WIN, player]
                targets[taken, player, FIGURES] = share
                for index in range(INPUTS):
                    inputs[taken, player, index] = 0
                for figure in range(4):
                    inputs[taken, player, input_of(board[player, figure])] += 1
            encode(law, board, turns[ply, 0], turns[ply, 1], inputs[taken])
            taken += 1
        blend(target, trace, outlooks[ply], 1 - trace)
    return taken


@kernel(allocates=False)
def roll_out(
    law: Law,
    weights: Floats,
    board: Board,
    mover: int,
    streak: int,
    seed: int,
    desk: Desk,
    scratch: Floats,
    result: Floats,
) -> None:
    """Play `board` to its end, and write the result less the luck of each roll.

    A roll's luck is the outlook after it less the average over all rolls. Its mean is zero
    however poor the value function is, so taking it off removes noise and adds no bias.
    """
    blend(result, 0.0, result, 0.0)
    ply = 0
    while mover != OVER:
        look_ahead(law, weights, board, mover, streak, 1, desk, scratch)
        blend(result, 1.0, scratch, 1.0)
        first, second = roll_at(law, seed, ply)
        there = desk.boards[0]
        turn = respond(law, weights, board, mover, streak, first, second, desk, there, scratch)
        copy(there, board)
        mover, streak = turn
        ply += 1
        if mover != OVER:  # at the end, the outlook is the result, and the two cancel
            blend(result, 1.0, scratch, -1.0)
