"""Branch and bound with the dual simplex method, for small programmes with bounded variables.

It minimises `cost @ x` where `A @ x = 0` and `low <= x <= high`, all in whole numbers. The last
columns of `A` are minus the identity: their variables are the rows' totals.

Because every variable has two bounds, every basis is dual feasible, so a node starts from the
basis that the last one left. Rounding errors cannot make an answer wrong: a branch is cut only by
a bound recomputed from `A` itself, and a solution is checked in integers.
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import derive, fraction
from kibitz.core.native.jit import kernel

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]
Matrix = tuple[Integers, Integers, Reals]  # by column: where each starts, the rows, the values

SETTLED, CUT, GAVE_UP = range(3)

_TINY = 1e-7
_WHOLE = 1e-5
_NUDGE = 2e-5  # costs are nudged by up to this, to break the ties that make the method stall
_SLACK = 0.05  # more than the nudges can add up to in a solution


@kernel
def branch_and_bound(
    matrix: Matrix,
    cost: Integers,
    low: Integers,
    high: Integers,
    priority: Integers,
    rows: int,
    ceiling: int,
    pivots: int,
    best: Integers,
) -> tuple[int, bool]:
    """The least cost below `ceiling`, else `ceiling`; and whether so many `pivots` settled that.

    The solution goes into `best`. The search changes `low` and `high`.
    """
    size = len(cost)
    nudged, x, reduced, alpha = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    inverse, prices, column = np.zeros((rows, rows)), np.zeros(rows), np.zeros(rows)
    basis, is_basic = np.zeros(rows, np.int64), np.zeros(size, np.int64)
    movable, budget = np.zeros(size, np.int64), np.zeros(1, np.int64)
    gains = np.ones((size, 2, 2))  # by variable and direction: bound gained, and distance moved
    span = 1
    for j in range(size - rows):
        nudged[j] = cost[j] + _NUDGE * (1 + fraction(derive(1, j))) / 2
        span += high[j] - low[j]
    for row in range(rows):
        basis[row], is_basic[size - rows + row], inverse[row, row] = size - rows + row, 1, -1.0
    # Each change of bounds: the variable, its old bounds, and which side is yet to be tried.
    trail, length = np.zeros((span, 4), np.int64), 0
    parents = np.zeros((span, 2))  # at each branching: the bound, and the variable's value
    budget[0], side = pivots, 0

    while True:
        limit = ceiling - 1 + _SLACK
        status, bound = _relax(
            matrix, nudged, low, high, limit, budget,
            basis, is_basic, inverse, prices, x, reduced, alpha, column, movable,
        )  # fmt: skip
        if status == GAVE_UP:
            return ceiling, False
        if length:
            j = trail[length - 1, 0]
            part = parents[length - 1, 1] % 1
            gains[j, side, 0] += min(bound, limit + 1) - parents[length - 1, 0]
            gains[j, side, 1] += 1 - part if side else part

        chosen = (
            _branching_variable(x, basis, priority, gains, size - rows) if status == SETTLED else -1
        )
        if chosen >= 0:
            for j in range(size - rows):  # fix what would cost too much to move
                if low[j] < high[j] and not is_basic[j] and bound + abs(reduced[j]) > limit:
                    length = _note(trail, length, j, low, high, -1)
                    low[j] = high[j] = round(x[j])
            parents[length, 0], parents[length, 1] = bound, x[chosen]
            length = _note(trail, length, chosen, low, high, 0)
            low[chosen], side = int(x[chosen]) + 1, 1
            continue
        if status == SETTLED:
            if not _is_solution(matrix, x, low, high, column):
                return ceiling, False
            ceiling = 0
            for j in range(size):
                best[j] = round(x[j])
                ceiling += cost[j] * best[j]
            if bound <= ceiling - 1 + _SLACK:
                return ceiling, False

        while True:  # back to the last branching that has a side worth trying
            if not length:
                return ceiling, True
            j = trail[length - 1, 0]
            low[j], high[j] = trail[length - 1, 1], trail[length - 1, 2]
            if trail[length - 1, 3] == 0 and parents[length - 1, 0] <= ceiling - 1 + _SLACK:
                high[j], side, trail[length - 1, 3] = int(parents[length - 1, 1]), 0, -1
                break
            length -= 1


@kernel(inline=True, allocates=False)
def _note(trail: Integers, at: int, j: int, low: Integers, high: Integers, untried: int) -> int:
    trail[at, 0], trail[at, 1], trail[at, 2], trail[at, 3] = j, low[j], high[j], untried
    return at + 1


@kernel(inline=True, allocates=False)
def _branching_variable(
    x: Reals, basis: Integers, priority: Integers, gains: Reals, size: int
) -> int:
    """The fractional variable that promises to raise the bound most on both sides, or -1."""
    chosen, highest = -1, 0.0
    for j in basis:
        part = x[j] % 1
        if j < size and _WHOLE < part < 1 - _WHOLE:
            down, up = gains[j, 0, 0] / gains[j, 0, 1], gains[j, 1, 0] / gains[j, 1, 1]
            promise = priority[j] * max(down * part, _WHOLE) * max(up * (1 - part), _WHOLE)
            if promise > highest:
                chosen, highest = j, promise
    return chosen


@kernel(inline=True, allocates=False)
def _is_solution(matrix: Matrix, x: Reals, low: Integers, high: Integers, totals: Reals) -> bool:
    for row in range(len(totals)):
        totals[row] = 0
    for j in range(len(x)):
        if not low[j] <= round(x[j]) <= high[j]:
            return False
        _add_column(matrix, j, float(round(x[j])), totals)
    return _dot(totals, totals) == 0


@kernel(allocates=False)
def _relax(
    matrix: Matrix,
    cost: Reals,
    low: Integers,
    high: Integers,
    limit: float,
    budget: Integers,
    basis: Integers,
    is_basic: Integers,
    inverse: Reals,
    prices: Reals,
    x: Reals,
    reduced: Reals,
    alpha: Reals,
    column: Reals,
    movable: Integers,
) -> tuple[int, float]:
    """Solve in fractions, unless the cost must pass `limit`. Returns the status and a bound."""
    rows, count = len(basis), 0
    bound = _lagrangian(matrix, cost, low, high, prices, reduced)
    for row in range(rows):
        column[row] = 0
    for j in range(len(x)):
        if low[j] < high[j]:
            movable[count], count = j, count + 1
        if not is_basic[j]:
            if abs(reduced[j]) > _TINY or x[j] != high[j]:
                x[j] = high[j] if reduced[j] < -_TINY else low[j]
            if x[j]:
                _add_column(matrix, j, x[j], column)
    for row in range(rows):
        x[basis[row]] = -_dot(inverse[row], column)

    while bound <= limit:
        leaving, excess, steepest = -1, 0.0, 0.0
        for row in range(rows):
            j = basis[row]
            outside = x[j] - min(max(x[j], low[j]), high[j])
            if abs(outside) > _TINY:
                slope = outside * outside / _dot(inverse[row], inverse[row])
                if slope > steepest:
                    leaving, excess, steepest = row, outside, slope
        if leaving < 0:
            break
        budget[0] -= 1
        if budget[0] < 0:
            return GAVE_UP, bound

        # Harris's ratio test: among the variables that come first, or nearly, the largest pivot.
        sign, way = (1.0 if excess > 0 else -1.0), inverse[leaving]
        reach = np.inf
        for j in movable[:count]:
            alpha[j] = 0.0 if is_basic[j] else sign * _times_column(matrix, j, way)
            if (alpha[j] if x[j] == low[j] else -alpha[j]) > _WHOLE:
                reach = min(reach, (abs(reduced[j]) + _TINY / 100) / abs(alpha[j]))
        entering, largest = -1, _WHOLE
        for j in movable[:count]:
            pivot = alpha[j] if x[j] == low[j] else -alpha[j]
            if pivot > largest and abs(reduced[j]) <= reach * pivot:
                entering, largest = j, pivot
        if entering < 0:  # no solution: the bound grows without end along this way
            for row in range(rows):
                column[row] = prices[row] + 1e7 * sign * way[row]
            bound = _lagrangian(matrix, cost, low, high, column, reduced)
            return (CUT if bound > limit else GAVE_UP), bound

        step, out = abs(reduced[entering]) / largest, basis[leaving]
        bound += step * abs(excess)
        for j in movable[:count]:
            reduced[j] -= step * alpha[j]
        reduced[out], reduced[entering] = -sign * step, 0.0
        for row in range(rows):
            prices[row] += sign * step * way[row]
            column[row] = _times_column(matrix, entering, inverse[row])

        move, target = excess / column[leaving], float(round(x[out] - excess))
        scale = 1 / column[leaving]
        for k in range(rows):
            way[k] *= scale
        for row in range(rows):
            factor = column[row]
            if row != leaving and abs(factor) > 1e-12:
                x[basis[row]] -= move * factor
                _subtract(inverse[row], factor, way)
        x[entering] += move
        x[out], basis[leaving], is_basic[out], is_basic[entering] = target, entering, 0, 1

    proven = _lagrangian(matrix, cost, low, high, prices, reduced)
    if proven > limit:
        return CUT, proven
    return (GAVE_UP if bound > limit + _WHOLE else SETTLED), proven


@kernel(allocates=False)
def _lagrangian(
    matrix: Matrix, cost: Reals, low: Integers, high: Integers, prices: Reals, reduced: Reals
) -> float:
    """A lower bound on the cost that holds for any prices at all. Fills in `reduced`."""
    bound = 0.0
    for j in range(len(cost)):
        if low[j] or high[j]:
            reduced[j] = cost[j] - _times_column(matrix, j, prices)
            bound += reduced[j] * (low[j] if reduced[j] > 0 else high[j])
    return bound


@kernel(inline=True, allocates=False)
def _times_column(matrix: Matrix, j: int, vector: Reals) -> float:
    start, index, value = matrix
    total = 0.0
    for k in range(np.uint64(start[j]), np.uint64(start[j + 1])):  # unsigned: no wrap-around test
        total += value[k] * vector[np.uint64(index[k])]
    return total


@kernel(inline=True, allocates=False)
def _add_column(matrix: Matrix, j: int, times: float, totals: Reals) -> None:
    start, index, value = matrix
    for k in range(start[j], start[j + 1]):
        totals[index[k]] += times * value[k]


@kernel(inline=True, allocates=False, fastmath=True)
def _dot(a: Reals, b: Reals) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@kernel(inline=True, allocates=False)
def _subtract(a: Reals, times: float, b: Reals) -> None:
    for k in range(len(a)):
        a[k] -= times * b[k]
