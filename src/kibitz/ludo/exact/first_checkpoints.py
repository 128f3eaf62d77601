"""Going on from a checkpoint of the first layout, which kept two bounds for every position.

Its part `bounds` has the lower ones first, as fractions of 2**30 - 1, in a layer for each streak
and one with the opponent to roll. Rows go by stage, progress and idling, and finished ones are
last. A layer has a slab for each group of the opponent's rows, which holds a line for every row.
"""

from math import isqrt

import numpy as np

from kibitz.core.files.block_file import Part
from kibitz.ludo.exact.lanes import ONE
from kibitz.ludo.exact.plan import Plan
from kibitz.ludo.exact.rows import Rows
from kibitz.ludo.exact.sweep import Carried
from kibitz.ludo.exact.window import stage_rows
from kibitz.ludo.rules.variant import Variant


def carry_first_bounds(
    bounds: Part, variant: Variant, rows: Rows, plan: Plan, stages: tuple[int, int], to: Carried
) -> None:
    layer_size = len(bounds) // 2 // (plan.streaks + 1)
    count = isqrt(layer_size - 32)  # each layer ends in so many spare entries
    idles = np.repeat(plan.idles, np.diff(plan.groups))
    keys = np.stack([(rows >= variant.walk).sum(axis=1), rows.sum(axis=1, dtype=np.int64), idles])
    order = np.lexsort([*rows.T[::-1], *keys[::-1]])
    number = np.argsort(order)
    starts = np.flatnonzero(np.diff(keys[:, order], prepend=-1).any(axis=0))
    group = np.searchsorted(starts, number[stage_rows(plan, stages[1])], "right") - 1
    widths = np.diff(starts, append=len(rows))[group]
    origins = starts[group] * (count - 1) + number[stage_rows(plan, stages[1])]
    for layer in range(plan.streaks + 1):
        low = bounds.read(layer * layer_size, (layer + 1) * layer_size)
        for row in np.flatnonzero(to.slot >= 0):
            line = low[origins + number[row] * widths].astype(np.int64)
            to.values[to.slot[row], layer] = line * ONE >> 30
