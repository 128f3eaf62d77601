"""Games of the value function against itself: to learn from, and to roll a position out.

A roll's **luck** is the outlook after it less the average over all rolls. Its mean is zero however
poor the value function is, so taking it off a game's result removes noise and adds no bias.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive, fraction
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.expectimax import Desk, blend, copy, look_ahead, play_into, weigh
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network
from kibitz.ludo.rules.engine import OVER, Law, roll_at

LONGEST_GAME = 4000  # rolls; one that is cut short here ends on an estimate


class Course(Struct):
    """A game, with an entry for each roll."""

    boards: Annotated[NDArray[np.int8], np.int8, LONGEST_GAME, 4, 4]
    turns: Annotated[NDArray[np.int64], np.int64, LONGEST_GAME, 2]  # the mover and their streak
    # The outlook before the roll, corrected by what followed; and the outlook after the move.
    hindsight: Annotated[Floats, np.float32, LONGEST_GAME, 2, 4]
    reached: Annotated[Floats, np.float32, LONGEST_GAME, 2, 4]


@kernel(allocates=False)
def play_out(law: Law, network: Network, seed: int, trace: float, desk: Desk, game: Course) -> int:
    """Play on from a game's first entry, and return how many rolls that took.

    Each `hindsight` is the target of TD(λ), with `trace` as λ, less the luck of the rolls. With a
    trace of 1, that is the result of the game less all the luck to come.
    """
    boards, turns, hindsight, reached = game.boards, game.turns, game.hindsight, game.reached
    rolls = 0
    while turns[rolls, 0] != OVER and rolls + 1 < len(boards):
        board, mover, streak = boards[rolls], turns[rolls, 0], turns[rolls, 1]
        look_ahead(law, network, board, mover, streak, 1, desk, hindsight[rolls])
        first, second = roll_at(law, seed, rolls)
        turn, bits = (mover, streak, first, second), bot_seed(seed, rolls)
        count, index = weigh(law, network, board, turn, desk)
        if fraction(bits) < network.whims[mover]:
            index = below(derive(bits, 0), count)
        copy(desk.outlooks[index], reached[rolls])
        rolls += 1
        following = play_into(law, board, turn, desk.moves[index], boards[rolls])
        turns[rolls, 0], turns[rolls, 1] = following
    for ply in range(rolls - 2, -1, -1):
        blend(hindsight[ply], 1.0, hindsight[ply + 1], trace)
        blend(hindsight[ply], 1.0, reached[ply], -trace)
    return rolls
