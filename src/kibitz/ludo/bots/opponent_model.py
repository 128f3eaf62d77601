"""How carelessly each opponent has played so far, so that `best` can play accordingly.

A player's whim is judged by what their choices have given away, as a share of what choosing at
random would have: 0 for one who plays as the network does, and about 1 for one who does not look.

regrets   float[2, 4]: those two sums, by player
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import kernel
from kibitz.ludo.learned.expectimax import Desk, Turn, weigh
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network
from kibitz.ludo.rules.engine import Board, Law
from kibitz.ludo.rules.state import View

GIVEN, AT_RANDOM = 0, 1
# A few choices say little, so a player is first taken to be like the company, and the company to
# be careful. These are the regrets at random that it takes to half outweigh each presumption.
LIKE_THE_COMPANY, BENEFIT_OF_DOUBT = 0.02, 0.002
CAREFUL, CARELESS = 0.1, 0.7  # shares that make whims of 0 and of 1


@kernel(inner=True, allocates=False)
def observe(
    law: Law, network: Network, board: Board, turn: Turn, chosen: int, desk: Desk, regrets: Floats
) -> None:
    """Count one choice, given by its index among the legal moves."""
    for player in range(4):
        network.whims[player] = 0
    count, best = weigh(law, network, board, turn, desk)
    scores = desk.outlooks[:, law.count_figures, turn[0]]
    regrets[GIVEN, turn[0]] += scores[best] - scores[chosen]
    for index in range(count):
        regrets[AT_RANDOM, turn[0]] += (scores[best] - scores[index]) / count


@kernel(inline=True, allocates=False)
def expect_whims(law: Law, regrets: Floats, watcher: int, network: Network) -> None:
    all_given, all_at_random = 0.0, BENEFIT_OF_DOUBT
    for player in range(law.players):
        all_given += regrets[GIVEN, player]
        all_at_random += regrets[AT_RANDOM, player]
    for player in range(law.players):
        given = regrets[GIVEN, player] + LIKE_THE_COMPANY * all_given / all_at_random
        share = given / (regrets[AT_RANDOM, player] + LIKE_THE_COMPANY)
        whim = min(max((share - CAREFUL) / (CARELESS - CAREFUL), 0.0), 1.0)
        network.whims[player] = whim * (player != watcher)


def size_up(network: Network, view: View) -> None:
    """Set the network's whims from the choices that the mover has seen the others make."""
    if view.past:
        past = np.frombuffer(bytearray(view.past), np.int8).reshape(-1, 6, 4)
        regrets = np.zeros((2, 4), np.float32)
        _recall(view.rules.law, network, past, view.roller, Desk.new(), regrets)


@kernel(allocates=False)
def _recall(
    law: Law, network: Network, past: NDArray[np.int8], watcher: int, desk: Desk, regrets: Floats
) -> None:
    for choice in past:
        turn = int(choice[4, 0]), int(choice[4, 1]), int(choice[4, 2]), int(choice[4, 3])
        if turn[0] != watcher:
            observe(law, network, choice[:4], turn, int(choice[5, 0]), desk, regrets)
    expect_whims(law, regrets, watcher, network)
