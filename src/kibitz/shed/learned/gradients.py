"""Backpropagation: the gradient of the loss in each of the network's look-up tables."""

import numpy as np

from kibitz.core.native.jit import kernel
from kibitz.shed.learned.evaluation import (
    COUNTS,
    KINDS,
    ODDS,
    Activations,
    Features,
    Floats,
    Lookups,
    forward,
)

DISTANCE_WEIGHT = 0.1  # how much the distance counts beside the result


@kernel(fastmath=True)
def backpropagate(
    positions: Features,
    points: Floats,
    scores: Floats,
    lookups: Lookups,
    activations: Activations,
    gradients: Lookups,
    scratch: Activations,
) -> None:
    """The loss is the points' cross-entropy, plus `DISTANCE_WEIGHT` / 2 times the squared error."""
    hidden, pooled, zero = activations.hidden, activations.pooled, np.float32(0)
    d_hidden, d_pooled, d_unit = scratch.hidden, scratch.pooled, scratch.units[0]
    for at in range(len(positions)):
        features = positions[at]
        output = forward(features, lookups, activations)
        chance = 1 / (1 + np.exp(-ODDS * output))
        error = np.float32(ODDS * (chance - points[at]) + DISTANCE_WEIGHT * (output - scores[at]))
        for u in range(len(hidden)):
            gradients.output[u] += error * max(hidden[u], zero)
            d_hidden[u] = error * lookups.output[u] if hidden[u] > zero else zero
        for kind in range(KINDS):
            _add(gradients.totals[kind, activations.kind_counts[kind]], d_hidden, np.float32(1))
        for pool in range(2):
            for unit in range(len(d_unit)):
                _add(gradients.head[pool, unit], d_hidden, pooled[pool, unit])
                d_pooled[pool, unit] = _dot(lookups.head[pool, unit], d_hidden)
        for card in range(len(features)):
            row, units = features[card], activations.units[card]
            for u in range(len(units)):
                gradient = d_pooled[0, u] + d_pooled[1, u] * np.float32(units[u] == pooled[1, u])
                d_unit[u] = gradient if units[u] > zero else zero
            for which in range(COUNTS):
                _add(gradients.cards[row[COUNTS], which, row[which]], d_unit, np.float32(1))


@kernel(inline=True, fastmath=True)
def _add(total: Floats, row: Floats, times: np.float32) -> None:
    for u in range(len(row)):
        total[u] += times * row[u]


@kernel(inline=True, fastmath=True)
def _dot(a: Floats, b: Floats) -> np.float32:
    total = np.float32(0)
    for u in range(len(a)):
        total += a[u] * b[u]
    return total
