"""Whole games against a table, in compiled code."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import bot_seed
from kibitz.core.native.jit import kernel
from kibitz.ludo.bots.playout import Seats, begin, choose, watch
from kibitz.ludo.learned.expectimax import play_into
from kibitz.ludo.rules.board import Board, has_finished
from kibitz.ludo.rules.engine import OVER, PASS, Moves, Turn, legal_moves
from kibitz.ludo.rules.variant import Variant, roll_at

NOBODY = -1
PLACES = 64  # a row's code has a digit in this base for each figure


class LoadedTable(NamedTuple):
    """A table in memory."""

    chances: NDArray[np.float32]  # by streak, the mover's row and the opponent's
    number: NDArray[np.int32]  # of a row, by its code


@kernel(inline=True)
def _number(variant: Variant, table: LoadedTable, row: Any) -> int:
    code = 0
    for figure in range(variant.figures):
        code = PLACES * code + row[figure] + 1
    number: int = table.number[code]
    return number


@kernel
def _rate(
    variant: Variant, table: LoadedTable, board: Board, turn: Turn, move: int, after: Board
) -> float:
    """The winning chance that a move leaves the mover."""
    roller, streak = play_into(variant, board, turn, move, after)
    if roller == OVER:
        return 1.0
    ours, theirs = (
        _number(variant, table, after[roller]),
        _number(variant, table, after[1 - roller]),
    )
    chance = float(table.chances[streak, ours, theirs])
    return chance if roller == turn[0] else 1.0 - chance


@kernel
def play_games(
    variant: Variant,
    table: LoadedTable,
    start: Board,
    seats: Seats,
    challenger: int,
    seeds: NDArray[np.int64],
    board: Board,
    moves: Moves,
    results: NDArray[np.float64],
) -> None:
    """Play a game for each seed. The table chooses for every seat but the challenger's.

    Adds to each game's results: 1 if the first player won, and what the challenger gave away.
    """
    after = seats[0].search.boards[0]
    for game, seed in enumerate(seeds):
        begin(start, board, seats)
        mover = streak = ply = 0
        while mover != OVER:
            first, second = roll_at(variant, seed, ply)
            count = legal_moves(variant, board, mover, streak, first, second, moves)
            turn, index, best = (mover, streak, first, second), 0, -1.0
            if count > 1:
                for option in range(count):
                    chance = _rate(variant, table, board, turn, moves[option], after)
                    if chance > best:
                        index, best = option, chance
                if mover == challenger:
                    bits = bot_seed(seed, ply)
                    index = choose(variant, seats[mover], board, turn, moves[:count], bits)
                    chance = _rate(variant, table, board, turn, moves[index], after)
                    results[game, 1] += best - chance
                elif challenger != NOBODY:
                    watch(variant, seats, board, turn, index)
            mover, streak = play_into(variant, board, turn, moves[index] if count else PASS, board)
            ply += 1
        results[game, 0] += has_finished(variant, board[0])
