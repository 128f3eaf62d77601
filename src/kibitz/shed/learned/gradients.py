"""The compiled heart of training: the slope of the loss in each of the network's tables."""

import numpy as np

from kibitz.core.native.jit import kernel
from kibitz.shed.learned.evaluation import (
    COUNTS,
    KINDS,
    ODDS,
    Activity,
    Described,
    Floats,
    Layers,
    forward,
)

HASTE = 0.1  # how much the distance counts beside the result


@kernel(fastmath=True)
def add_slopes(
    positions: Described,
    points: Floats,
    scores: Floats,
    layers: Layers,
    activity: Activity,
    slopes: Layers,
) -> None:
    """The loss is the cross-entropy of the points, plus `HASTE` / 2 times the squared error."""
    hidden, pooled, zero = activity.hidden, activity.pooled, np.float32(0)
    by_hidden, by_pooled = np.empty_like(hidden), np.empty_like(pooled)
    by_unit = np.empty_like(pooled[0])
    for at in range(len(positions)):
        described = positions[at]
        output = forward(described, layers, activity)
        chance = 1 / (1 + np.exp(-ODDS * output))
        error = np.float32(ODDS * (chance - points[at]) + HASTE * (output - scores[at]))
        for u in range(len(hidden)):
            slopes.output[u] += error * max(hidden[u], zero)
            by_hidden[u] = error * layers.output[u] if hidden[u] > zero else zero
        for kind in range(KINDS):
            _add(slopes.totals[kind, activity.tally[kind]], by_hidden, np.float32(1))
        for pool in range(2):
            for unit in range(len(by_unit)):
                _add(slopes.head[pool, unit], by_hidden, pooled[pool, unit])
                by_pooled[pool, unit] = _dot(layers.head[pool, unit], by_hidden)
        for card in range(len(described)):
            row, units = described[card], activity.units[card]
            for u in range(len(units)):
                slope = by_pooled[0, u] + by_pooled[1, u] * np.float32(units[u] == pooled[1, u])
                by_unit[u] = slope if units[u] > zero else zero
            for which in range(COUNTS):
                _add(slopes.cards[row[COUNTS], which, row[which]], by_unit, np.float32(1))


@kernel(inline=True, fastmath=True, allocates=False)
def _add(total: Floats, row: Floats, times: np.float32) -> None:
    for u in range(len(row)):
        total[u] += times * row[u]


@kernel(inline=True, fastmath=True, allocates=False)
def _dot(a: Floats, b: Floats) -> np.float32:
    total = np.float32(0)
    for u in range(len(a)):
        total += a[u] * b[u]
    return total
