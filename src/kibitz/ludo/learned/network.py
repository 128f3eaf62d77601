"""The value function: a small network with the shape of the game.

Each layer is a sum of rows of weights, through `squareplus`:

figure   from the features of one figure on the track, and those of its player
own      from a player's features, and the sum of their figures' layers
head     from a player's own layer, and the mean of everyone's who still plays

The last two, added, give two outputs. One is the share of the figures still out that will reach
the goal. The other is the logarithm of a strength, from which all chances follow: a player
finishes before another in proportion to their strengths (Plackett and Luce's model). A team must
wait for both its players, so the reciprocals of their strengths add up.
"""

from itertools import accumulate
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.features import (
    AMOUNTS,
    DISTANCE,
    FIGURE_INPUTS,
    PLAYER_INPUTS,
    PROGRESS,
    Features,
    describe_figures,
    describe_players,
)
from kibitz.ludo.learned.layers import (
    UNITS,
    Floats,
    Layer,
    dense,
    dot,
    load,
    plus,
    plus_row,
    squareplus,
    store,
)
from kibitz.ludo.learned.values import FIGURES, SCORE, VALUES, WIN
from kibitz.ludo.rules.board import (
    BOARD,
    ROW,
    SEATS,
    SLOTS,
    Board,
    count_finished,
    has_finished,
    has_won,
    in_goal,
    rank_of,
    score,
    seated_slots,
)
from kibitz.ludo.rules.engine import OVER
from kibitz.ludo.rules.variant import BY_FIGURES, BY_PLACES, Variant
from kibitz.ludo.rules.vectors import slots_on_track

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

SUREST = 30.0  # a logit; training pushes those of certain results on until they would overflow
CONSOLATION = 0.01  # what the next place is worth, to one who plays only to be first
MEMO_BITS = 8


class Memo(Struct):
    """Recent values. A search meets a sixth to a quarter of its positions more than once."""

    is_on: Annotated[bool, np.bool_]  # only for a network whose weights and rules stay as they are
    boards: Annotated[Board, np.int8, 2**MEMO_BITS, *BOARD]
    turns: Annotated[NDArray[np.int8], np.int8, 2**MEMO_BITS]  # who rolls; 0 in an empty slot
    values: Annotated[Floats, np.float32, 2**MEMO_BITS, *VALUES]


class Network(Struct):
    """Weights, with room to work in, so that kernels need not allocate. One thread uses one."""

    zeros: Annotated[Floats, np.float32, 1, UNITS]  # the row before the weights, for `plus_row`
    weights: Annotated[Floats, np.float32, ROWS, UNITS]
    epsilons: Annotated[Floats, np.float32, SEATS]
    first_only: Annotated[bool, np.bool_]  # SCORE is then the chance to finish first
    players: Features
    figures: Features
    layers: Annotated[Floats, np.float32, LAYERS, UNITS]
    outputs: Annotated[Floats, np.float32, 2, SEATS]
    strengths: Annotated[Floats, np.float32, SEATS]  # 0 for one who has finished
    memo: Memo


def new_network(weights: Floats) -> Network:
    """A network that takes every player to be careful."""
    network = Network.new()
    network.weights[:] = weights
    return network


@kernel(inline=True)
def _plus_figure(total: Layer, network: Network, slot: int) -> Layer:
    """A figure's rows come first in the weights, so that the index NONE finds the `zeros`."""
    weights, features, column = network.weights, network.figures, np.uint64(slot)
    for at in range(features.count):
        total = plus_row(total, weights, features.indices[at, column])
    for at in range(AMOUNTS):
        total = plus(total, load(weights, DISTANCE + at), features.amounts[at, column])
    return total


@kernel(inline=True)
def _of_player(network: Network, player: int) -> tuple[Layer, Layer]:
    """What a player's features add to their figures' layers, and to their own."""
    weights, features = network.weights, network.players
    shared = own = load(network.zeros, 0)
    for at in range(features.count):
        index = features.indices[at, player]
        shared = plus_row(shared, weights, PLAYER_TO_FIGURE + index)
        own = plus_row(own, weights, PLAYER_TO_OWN + index)
    for at in range(AMOUNTS):
        amount = features.amounts[at, player]
        shared = plus(shared, load(weights, PLAYER_TO_FIGURE + PROGRESS + at), amount)
        own = plus(own, load(weights, PLAYER_TO_OWN + PROGRESS + at), amount)
    return shared, own


@kernel(inline=True)
def _activate(layers: Floats, index: int) -> Layer:
    layer = squareplus(load(layers, index))
    store(layers, index, layer)
    return layer


@kernel(inline=True)
def _dense(total: Layer, network: Network, rows: int, source: int) -> Layer:
    return dense(total, network.weights, rows, network.layers, source)


@kernel
def evaluate(
    variant: Variant, network: Network, board: Board, mover: int, streak: int, values: Floats
) -> None:
    """The values just before `mover` rolls. What the game has already settled is exact."""
    finished = count_finished(board)
    if finished or mover == OVER:
        _settle(variant, network, board, values)
    if mover != OVER:
        describe_players(variant, board, mover, streak, finished, network.epsilons, network.players)
        describe_figures(variant, board, mover, network.epsilons, network.figures)
        _forward(variant, network, board, variant.players - finished, values)
        _compare(variant, network.strengths, finished, values)
    if network.first_only:
        _value_first_only(variant, network.strengths, board, values)


@kernel(inline=True)
def _settle(variant: Variant, network: Network, board: Board, values: Floats) -> None:
    """Write the values as if the game ended here."""
    for player in range(variant.players):
        values[WIN, player] = has_won(variant, board, player)
        values[FIGURES, player] = in_goal(variant, board[player])
        values[SCORE, player] = score(variant, board, player)
        network.strengths[player] = 0


@kernel(inline=True)
def _exp(power: float) -> float:
    """The 64th power of a short series: quicker than the C library's, and the same everywhere."""
    x = min(max(np.float64(power), -SUREST), SUREST) * (1 / 64)
    square = x * x
    result = 1 + x + square * (1 / 2 + x * (1 / 6) + square * (1 / 24 + x * (1 / 120)))
    for _ in range(6):
        result *= result
    return result


@kernel(inline=True)
def _forward(
    variant: Variant, network: Network, board: Board, playing: int, values: Floats
) -> None:
    """Write the strength and the expected figures of each who still plays."""
    weights, layers, total = network.weights, network.layers, load(network.zeros, 0)
    for player in range(variant.players):
        shared, own = _of_player(network, player)
        store(layers, HEAD + player, shared)
        store(layers, OWN + player, own)
        store(layers, FIGURE_SUM + player, total)
    slots = slots_on_track(board, variant.walk) & seated_slots(variant)
    while slots:
        slot, slots = lowest(slots), slots & slots - 1
        store(layers, slot, _plus_figure(load(layers, HEAD + slot // ROW), network, slot))
        figure = _activate(layers, slot)
        store(layers, FIGURE_SUM + slot // ROW, load(layers, FIGURE_SUM + slot // ROW) + figure)

    for player in range(variant.players):
        own = _dense(load(layers, OWN + player), network, FIGURES_TO_OWN, FIGURE_SUM + player)
        store(layers, OWN + player, own)
        if not has_finished(variant, board[player]):
            total = total + _activate(layers, OWN + player)
    store(layers, MEAN, total * (1 / playing))

    shared = _dense(load(weights, HEAD_BIAS), network, MEAN_TO_HEAD, MEAN)
    for player in range(variant.players):
        head = _dense(load(network.zeros, 0), network, OWN_TO_HEAD, OWN + player)
        store(layers, HEAD + player, squareplus(head + shared))
        top = load(layers, HEAD + player) + load(layers, OWN + player)
        for output in range(2):
            network.outputs[output, player] = dot(top, load(weights, OUTPUTS + output))

    for player in range(variant.players):
        if not has_finished(variant, board[player]):
            network.strengths[player] = _exp(network.outputs[0, player])
            arrived = in_goal(variant, board[player])
            out = (variant.figures - arrived) / (1 + _exp(-network.outputs[1, player]))
            values[FIGURES, player] = arrived + out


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
