"""Whole games between built-in bots, in compiled code."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.bots.heuristics import balance, priority
from kibitz.ludo.bots.opponent_model import observe, set_epsilons
from kibitz.ludo.learned.expectimax import Search, best_move, copy
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network
from kibitz.ludo.rules.engine import (
    OVER,
    PASS,
    SEATS,
    Board,
    Moves,
    Turn,
    Variant,
    legal_moves,
    make_move,
    next_roller,
    roll_at,
    score,
)

Integers = NDArray[np.int64]
Seats = NDArray[Any]

# A seat's style is one of these, or else the depth of its search.
RANDOM, SIMPLE, HEURISTIC = -3, -2, -1


class Seat(Struct):
    """Who plays, and room for them to think in. One thread uses one."""

    style: Annotated[int, np.int64]
    regrets: Annotated[Floats, np.float32, 2, SEATS]  # what it has seen of the others in this game
    network: Network
    search: Search


@kernel(inline=True)
def begin(start: Board, board: Board, seats: Seats) -> None:
    copy(start, board)
    for seat in seats:
        for player in range(SEATS):
            seat.regrets[0, player] = seat.regrets[1, player] = 0


@kernel
def choose(variant: Variant, seat: Seat, board: Board, turn: Turn, moves: Moves, bits: int) -> int:
    """The index of the mover's choice. `bits` is the seed of their `Rng`."""
    if seat.style == RANDOM:
        return below(derive(bits, 0), len(moves))
    mover, after, best, chosen = turn[0], seat.search.boards[0], -np.inf, 0
    if seat.style >= 0:
        set_epsilons(variant, seat.regrets, mover, seat.network)
        return best_move(variant, seat.network, board, turn, seat.style, seat.search)
    for index in range(len(moves)):
        copy(board, after)
        captured = make_move(variant, after, mover, moves[index])
        if seat.style == SIMPLE:
            rating = priority(variant, after, mover, moves[index], captured)
        else:
            rating = balance(variant, after, mover)
        if rating > best:
            best, chosen = rating, index
    return chosen


@kernel(inline=True)
def watch(variant: Variant, seats: Seats, board: Board, turn: Turn, chosen: int) -> None:
    """Let each opponent who searches see the mover's choice."""
    for player in range(variant.players):
        seat = seats[player]
        if player != turn[0] and seat.style >= 0:
            observe(variant, seat.network, board, turn, chosen, seat.search, seat.regrets)


@kernel
def play_games(
    variant: Variant,
    start: Board,
    seats: Seats,
    seeds: Integers,
    board: Board,
    moves: Moves,
    scores: NDArray[np.float64],
) -> None:
    """Play a game for each seed, and write each player's score."""
    for game, seed in enumerate(seeds):
        begin(start, board, seats)
        mover = streak = ply = 0
        while mover != OVER:
            first, second = roll_at(variant, seed, ply)
            count, index = legal_moves(variant, board, mover, streak, first, second, moves), 0
            turn = mover, streak, first, second
            if count > 1:
                bits = bot_seed(seed, ply)
                index = choose(variant, seats[mover], board, turn, moves[:count], bits)
                watch(variant, seats, board, turn, index)
            move = moves[index] if count else PASS
            captured = make_move(variant, board, mover, move)
            mover, streak = next_roller(variant, board, turn, move, captured)
            ply += 1
        for player in range(variant.players):
            scores[game, player] = score(variant, board, player)
