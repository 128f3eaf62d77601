"""The value function: a small network with the shape of the game.

Each layer is a sum of rows of weights, rectified:

figure   from the facts of one figure on the track, and those of its player
own      from a player's facts, and the sum of their figures' layers
rank     from a player's own layer, and the mean of everyone's

The last two, added, give two outputs. One, compared across the players by softmax, is the winning
chance. The other is the share of the figures still out that will reach the goal.

outlook  float[2, 4]: each player's winning chance, and their expected figures in the goal
"""

from itertools import accumulate
from math import exp
from typing import Annotated

import numpy as np

from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.features import (
    FIGURE_FACTS,
    PLAYER,
    PLAYER_FACTS,
    Facts,
    describe,
)
from kibitz.ludo.learned.layers import (
    UNITS,
    Floats,
    Layer,
    dot,
    load,
    plus,
    rectified,
    scaled,
    store,
)
from kibitz.ludo.rules.engine import OVER, Board, Law, has_finished, in_goal

# The rows of the weights, by what they join.
(
    FACTS_TO_FIGURE,
    PLAYER_TO_FIGURE,
    PLAYER_TO_OWN,
    FIGURES_TO_OWN,
    OWN_TO_RANK,
    MEAN_TO_RANK,
    RANK_BIAS,
    OUTPUTS,
    ROWS,
) = accumulate((0, FIGURE_FACTS, PLAYER_FACTS, PLAYER_FACTS, UNITS, UNITS, UNITS, 1, 2))

# Where the layers are kept, for learning. A figure's is at its slot; the next three are by player.
FIGURE_SUM, OWN, RANK, MEAN, LAYERS = accumulate((16, 4, 4, 4, 1))

WIN, FIGURES = 0, 1


class Network(Struct):
    """Weights, with room to work in, so that kernels need not allocate. One thread uses one."""

    weights: Annotated[Floats, np.float32, ROWS, UNITS]
    whims: Annotated[Floats, np.float32, 4]
    facts: Facts
    layers: Annotated[Floats, np.float32, LAYERS, UNITS]


def new_network(weights: Floats) -> Network:
    """A network that takes every player to be careful."""
    network = Network.new()
    network.weights[:] = weights
    return network


def new_outlook() -> Floats:
    return np.zeros((2, 4), np.float32)


@kernel(inline=True, allocates=False)
def _from_facts(total: Layer, network: Network, rows: int, subject: int) -> Layer:
    facts = network.facts
    for index in range(facts.counts[subject]):
        row = load(network.weights, rows + facts.numbers[subject, index])
        total = plus(total, row, facts.amounts[subject, index])
    return total


@kernel(inline=True, allocates=False)
def _from_layer(total: Layer, network: Network, rows: int, source: int) -> Layer:
    for unit in range(UNITS):
        total = plus(total, load(network.weights, rows + unit), network.layers[source, unit])
    return total


@kernel(inner=True, allocates=False)
def evaluate(
    law: Law, network: Network, board: Board, mover: int, streak: int, outlook: Floats
) -> None:
    """The outlook just before `mover` rolls. That of a finished game is exact."""
    if mover == OVER:
        for player in range(law.players):
            outlook[WIN, player] = has_finished(law, board[player])
            outlook[FIGURES, player] = in_goal(law, board[player])
        return
    describe(law, board, mover, streak, network.whims, network.facts)
    weights, layers = network.weights, network.layers
    bias = load(weights, RANK_BIAS)
    nothing = mean = scaled(bias, 0.0)
    for player in range(law.players):
        shared, figures = _from_facts(nothing, network, PLAYER_TO_FIGURE, PLAYER + player), nothing
        for slot in range(4 * player, 4 * player + law.figures):
            if network.facts.counts[slot]:
                figure = rectified(_from_facts(shared, network, FACTS_TO_FIGURE, slot))
                store(layers, slot, figure)
                figures = plus(figures, figure, 1.0)
        store(layers, FIGURE_SUM + player, figures)
        own = _from_facts(nothing, network, PLAYER_TO_OWN, PLAYER + player)
        own = rectified(_from_layer(own, network, FIGURES_TO_OWN, FIGURE_SUM + player))
        store(layers, OWN + player, own)
        mean = plus(mean, own, 1 / law.players)
    store(layers, MEAN, mean)

    shared, total = _from_layer(bias, network, MEAN_TO_RANK, MEAN), 0.0
    for player in range(law.players):
        rank = rectified(_from_layer(shared, network, OWN_TO_RANK, OWN + player))
        store(layers, RANK + player, rank)
        top, arrived = plus(rank, load(layers, OWN + player), 1.0), in_goal(law, board[player])
        strength, share = dot(top, load(weights, OUTPUTS)), dot(top, load(weights, OUTPUTS + 1))
        outlook[WIN, player] = exp(strength)
        outlook[FIGURES, player] = arrived + (law.figures - arrived) / (1 + exp(-share))
        total += outlook[WIN, player]
    for player in range(law.players):
        outlook[WIN, player] /= total
