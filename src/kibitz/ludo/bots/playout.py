"""Whole games between built-in bots, in compiled code."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.bots.heuristics import best_by_balance, best_by_priority
from kibitz.ludo.bots.opponent_model import count_regrets, judge, set_epsilons
from kibitz.ludo.learned.expectimax import Search, best_move
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network
from kibitz.ludo.rules.board import BOARD, SEATS, Board, score
from kibitz.ludo.rules.engine import (
    MOST_MOVES,
    OVER,
    Moves,
    Turn,
    legal_moves,
    make_move,
    next_roller,
)
from kibitz.ludo.rules.presets import PRESETS
from kibitz.ludo.rules.variant import FIXED, Variant, roll_at
from kibitz.ludo.rules.vectors import copy

Integers = NDArray[np.int64]
Seats = NDArray[Any]

# A seat's style is one of these, or else the depth of its search.
RANDOM, SIMPLE, HEURISTIC = -3, -2, -1
AHEAD = 64  # how many rolls are drawn at a time

TWO_DICE = PRESETS["two-dice"].variant[FIXED:]
MADN = PRESETS["madn"].variant[FIXED:]
ENGLISH = PRESETS["english"].variant[FIXED:]


class Seat(Struct):
    """Who plays, and room for them to think in. One thread uses one."""

    style: Annotated[int, np.int64]
    # The first seat with the same weights and aim. Such seats share its network, so that it stays
    # in the processor's cache, and its judgement of each choice.
    mind: Annotated[int, np.int64]
    regrets: Annotated[Floats, np.float32, 2, SEATS]  # what it has seen of the others in this game
    trials: Annotated[Board, np.int8, MOST_MOVES, *BOARD]
    network: Network
    search: Search


class Room(Struct):
    """Room to play games in. One thread uses one."""

    styles: Annotated[Integers, np.int64, SEATS]
    board: Annotated[Board, np.int8, *BOARD]
    trials: Annotated[Board, np.int8, MOST_MOVES, *BOARD]
    moves: Annotated[Integers, np.int64, MOST_MOVES]
    dice: Annotated[Integers, np.int64, 2, AHEAD]
    draws: Annotated[Integers, np.int64, AHEAD]  # the first bits of each mover's `Rng`


@kernel(inline=True)
def begin(start: Board, board: Board, seats: Seats) -> None:
    copy(start, board)
    for seat in seats:
        for player in range(SEATS):
            seat.regrets[0, player] = seat.regrets[1, player] = 0


@kernel(inline=True)
def _by_rule(
    variant: Variant, style: int, board: Board, mover: int, moves: Moves, trials: Board
) -> int:
    if style == SIMPLE:
        return best_by_priority(variant, board, mover, moves, trials[0])
    return best_by_balance(variant, board, mover, moves, trials)


@kernel(inline=True)
def _by_search(variant: Variant, seat: Seat, mind: Seat, board: Board, turn: Turn) -> int:
    set_epsilons(variant, seat.regrets, turn[0], mind.network)
    return best_move(variant, mind.network, board, turn, seat.style, False, mind.search)


@kernel(inline=True)
def choose(variant: Variant, seat: Seat, board: Board, turn: Turn, moves: Moves, bits: int) -> int:
    """The index of the mover's choice. `bits` is the seed of their `Rng`."""
    if seat.style == RANDOM:
        return below(derive(bits, 0), len(moves))
    if seat.style < 0:
        return _by_rule(variant, seat.style, board, turn[0], moves, seat.trials)
    return _by_search(variant, seat, seat, board, turn)


@kernel(inline=True)
def watch(variant: Variant, seats: Seats, board: Board, turn: Turn, chosen: int) -> None:
    """Let each opponent who searches see the mover's choice."""
    judged_by, judged = -1, (0.0, 0.0)
    for player in range(variant.players):
        seat = seats[player]
        if player != turn[0] and seat.style >= 0:
            if seat.mind != judged_by:
                judged_by, mind = seat.mind, seats[seat.mind]
                judged = judge(variant, mind.network, board, turn, chosen, mind.search)
            count_regrets(seat.regrets, turn[0], judged)


@kernel(inline=True)
def _draw_ahead(variant: Variant, seed: int, ply: int, room: Room) -> None:
    """These loops become vector instructions."""
    for at in range(AHEAD):
        room.dice[0, at], room.dice[1, at] = roll_at(variant, seed, ply + at)
    for at in range(AHEAD if RANDOM in room.styles else 0):
        room.draws[at] = derive(bot_seed(seed, ply + at), 0)


@kernel(inline=True)
def _choose(
    variant: Variant, seats: Seats | None, room: Room, turn: Turn, count: int, at: int
) -> int:
    """`choose`, and let the others `watch`. Among random players there is no branch to guess."""
    style, index = room.styles[turn[0]], 0
    if style == RANDOM:
        index = below(room.draws[at], count)
    elif count > 1 and style < 0:
        index = _by_rule(variant, style, room.board, turn[0], room.moves[:count], room.trials)
    if seats is None or count < 2:
        return index
    if style >= 0:
        seat = seats[turn[0]]
        index = _by_search(variant, seat, seats[seat.mind], room.board, turn)
    watch(variant, seats, room.board, turn, index)
    return index


@kernel(inline=True)
def _play(variant: Variant, seats: Seats | None, seed: int, room: Room) -> None:
    board, moves = room.board, room.moves
    mover = streak = ply = 0
    while True:
        _draw_ahead(variant, seed, ply, room)
        ply += AHEAD
        for at in range(AHEAD):
            mover &= 7  # this shows the compiler that it is not negative
            first, second = room.dice[0, at], room.dice[1, at] if variant.dice == 2 else 0
            count = legal_moves(variant, board, mover, streak, first, second, moves)
            turn = mover, streak, first, second
            move = moves[np.uint64(_choose(variant, seats, room, turn, count, at))]
            captured = make_move(variant, board, mover, move)
            mover, streak = next_roller(variant, board, turn, move, captured)
            if mover == OVER:
                return


@kernel
def play_games(
    variant: Variant,
    start: Board,
    seats: Seats | None,
    seeds: Integers,
    room: Room,
    scores: NDArray[np.float64],
) -> None:
    """Play a game for each seed, and write each player's score.

    If nobody searches, `seats` should be None, which spares compiling the network.
    """
    seating, fixed = variant[:FIXED], variant[FIXED:]
    for game, seed in enumerate(seeds):
        copy(start, room.board)
        if seats is not None:
            begin(start, room.board, seats)
            _play(variant, seats, seed, room)
        # Given a preset's board and switches as constants, the compiler leaves much out.
        elif fixed == TWO_DICE:
            _play(Variant(*(seating + TWO_DICE)), None, seed, room)
        elif fixed == MADN:
            _play(Variant(*(seating + MADN)), None, seed, room)
        elif fixed == ENGLISH:
            _play(Variant(*(seating + ENGLISH)), None, seed, room)
        else:
            _play(variant, None, seed, room)
        for player in range(variant.players):
            scores[game, player] = score(variant, room.board, player)
