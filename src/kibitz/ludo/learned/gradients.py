"""Fitting the network's weights to lessons, by Adam on cross-entropy.

blame   the gradient of the loss at a layer
slopes  its gradient at the weights, summed over some lessons
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import Rng
from kibitz.core.native.jit import kernel
from kibitz.core.native.vectors import aligned_zeros
from kibitz.ludo.learned.features import (
    DISTANCE,
    FIGURE_FACTS,
    FIGURE_SCALES,
    PLAYER,
    PLAYER_FACTS,
    PROGRESS,
    SCALE,
)
from kibitz.ludo.learned.layers import (
    UNITS,
    Floats,
    Layer,
    before_rectifying,
    dot,
    load,
    plus,
    scaled,
    store,
)
from kibitz.ludo.learned.network import (
    FACTS_TO_FIGURE,
    FIGURE_SUM,
    FIGURES,
    FIGURES_TO_OWN,
    MEAN,
    MEAN_TO_RANK,
    OUTPUTS,
    OWN,
    OWN_TO_RANK,
    PLAYER_TO_FIGURE,
    PLAYER_TO_OWN,
    RANK,
    RANK_BIAS,
    ROWS,
    WIN,
    Network,
    evaluate,
)
from kibitz.ludo.rules.engine import Law, in_goal

FIGURES_MATTER = 0.3  # beside the winning chance
KNOT = 8  # squares
FINE_RATE = 0.3


@kernel(inline=True, allocates=False)
def _add(slopes: Floats, row: int, blame: Layer, amount: float) -> None:
    store(slopes, row, plus(load(slopes, row), blame, amount))


@kernel(inline=True, allocates=False)
def _to_facts(blame: Layer, network: Network, rows: int, subject: int, slopes: Floats) -> None:
    facts = network.facts
    for index in range(facts.counts[subject]):
        _add(slopes, rows + facts.numbers[subject, index], blame, facts.amounts[subject, index])


@kernel(inline=True, allocates=False)
def _to_layer(blame: Layer, network: Network, rows: int, source: int, slopes: Floats) -> Layer:
    """Returns the blame that passes to the source, whose layer it overwrites."""
    for unit in range(UNITS):
        _add(slopes, rows + unit, blame, network.layers[source, unit])
        network.layers[source, unit] = dot(blame, load(network.weights, rows + unit))
    return load(network.layers, source)


@kernel(inner=True, allocates=False)
def _backpropagate(law: Law, network: Network, errors: Floats, slopes: Floats) -> None:
    """Add to the slopes, given the errors of the outputs that the network has just made."""
    weights, layers = network.weights, network.layers
    nothing = at_ranks = scaled(load(weights, RANK_BIAS), 0.0)
    for player in range(law.players):
        own, rank, blame = load(layers, OWN + player), load(layers, RANK + player), nothing
        for output in range(2):
            _add(slopes, OUTPUTS + output, plus(rank, own, 1.0), errors[output, player])
            blame = plus(blame, load(weights, OUTPUTS + output), errors[output, player])
        at_rank = before_rectifying(blame, rank)
        at_ranks = plus(at_ranks, at_rank, 1.0)
        blame = plus(blame, _to_layer(at_rank, network, OWN_TO_RANK, OWN + player, slopes), 1.0)
        store(layers, OWN + player, own)
        store(layers, RANK + player, blame)  # the rank is done with, so the own blame waits here
    _add(slopes, RANK_BIAS, at_ranks, 1.0)
    at_mean = _to_layer(at_ranks, network, MEAN_TO_RANK, MEAN, slopes)

    for player in range(law.players):
        blame = plus(load(layers, RANK + player), at_mean, 1 / law.players)
        at_own = before_rectifying(blame, load(layers, OWN + player))
        _to_facts(at_own, network, PLAYER_TO_OWN, PLAYER + player, slopes)
        blame = _to_layer(at_own, network, FIGURES_TO_OWN, FIGURE_SUM + player, slopes)
        shared = nothing
        for slot in range(4 * player, 4 * player + law.figures):
            if network.facts.counts[slot]:
                at_figure = before_rectifying(blame, load(layers, slot))
                _to_facts(at_figure, network, FACTS_TO_FIGURE, slot, slopes)
                shared = plus(shared, at_figure, 1.0)
        _to_facts(shared, network, PLAYER_TO_FIGURE, PLAYER + player, slopes)


@kernel(allocates=False)
def add_slopes(
    law: Law,
    whims: Floats,
    boards: NDArray[np.int8],
    turns: NDArray[np.int64],
    targets: Floats,
    plies: tuple[int, int],
    network: Network,
    errors: Floats,
    slopes: Floats,
) -> None:
    """Take a game's positions as lessons; `plies` is the first, and the step to the next."""
    for player in range(4):
        network.whims[player] = whims[player]
    for ply in range(plies[0], len(targets), plies[1]):
        evaluate(law, network, boards[ply], turns[ply, 0], turns[ply, 1], errors)
        for player in range(law.players):
            still_out = law.figures - in_goal(law, boards[ply, player])
            errors[WIN, player] -= targets[ply, WIN, player]
            errors[FIGURES, player] -= targets[ply, FIGURES, player]
            errors[FIGURES, player] *= FIGURES_MATTER / still_out
        _backpropagate(law, network, errors, slopes)


class Learner:
    """Along each scale it learns straight lines between knots, and single squares more slowly.

    Squares learned only one by one would differ by more noise than two moves differ in worth.
    """

    def __init__(self, rng: Rng) -> None:
        self.network, self.slopes = Network.new(), aligned_zeros((ROWS, UNITS), np.float32)
        noise = np.array([[rng.random() - 0.5 for _ in range(UNITS)] for _ in range(ROWS)])
        self.network.weights[:] = noise * _first_sizes()[:, None]
        self._lines = _lines()
        self._rates = np.where(self._lines.any(axis=0), FINE_RATE, 1).astype(np.float32)[:, None]
        self._mean, self._square = np.zeros((2, ROWS + len(self._lines), UNITS), np.float32)
        self._steps = 0

    def learn(self, rate: float) -> None:
        """Take one step against the slopes, and clear them."""
        slopes = np.concatenate([self.slopes, self._lines @ self.slopes])
        self.slopes[:] = 0
        self._steps += 1
        # The tiny floor keeps the averages from decaying into subnormal numbers, which are slow.
        self._mean += 0.1 * (slopes - self._mean) + 1e-20
        self._square += 0.005 * (slopes * slopes - self._square) + 1e-20
        rate *= (1 - 0.995**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        rows, knots = np.split(rate * self._mean / (np.sqrt(self._square) + 1e-4), [ROWS])
        self.network.weights[:] -= self._rates * rows + self._lines.T @ knots


def _first_sizes() -> Floats:
    """How much noise each row starts with: none, for facts that are one of many."""
    sizes = np.zeros(ROWS, np.float32)
    sizes[FACTS_TO_FIGURE + DISTANCE : FACTS_TO_FIGURE + FIGURE_FACTS] = 0.6
    for rows in PLAYER_TO_FIGURE, PLAYER_TO_OWN:
        sizes[rows + PROGRESS : rows + PLAYER_FACTS] = 0.3
    sizes[FIGURES_TO_OWN:OUTPUTS], sizes[OUTPUTS:] = 0.4, 0.2
    return sizes


def _lines() -> Floats:
    """For each knot of each scale, its share in each row of the weights."""
    firsts = [FACTS_TO_FIGURE + scale * SCALE for scale in range(FIGURE_SCALES)]
    knots = np.arange(0, SCALE + 1, KNOT)
    shares = np.maximum(1 - abs(np.arange(SCALE) - knots[:, None]) / KNOT, 0)
    padded = [
        np.pad(shares, ((0, 0), (first, ROWS - SCALE - first)))
        for first in (*firsts, PLAYER_TO_FIGURE, PLAYER_TO_OWN)
    ]
    return np.concatenate(padded).astype(np.float32)
