"""Whole games between built-in bots, in compiled code."""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive
from kibitz.core.jit import kernel
from kibitz.ludo.engine import (
    OVER,
    PASS,
    Board,
    Law,
    Moves,
    in_goal,
    legal_moves,
    make_move,
    next_roller,
    roll_at,
)
from kibitz.ludo.features import Floats
from kibitz.ludo.judgement import balance, priority
from kibitz.ludo.network import Desk
from kibitz.ludo.search import copy, look_ahead

Integers = NDArray[np.int64]

# A seat's style is one of these, or else the depth of its search.
RANDOM, SIMPLE, HEURISTIC = -3, -2, -1
AHEAD = 64  # rolls whose chance is drawn at once


@kernel(inline=True, allocates=False)
def _draw_ahead(law: Law, seed: int, ply: int, drawn: Integers) -> None:
    """The dice of the next rolls, and the first bits of each bot's `Rng`. This loop vectorises."""
    for index in range(AHEAD):
        drawn[index], drawn[AHEAD + index] = roll_at(law, seed, ply + index)
        drawn[2 * AHEAD + index] = derive(bot_seed(seed, ply + index), 0)


@kernel(allocates=False)
def favourite(
    law: Law,
    style: int,
    weights: Floats,
    boards: NDArray[np.int8],
    turn: tuple[int, int, int, int],
    moves: Moves,
    desk: Desk,
    outlook: Floats,
) -> int:
    """The index of the first move that a style rates highest on `boards[0]`."""
    mover, streak, first, second = turn
    after, best, favourite = boards[1], -np.inf, 0
    for index, move in enumerate(moves):
        copy(boards[0], after)
        captured = make_move(law, after, mover, move)
        if style == SIMPLE:
            rating = priority(law, after, mover, move, captured)
        elif style == HEURISTIC:
            rating = balance(law, after, mover)
        else:
            then = next_roller(law, after[mover], mover, streak, first, second, move, captured)
            look_ahead(law, weights, after, then[0], then[1], style, desk, outlook)
            rating = outlook[law.count_figures, mover]
        if rating > best:
            best, favourite = rating, index
    return favourite


@kernel(allocates=False)
def play_games(
    law: Law,
    start: Board,
    styles: Integers,
    weights: Floats,
    seeds: Integers,
    boards: NDArray[np.int8],
    moves: Moves,
    drawn: Integers,
    desk: Desk,
    outlook: Floats,
    arrived: Integers,
) -> None:
    """Play a game for each seed, and write how many figures each player brought to the goal."""
    board = boards[0]
    for game, seed in enumerate(seeds):
        copy(start, board)
        mover = streak = ply = 0
        while mover != OVER:
            at = ply & AHEAD - 1
            if at == 0:
                _draw_ahead(law, seed, ply, drawn)
            first, second = drawn[at], drawn[AHEAD + at]
            count = legal_moves(law, board, mover, streak, first, second, moves)
            style, index = styles[mover], below(drawn[2 * AHEAD + at], count)
            if style != RANDOM and count > 1:
                turn, own = (mover, streak, first, second), weights[mover]
                index = favourite(law, style, own, boards, turn, moves[:count], desk, outlook)
            move = moves[index] if count else PASS
            captured = make_move(law, board, mover, move)
            row = board[mover]
            mover, streak = next_roller(law, row, mover, streak, first, second, move, captured)
            ply += 1
        for player in range(law.players):
            arrived[game, player] = in_goal(law, board[player])
