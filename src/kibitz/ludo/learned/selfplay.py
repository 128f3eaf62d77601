"""Games of the value function against itself: to learn from, and to roll a position out.

A roll's **luck** is the values after it less the average over all rolls. Its mean is zero however
poor the value function is, so taking it off a game's result removes noise and adds no bias.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import below, bot_seed, derive, fraction
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.expectimax import Search, evaluate_moves, look_ahead, play_into
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network
from kibitz.ludo.learned.values import VALUES, blend
from kibitz.ludo.rules.board import BOARD
from kibitz.ludo.rules.engine import OVER
from kibitz.ludo.rules.variant import Variant, roll_at

LONGEST_GAME = 4000  # rolls; one that is cut short here ends on an estimate


class Trajectory(Struct):
    """A game, with an entry for each roll."""

    boards: Annotated[NDArray[np.int8], np.int8, LONGEST_GAME, *BOARD]
    turns: Annotated[NDArray[np.int64], np.int64, LONGEST_GAME, 2]  # the mover and their streak
    # The values before the roll, corrected by what followed; and the values after the move.
    returns: Annotated[Floats, np.float32, LONGEST_GAME, *VALUES]
    afterstates: Annotated[Floats, np.float32, LONGEST_GAME, *VALUES]


@kernel
def play_out(
    variant: Variant, network: Network, seed: int, trace: float, search: Search, game: Trajectory
) -> int:
    """Play on from a game's first entry, and return how many rolls that took.

    The `returns` are the targets of TD(λ), with `trace` as λ, less the luck of the rolls. With a
    trace of 1, each is the result of the game less all the luck to come.
    """
    boards, turns, returns, afterstates = game.boards, game.turns, game.returns, game.afterstates
    rolls = 0
    while turns[rolls, 0] != OVER and rolls + 1 < len(boards):
        board, mover, streak = boards[rolls], turns[rolls, 0], turns[rolls, 1]
        look_ahead(variant, network, board, mover, streak, 1, search, returns[rolls])
        first, second = roll_at(variant, seed, rolls)
        turn, bits = (mover, streak, first, second), bot_seed(seed, rolls)
        count, index = evaluate_moves(variant, network, board, turn, search)
        if fraction(bits) < network.epsilons[mover]:
            index = below(derive(bits, 0), count)
        blend(afterstates[rolls], 0.0, search.values[index], 1.0)
        rolls += 1
        following = play_into(variant, board, turn, search.moves[index], boards[rolls])
        turns[rolls, 0], turns[rolls, 1] = following
    for ply in range(rolls - 2, -1, -1):
        blend(returns[ply], 1.0, returns[ply + 1], trace)
        blend(returns[ply], 1.0, afterstates[ply], -trace)
    return rolls
