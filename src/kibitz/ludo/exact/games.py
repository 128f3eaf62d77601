"""Whole games against a table, in compiled code."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive
from kibitz.core.jit import kernel
from kibitz.ludo.engine import OVER, PASS, Board, Law, Moves, has_finished, legal_moves, roll_at
from kibitz.ludo.features import Floats
from kibitz.ludo.network import Desk
from kibitz.ludo.playout import RANDOM, favourite
from kibitz.ludo.search import copy, play_into

PERFECT = RANDOM - 1  # one more style
PLACES = 64  # a row's code has a digit in this base for each figure


class Loaded(NamedTuple):
    """A table in memory."""

    chances: NDArray[np.float32]  # by streak, the mover's row and the opponent's
    number: NDArray[np.int32]  # of a row, by its code


@kernel(inline=True, allocates=False)
def _number(law: Law, table: Loaded, row: Any) -> int:
    code = 0
    for figure in range(law.figures):
        code = PLACES * code + row[figure] + 1
    number: int = table.number[code]
    return number


@kernel(allocates=False)
def _rate(
    law: Law, table: Loaded, boards: Board, turn: tuple[int, int, int, int], move: int
) -> float:
    """The winning chance that a move on `boards[0]` leaves the mover."""
    mover, streak, first, second = turn
    after = boards[1]
    roller, streak = play_into(law, boards[0], mover, streak, first, second, move, after)
    if roller == OVER:
        return 1.0
    ours, theirs = _number(law, table, after[roller]), _number(law, table, after[1 - roller])
    chance = float(table.chances[streak, ours, theirs])
    return chance if roller == mover else 1.0 - chance


@kernel(allocates=False)
def play_games(
    law: Law,
    table: Loaded,
    start: Board,
    seat: int,
    style: int,
    weights: Floats,
    seeds: NDArray[np.int64],
    boards: NDArray[np.int8],
    moves: Moves,
    desk: Desk,
    outlook: Floats,
    results: NDArray[np.float64],
) -> None:
    """Play a style in one seat against the table, once for each seed.

    Adds to each game's results: 1 if that seat won, and the chance that its moves gave away.
    """
    board = boards[0]
    for game, seed in enumerate(seeds):
        copy(start, board)
        mover = streak = ply = 0
        while mover != OVER:
            first, second = roll_at(law, seed, ply)
            count = legal_moves(law, board, mover, streak, first, second, moves)
            turn, index, best = (mover, streak, first, second), 0, -1.0
            for option in range(count if count > 1 else 0):
                chance = _rate(law, table, boards, turn, moves[option])
                if chance > best:
                    index, best = option, chance
            if count > 1 and mover == seat and style != PERFECT:
                if style == RANDOM:
                    index = below(derive(bot_seed(seed, ply), 0), count)
                else:
                    choices = moves[:count]
                    index = favourite(law, style, weights, boards, turn, choices, desk, outlook)
                results[game, 1] += best - _rate(law, table, boards, turn, moves[index])
            move = moves[index] if count else PASS
            mover, streak = play_into(law, board, mover, streak, first, second, move, board)
            ply += 1
        results[game, 0] += has_finished(law, board[seat])
