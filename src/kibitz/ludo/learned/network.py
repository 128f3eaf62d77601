"""The value function: a small network with the shape of the game.

Each layer is a sum of rows of weights, through `squareplus`:

figure   from the features of one figure on the track, and those of its player
own      from a player's features, and the sum of their figures' layers
head     from a player's own layer, and the mean of everyone's who still plays

The last two, added, give two outputs. One is the share of the figures still out that will reach
the goal. The other is the logarithm of a strength, from which all chances follow: a player
finishes before another in proportion to their strengths (Plackett and Luce's model). A team must
wait for both its players, so the reciprocals of their strengths add up.

values   by player: the winning chance, the expected figures in the goal, and the expected score
"""

from itertools import accumulate
from math import exp
from typing import Annotated

import numpy as np

from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.features import (
    FIGURE_INPUTS,
    PLAYER,
    PLAYER_INPUTS,
    Features,
    extract_features,
)
from kibitz.ludo.learned.layers import (
    UNITS,
    Floats,
    Layer,
    dense,
    dot,
    load,
    plus,
    scaled,
    squareplus,
    store,
)
from kibitz.ludo.rules.engine import (
    BY_FIGURES,
    BY_PLACES,
    OVER,
    ROW,
    SEATS,
    SLOTS,
    Board,
    Variant,
    count_finished,
    has_won,
    in_goal,
    rank_of,
    score,
)

# The rows of the weights, by what they join.
(
    FEATURES_TO_FIGURE,
    PLAYER_TO_FIGURE,
    PLAYER_TO_OWN,
    FIGURES_TO_OWN,
    OWN_TO_HEAD,
    MEAN_TO_HEAD,
    HEAD_BIAS,
    OUTPUTS,
    ROWS,
) = accumulate((0, FIGURE_INPUTS, PLAYER_INPUTS, PLAYER_INPUTS, UNITS, UNITS, UNITS, 1, 2))

# Where the layers are kept, for learning. A figure's is at its slot; the next three are by player.
FIGURE_SUM, OWN, HEAD, MEAN, LAYERS = accumulate((SLOTS, SEATS, SEATS, SEATS, 1))

WIN, FIGURES, SCORE = range(3)
VALUES = 3, SEATS
SUREST = 30.0  # a logit; training pushes those of certain results on until they would overflow
CONSOLATION = 0.01  # what the next place is worth, to one who plays only to be first


class Network(Struct):
    """Weights, with room to work in, so that kernels need not allocate. One thread uses one."""

    weights: Annotated[Floats, np.float32, ROWS, UNITS]
    epsilons: Annotated[Floats, np.float32, SEATS]
    first_only: Annotated[bool, np.bool_]  # SCORE is then the chance to finish first
    features: Features
    layers: Annotated[Floats, np.float32, LAYERS, UNITS]
    strengths: Annotated[Floats, np.float32, SEATS]  # 0 for one who has finished


def new_network(weights: Floats) -> Network:
    """A network that takes every player to be careful."""
    network = Network.new()
    network.weights[:] = weights
    return network


def new_values() -> Floats:
    return np.zeros(VALUES, np.float32)


@kernel(inline=True)
def _sparse(total: Layer, network: Network, rows: int, subject: int) -> Layer:
    features = network.features
    for at in range(features.counts[subject]):
        row = load(network.weights, rows + features.indices[subject, at])
        total = plus(total, row, features.values[subject, at])
    return total


@kernel(inline=True)
def _dense(total: Layer, network: Network, rows: int, source: int) -> Layer:
    return dense(total, network.weights, rows, network.layers, source)


@kernel
def evaluate(
    variant: Variant, network: Network, board: Board, mover: int, streak: int, values: Floats
) -> None:
    """The values just before `mover` rolls. What the game has already settled is exact."""
    for player in range(variant.players):
        values[WIN, player] = has_won(variant, board, player)
        values[FIGURES, player] = in_goal(variant, board[player])
        values[SCORE, player] = score(variant, board, player)
        network.strengths[player] = 0
    if mover != OVER:
        extract_features(variant, board, mover, streak, network.epsilons, network.features)
        _forward(variant, network, board, values)
        _compare(variant, network.strengths, count_finished(board), values)
    if network.first_only:
        _value_first_only(variant, network.strengths, board, values)


@kernel(inline=True)
def _exp(power: float) -> np.float64:
    """Rounded to a float32. The C library's own function for those is at times a bit off."""
    return np.float64(np.float32(exp(min(max(np.float64(power), -SUREST), SUREST))))


@kernel(inline=True)
def _forward(variant: Variant, network: Network, board: Board, values: Floats) -> None:
    """Write the strength and the expected figures of each who still plays."""
    weights, layers = network.weights, network.layers
    bias, playing = load(weights, HEAD_BIAS), variant.players - count_finished(board)
    nothing = mean = scaled(bias, 0.0)
    for player in range(variant.players):
        if rank_of(board, player):
            continue
        shared, figures = _sparse(nothing, network, PLAYER_TO_FIGURE, PLAYER + player), nothing
        for slot in range(ROW * player, ROW * player + variant.figures):
            if network.features.counts[slot]:
                figure = squareplus(_sparse(shared, network, FEATURES_TO_FIGURE, slot))
                store(layers, slot, figure)
                figures = plus(figures, figure, 1.0)
        store(layers, FIGURE_SUM + player, figures)
        own = _sparse(nothing, network, PLAYER_TO_OWN, PLAYER + player)
        own = squareplus(_dense(own, network, FIGURES_TO_OWN, FIGURE_SUM + player))
        store(layers, OWN + player, own)
        mean = plus(mean, own, 1 / playing)
    store(layers, MEAN, mean)

    shared = _dense(bias, network, MEAN_TO_HEAD, MEAN)
    for player in range(variant.players):
        if rank_of(board, player):
            continue
        head = squareplus(_dense(shared, network, OWN_TO_HEAD, OWN + player))
        store(layers, HEAD + player, head)
        top = plus(head, load(layers, OWN + player), 1.0)
        network.strengths[player] = _exp(dot(top, load(weights, OUTPUTS)))
        share = 1 / (1 + _exp(-dot(top, load(weights, OUTPUTS + 1))))
        arrived = np.float64(values[FIGURES, player])
        values[FIGURES, player] = arrived + (variant.figures - arrived) * share


@kernel(inline=True)
def team_strength(strengths: Floats, player: int) -> float:
    own, partner = float(strengths[player]), float(strengths[player ^ 2])
    return 1 / (1 / own + 1 / partner) if own and partner else own + partner


@kernel(inline=True)
def _total(variant: Variant, strengths: Floats) -> float:
    total = strengths[0]
    for player in range(1, variant.players):
        total += strengths[player]
    return total  # type: ignore[no-any-return]


@kernel(inline=True)
def _compare(variant: Variant, strengths: Floats, finished: int, values: Floats) -> None:
    """From the strengths to the winning chances and the expected scores."""
    total = _total(variant, strengths)
    for player in range(variant.players):
        own = strengths[player]
        if variant.teams:
            ours = team_strength(strengths, player)
            values[WIN, player] = ours / (ours + team_strength(strengths, player ^ 1))
        elif not finished:
            values[WIN, player] = own / total
        if variant.scoring != BY_PLACES:
            values[SCORE, player] = values[
                FIGURES if variant.scoring == BY_FIGURES else WIN, player
            ]
        elif own:
            beaten = np.float64(0)
            for other in range(variant.players):
                if other != player and strengths[other]:
                    beaten += np.float64(own / (own + strengths[other]))
            values[SCORE, player] = beaten / (variant.players - 1)


@kernel(inline=True)
def _value_first_only(variant: Variant, strengths: Floats, board: Board, values: Floats) -> None:
    total = _total(variant, strengths)
    for player in range(variant.players):
        if rank_of(board, player):
            values[SCORE, player] = CONSOLATION ** (rank_of(board, player) - 1)
        else:
            chance = np.float64(strengths[player] / total if total else 0.0)
            values[SCORE, player] = chance * CONSOLATION ** count_finished(board)
