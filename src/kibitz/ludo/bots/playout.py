"""Whole games between built-in bots, in compiled code."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.bots.heuristics import balance, priority
from kibitz.ludo.bots.opponent_model import expect_whims, observe
from kibitz.ludo.learned.expectimax import Desk, Turn, copy, look_ahead
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network
from kibitz.ludo.rules.engine import (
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

Integers = NDArray[np.int64]
Seats = NDArray[Any]

# A seat's style is one of these, or else the depth of its search.
RANDOM, SIMPLE, HEURISTIC = -3, -2, -1


class Seat(Struct):
    """Who plays, and room for them to think in. One thread uses one."""

    style: Annotated[int, np.int64]
    regrets: Annotated[Floats, np.float32, 2, 4]  # what it has seen of the others in this game
    network: Network
    desk: Desk
    boards: Annotated[NDArray[np.int8], np.int8, 1, 4, 4]
    outlooks: Annotated[Floats, np.float32, 1, 2, 4]


@kernel(inline=True, allocates=False)
def begin(start: Board, board: Board, seats: Seats) -> None:
    copy(start, board)
    for seat in seats:
        for player in range(4):
            seat.regrets[0, player] = seat.regrets[1, player] = 0


@kernel(inner=True, allocates=False)
def favourite(law: Law, seat: Seat, board: Board, turn: Turn, moves: Moves, bits: int) -> int:
    """The index of the mover's choice. `bits` is the seed of their `Rng`."""
    if seat.style == RANDOM:
        return below(derive(bits, 0), len(moves))
    mover, streak, first, second = turn
    after, outlook, best, favourite = seat.boards[0], seat.outlooks[0], -np.inf, 0
    expect_whims(law, seat.regrets, mover, seat.network)
    for index in range(len(moves)):
        copy(board, after)
        move = moves[index]
        captured = make_move(law, after, mover, move)
        if seat.style == SIMPLE:
            rating = priority(law, after, mover, move, captured)
        elif seat.style == HEURISTIC:
            rating = balance(law, after, mover)
        else:
            then = next_roller(law, after[mover], mover, streak, first, second, move, captured)
            look_ahead(law, seat.network, after, then[0], then[1], seat.style, seat.desk, outlook)
            rating = outlook[law.count_figures, mover]
        if rating > best:
            best, favourite = rating, index
    return favourite


@kernel(inline=True, allocates=False)
def watch(law: Law, seats: Seats, board: Board, turn: Turn, chosen: int) -> None:
    """Let each opponent who searches see the mover's choice."""
    for player in range(law.players):
        seat = seats[player]
        if player != turn[0] and seat.style >= 0:
            observe(law, seat.network, board, turn, chosen, seat.desk, seat.regrets)


@kernel(allocates=False)
def play_games(
    law: Law,
    start: Board,
    seats: Seats,
    seeds: Integers,
    board: Board,
    moves: Moves,
    arrived: Integers,
) -> None:
    """Play a game for each seed, and write how many figures each player brought to the goal."""
    for game, seed in enumerate(seeds):
        begin(start, board, seats)
        mover = streak = ply = 0
        while mover != OVER:
            first, second = roll_at(law, seed, ply)
            count, index = legal_moves(law, board, mover, streak, first, second, moves), 0
            if count > 1:
                turn, bits = (mover, streak, first, second), bot_seed(seed, ply)
                index = favourite(law, seats[mover], board, turn, moves[:count], bits)
                watch(law, seats, board, turn, index)
            move = moves[index] if count else PASS
            captured = make_move(law, board, mover, move)
            row = board[mover]
            mover, streak = next_roller(law, row, mover, streak, first, second, move, captured)
            ply += 1
        for player in range(law.players):
            arrived[game, player] = in_goal(law, board[player])
