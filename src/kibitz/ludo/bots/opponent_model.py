"""How carelessly each opponent has played so far, so that `best` can play accordingly.

Each is taken to be ε-greedy. Their epsilon is judged by what their choices have given away, as a
share of what choosing at random would have: 0 for one who plays as the network does, and about 1
for one who does not look.

regrets   float[2, SEATS]: those two sums, by player
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import kernel, small_work
from kibitz.ludo.learned.evaluation import SECONDS_A_PLAYER
from kibitz.ludo.learned.expectimax import Search, evaluate_moves
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import Network
from kibitz.ludo.learned.values import SCORE
from kibitz.ludo.rules.board import BOARD, ROW, SEATS, Board
from kibitz.ludo.rules.engine import Turn
from kibitz.ludo.rules.state import View
from kibitz.ludo.rules.variant import Variant

GIVEN, AT_RANDOM = 0, 1
TURN, CHOSEN = BOARD[0], BOARD[0] + 1  # the rows that follow the board in a view's `past`
# A few choices say little, so a player is first taken to be like the others, and all to be careful.
# These are the regrets at random that it takes to half outweigh each prior.
PLAYER_PRIOR, TABLE_PRIOR = 0.02, 0.002
CAREFUL, CARELESS = 0.1, 0.7  # shares that make epsilons of 0 and of 1


@kernel
def judge(
    variant: Variant, network: Network, board: Board, turn: Turn, chosen: int, search: Search
) -> tuple[float, float]:
    """What the move with this index gives away, and what one at random would."""
    for player in range(SEATS):
        network.epsilons[player] = 0
    count, best = evaluate_moves(variant, network, board, turn, search)
    scores, at_random = search.values[:, SCORE, turn[0]], np.float64(0)
    for index in range(count):
        at_random += scores[best] - scores[index]
    return np.float64(scores[best] - scores[chosen]), at_random / count


@kernel(inline=True)
def count_regrets(regrets: Floats, player: int, judged: tuple[float, float]) -> None:
    regrets[GIVEN, player] += judged[0]
    regrets[AT_RANDOM, player] += judged[1]


@kernel(inline=True)
def set_epsilons(variant: Variant, regrets: Floats, observer: int, network: Network) -> None:
    all_given, all_at_random = 0.0, TABLE_PRIOR
    for player in range(variant.players):
        all_given += np.float64(regrets[GIVEN, player])
        all_at_random += np.float64(regrets[AT_RANDOM, player])
    for player in range(variant.players):
        given = regrets[GIVEN, player] + PLAYER_PRIOR * all_given / all_at_random
        share = given / (np.float64(regrets[AT_RANDOM, player]) + PLAYER_PRIOR)
        epsilon = min(max((share - CAREFUL) / (CARELESS - CAREFUL), 0.0), 1.0)
        network.epsilons[player] = epsilon * (player != observer)


def model_opponents(network: Network, view: View) -> None:
    """Set the network's epsilons from the choices that the mover has seen the others make."""
    if view.past:
        past = np.frombuffer(bytearray(view.past), np.int8).reshape(-1, CHOSEN + 1, ROW)
        regrets = np.zeros((2, SEATS), np.float32)
        with small_work(3 * len(past) * SECONDS_A_PLAYER * view.rules.players):
            _replay(view.rules.variant, network, past, view.roller, Search.new(), regrets)


@kernel
def _replay(
    variant: Variant,
    network: Network,
    past: NDArray[np.int8],
    observer: int,
    search: Search,
    regrets: Floats,
) -> None:
    for choice in past:
        row = choice[TURN]
        turn = int(row[0]), int(row[1]), int(row[2]), int(row[3])
        if turn[0] != observer:
            judged = judge(variant, network, choice[:TURN], turn, int(choice[CHOSEN, 0]), search)
            count_regrets(regrets, turn[0], judged)
    set_epsilons(variant, regrets, observer, network)
