"""The value function: one small network, applied to each player in turn.

A player's features and places feed HIDDEN units, and these feed two outputs. The first, compared
across players by softmax, is the winning chance. The second is the share of the figures still
out that will reach the goal. A unit is x + √(x² + 1), a rectifier without the kink: moves differ
so little that they are ranked by the function's slopes, and kinks make those rough.

weights   one flat array: a row of HIDDEN for each feature, each place, and each output
outlook   float[2, 4]: each player's winning chance, and their expected figures in the goal
"""

from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.jit import kernel, portable
from kibitz.ludo.engine import MOST_MOVES, OVER, Board, Law, has_finished, in_goal
from kibitz.ludo.features import FEATURES, Floats, encode

HIDDEN = 32
PLACES = 62  # the yard, 0 to 59, and absent
INPUTS = FEATURES + PLACES
WEIGHTS = (INPUTS + 2) * HIDDEN
WIN, FIGURES = 0, 1
DEEPEST = 4  # rolls of look-ahead


class Desk(NamedTuple):
    """Room for kernels to work in, so that they need not allocate. One thread uses one."""

    features: Floats
    hidden: Floats
    moves: NDArray[np.int64]
    trial: NDArray[np.int8]
    trial_outlook: Floats
    boards: NDArray[np.int8]  # the line that the search is in, one for each roll ahead
    turns: NDArray[np.int64]  # for each board: the mover, the streak, the next roll, the ways
    leaf: Floats


def new_outlook() -> Floats:
    return np.zeros((2, 4), np.float32)


def new_desk() -> Desk:
    return Desk(
        features=np.zeros((4, FEATURES), np.float32),
        hidden=np.zeros(HIDDEN, np.float32),
        moves=np.zeros(MOST_MOVES, np.int64),
        trial=np.zeros((4, 4), np.int8),
        trial_outlook=new_outlook(),
        boards=np.zeros((DEEPEST + 1, 4, 4), np.int8),
        turns=np.zeros((DEEPEST + 1, 4), np.int64),
        leaf=new_outlook(),
    )


@portable
def input_of(place: int) -> int:
    return FEATURES + min(place + 1, PLACES - 1)


@kernel(inline=True, allocates=False)
def _outputs(weights: Floats, row: Board, features: Floats, hidden: Floats) -> tuple[float, float]:
    # Unsigned indices spare the test for negative ones, which would stop the loop vectorising.
    a, b = np.uint64(input_of(row[0]) * HIDDEN), np.uint64(input_of(row[1]) * HIDDEN)
    c, d = np.uint64(input_of(row[2]) * HIDDEN), np.uint64(input_of(row[3]) * HIDDEN)
    for unit in range(len(hidden)):
        at = np.uint64(unit)
        total = weights[a + at] + weights[b + at] + weights[c + at] + weights[d + at]
        for feature in range(FEATURES):
            total += features[feature] * weights[feature * HIDDEN + unit]
        hidden[unit] = total + np.sqrt(total * total + np.float32(1))
    strength = share = np.float32(0)
    for unit in range(HIDDEN):
        strength += hidden[unit] * weights[INPUTS * HIDDEN + unit]
        share += hidden[unit] * weights[(INPUTS + 1) * HIDDEN + unit]
    return float(strength), float(share)


@kernel(allocates=False)
def evaluate(
    law: Law, weights: Floats, board: Board, mover: int, streak: int, desk: Desk, outlook: Floats
) -> None:
    """The outlook just before `mover` rolls. That of a finished game is exact."""
    if mover == OVER:
        for player in range(law.players):
            outlook[WIN, player] = has_finished(law, board[player])
            outlook[FIGURES, player] = in_goal(law, board[player])
        return
    encode(law, board, mover, streak, desk.features)
    total = 0.0
    for player in range(law.players):
        strength, share = _outputs(weights, board[player], desk.features[player], desk.hidden)
        arrived = in_goal(law, board[player])
        outlook[WIN, player] = exp(strength)
        outlook[FIGURES, player] = arrived + (law.figures - arrived) / (1 + exp(-share))
        total += outlook[WIN, player]
    for player in range(law.players):
        outlook[WIN, player] /= total
