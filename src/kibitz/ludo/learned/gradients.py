"""Fitting the network's weights to samples, by Adam on cross-entropy.

delta       the gradient of the loss at a layer
gradients   its gradient at the weights, summed over some samples
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import Rng
from kibitz.core.learning.adam import Adam
from kibitz.core.native.jit import kernel
from kibitz.core.native.vectors import aligned_zeros
from kibitz.ludo.learned.features import (
    AMOUNTS,
    COUNT_FIGURES,
    DISTANCE,
    FIGURE_INPUTS,
    FIGURE_SCALES,
    NONE,
    PROGRESS,
    SCALE,
    Features,
)
from kibitz.ludo.learned.layers import (
    UNITS,
    Floats,
    Layer,
    dot,
    load,
    plus,
    squareplus_backward,
    store,
)
from kibitz.ludo.learned.network import (
    FEATURES_TO_FIGURE,
    FIGURE_SUM,
    FIGURES_TO_OWN,
    HEAD,
    HEAD_BIAS,
    MEAN,
    MEAN_TO_HEAD,
    OUTPUTS,
    OWN,
    OWN_TO_HEAD,
    PLAYER_TO_FIGURE,
    PLAYER_TO_OWN,
    ROWS,
    Network,
    evaluate,
    new_network,
    team_strength,
)
from kibitz.ludo.learned.values import FIGURES, SCORE, WIN
from kibitz.ludo.rules.board import ROW, Board, count_finished, in_goal, rank_of
from kibitz.ludo.rules.variant import BY_PLACES, Variant

FIGURES_WEIGHT = 0.3  # in the loss, beside the winning chance
WIN_WEIGHT = 0.3  # beside the places, where those are scored
KNOT = 8  # squares
FINE_RATE = 0.3


@kernel(inline=True)
def _add(gradients: Floats, row: int, delta: Layer, amount: float) -> None:
    store(gradients, row, plus(load(gradients, row), delta, amount))


@kernel(inline=True)
def _sparse_backward(
    delta: Layer, features: Features, subject: int, rows: int, amounts: int, gradients: Floats
) -> None:
    """`rows` is the first of this kind of subject's, and `amounts` its first feature with one."""
    for at in range(features.count):
        if features.indices[at, subject] != NONE:
            _add(gradients, rows + features.indices[at, subject], delta, 1.0)
    for at in range(AMOUNTS):
        _add(gradients, rows + amounts + at, delta, features.amounts[at, subject])


@kernel(inline=True)
def _dense_backward(
    delta: Layer, network: Network, rows: int, source: int, gradients: Floats
) -> Layer:
    """Returns the delta that passes to the source, whose layer it overwrites."""
    for unit in range(UNITS):
        _add(gradients, rows + unit, delta, network.layers[source, unit])
        network.layers[source, unit] = dot(delta, load(network.weights, rows + unit))
    return load(network.layers, source)


@kernel
def _backpropagate(
    variant: Variant, network: Network, board: Board, errors: Floats, gradients: Floats
) -> None:
    """Add to the gradients, given the errors of the outputs that the network has just made."""
    weights, layers = network.weights, network.layers
    nothing = at_heads = load(network.zeros, 0)
    for player in range(variant.players):
        if rank_of(board, player):
            continue
        own, head, delta = load(layers, OWN + player), load(layers, HEAD + player), nothing
        for output in range(2):
            _add(gradients, OUTPUTS + output, head + own, errors[output, player])
            delta = plus(delta, load(weights, OUTPUTS + output), errors[output, player])
        at_head = squareplus_backward(delta, head)
        at_heads = at_heads + at_head
        delta = delta + _dense_backward(at_head, network, OWN_TO_HEAD, OWN + player, gradients)
        store(layers, OWN + player, own)
        store(layers, HEAD + player, delta)  # the head is done with, so the own delta waits here
    _add(gradients, HEAD_BIAS, at_heads, 1.0)
    at_mean = _dense_backward(at_heads, network, MEAN_TO_HEAD, MEAN, gradients)

    playing = variant.players - count_finished(board)
    for player in range(variant.players):
        if rank_of(board, player):
            continue
        delta = plus(load(layers, HEAD + player), at_mean, 1 / playing)
        at_own = squareplus_backward(delta, load(layers, OWN + player))
        _sparse_backward(at_own, network.players, player, PLAYER_TO_OWN, PROGRESS, gradients)
        delta = _dense_backward(at_own, network, FIGURES_TO_OWN, FIGURE_SUM + player, gradients)
        shared = nothing
        for slot in range(ROW * player, ROW * player + variant.figures):
            if 0 <= board[player, slot % ROW] < variant.walk:
                at_figure = squareplus_backward(delta, load(layers, slot))
                _sparse_backward(
                    at_figure, network.figures, slot, FEATURES_TO_FIGURE, DISTANCE, gradients
                )
                shared = shared + at_figure
        _sparse_backward(shared, network.players, player, PLAYER_TO_FIGURE, PROGRESS, gradients)


@kernel(inline=True)
def _output_errors(
    variant: Variant, network: Network, board: Board, target: Floats, values: Floats
) -> None:
    """Overwrite values with the gradient of the loss at the network's two outputs."""
    for player in range(variant.players):
        if rank_of(board, player):
            continue
        error = values[WIN, player] - target[WIN, player]
        if variant.teams:
            error *= team_strength(network.strengths, player) / network.strengths[player]
        elif variant.scoring == BY_PLACES:  # the loss is that of who finishes before whom
            beaten = (values[SCORE, player] - target[SCORE, player]) * (variant.players - 1)
            error = WIN_WEIGHT * error + beaten
        values[WIN, player] = error
        values[FIGURES, player] -= target[FIGURES, player]
        values[FIGURES, player] *= FIGURES_WEIGHT / (
            variant.figures - in_goal(variant, board[player])
        )


@kernel
def add_gradients(
    variant: Variant,
    epsilons: Floats,
    boards: NDArray[np.int8],
    turns: NDArray[np.int64],
    targets: Floats,
    network: Network,
    errors: Floats,
    gradients: Floats,
) -> None:
    """Add the gradients of some samples."""
    for ply in range(len(targets)):
        for player in range(variant.players):
            network.epsilons[player] = epsilons[ply, player]
        evaluate(variant, network, boards[ply], turns[ply, 0], turns[ply, 1], errors)
        _output_errors(variant, network, boards[ply], targets[ply], errors)
        _backpropagate(variant, network, boards[ply], errors, gradients)


class Optimiser:
    """Along each scale it learns straight lines between knots, and single squares more slowly.

    Squares learned only one by one would differ by more noise than two moves differ in worth.
    """

    def __init__(self, weights: Floats) -> None:
        self.network, self.gradients = (
            new_network(weights),
            aligned_zeros((ROWS, UNITS), np.float32),
        )
        self.steps, self._lines = 0, _lines()
        self._rates = np.where(self._lines.any(axis=0), FINE_RATE, 1).astype(np.float32)[:, None]
        self._adam = Adam((ROWS + len(self._lines), UNITS))

    def step(self, rate: float) -> None:
        """Take one step against the gradients, and clear them."""
        update = self._adam.step(np.concatenate([self.gradients, self._lines @ self.gradients]))
        self.gradients[:] = 0
        self.steps += 1
        rows, knots = np.split(rate * update, [ROWS])
        self.network.weights[:] -= self._rates * rows + self._lines.T @ knots


def initial_weights(rng: Rng) -> Floats:
    """Noise, except for features that are one of many."""
    sizes = np.zeros(ROWS, np.float32)
    sizes[FEATURES_TO_FIGURE + DISTANCE : FEATURES_TO_FIGURE + FIGURE_INPUTS] = 0.6
    for rows in PLAYER_TO_FIGURE, PLAYER_TO_OWN:
        sizes[rows + PROGRESS : rows + COUNT_FIGURES] = 0.3
    sizes[FIGURES_TO_OWN:OUTPUTS], sizes[OUTPUTS:] = 0.4, 0.2
    noise = np.array([rng.random() - 0.5 for _ in range(ROWS * UNITS)], np.float32)
    return noise.reshape(ROWS, UNITS) * sizes[:, None]


def _lines() -> Floats:
    """For each knot of each scale, its share in each row of the weights."""
    firsts = [FEATURES_TO_FIGURE + scale * SCALE for scale in range(FIGURE_SCALES)]
    knots = np.arange(0, SCALE + 1, KNOT)
    shares = np.maximum(1 - abs(np.arange(SCALE) - knots[:, None]) / KNOT, 0)
    padded = [
        np.pad(shares, ((0, 0), (first, ROWS - SCALE - first)))
        for first in (*firsts, PLAYER_TO_FIGURE, PLAYER_TO_OWN)
    ]
    return np.concatenate(padded).astype(np.float32)
