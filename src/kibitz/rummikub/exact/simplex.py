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

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
Indices = NDArray[np.uint32]  # unsigned, so that using one needs no test for counting from the end
Matrix = tuple[Indices, Indices, Reals]  # by column: where each starts, the rows, the values
Workspace = tuple[tuple[Reals, ...], tuple[Integers, ...], Indices, Indices]

SETTLED, CUT, GAVE_UP = range(3)

_TINY = 1e-7
_WHOLE = 1e-5
_NUDGE = 2e-5  # costs are nudged by up to this, to break the ties that make the method stall
_SLACK = 0.05  # more than the nudges can add up to in a solution


def workspace(low: Integers, high: Integers, rows: int) -> Workspace:
    """Scratch memory for one search."""
    size, span = len(low), 1 + int((high - low)[:-rows].sum())
    reals = (4, size), (3, rows), (rows, rows), (size, 4), (span, 2)
    integers = (2, size), (1, 1), (span, 4)
    return (
        tuple(map(np.zeros, reals)),
        tuple([np.zeros(shape, np.int64) for shape in integers]),
        np.zeros(rows, np.uint32),
        np.zeros((3, size), np.uint32),
    )


@kernel
def branch_and_bound(
    matrix: Matrix,
    cost: Integers,
    low: Integers,
    high: Integers,
    priority: bytes,
    work: Workspace,
    ceiling: int,
    pivots: int,
    best: Integers,
) -> tuple[int, bool]:
    """The least cost below `ceiling`, else `ceiling`; and whether so many `pivots` settled that.

    The solution goes into `best`. The search changes `low` and `high`.
    """
    # `gains` has for each variable the bound gained and the distance moved, down and then up.
    # `parents` has for each branching the bound, and the variable's value.
    # `trail` has for each change of bounds the variable, its old bounds, and the side yet to try.
    # `rows_of` has the rows of its column as a bit set, in which some rows share a bit.
    (by_variable, by_row, inverse, gains, parents), (marks, budgets, trail), basis, lists = work
    nudged, x, reduced, alpha = by_variable[0], by_variable[1], by_variable[2], by_variable[3]
    prices, column, norms = by_row[0], by_row[1], by_row[2]
    is_basic, rows_of, budget = marks[0], marks[1], budgets[0]
    size, rows = len(cost), len(basis)
    for j in range(size - rows):
        nudged[j] = cost[j] + _NUDGE * (1 + fraction(derive(1, j))) / 2
        gains[j][0] = gains[j][1] = gains[j][2] = gains[j][3] = 1.0
    for j in range(size):
        for k in range(matrix[0][j], matrix[0][j + 1]):
            rows_of[j] |= 1 << matrix[1][k] % 63
    for row in range(rows):
        basis[row], is_basic[size - rows + row], inverse[row][row] = size - rows + row, 1, -1.0
    budget[0], side, length = pivots, 0, 0

    while True:
        limit = ceiling - 1 + _SLACK
        status, bound = _relax(
            matrix, nudged, low, high, limit, budget,
            basis, lists, marks, inverse, norms, prices, x, reduced, alpha, column,
        )  # fmt: skip
        if status == GAVE_UP:
            return ceiling, False
        if length:
            j = trail[length - 1][0]
            part = parents[length - 1][1] % 1
            gains[j][2 * side] += min(bound, limit + 1) - parents[length - 1][0]
            gains[j][2 * side + 1] += 1 - part if side else part

        chosen = (
            _branching_variable(x, basis, priority, gains, size - rows) if status == SETTLED else -1
        )
        if chosen >= 0:
            for j in range(size - rows):  # fix what would cost too much to move
                if low[j] < high[j] and not is_basic[j] and bound + abs(reduced[j]) > limit:
                    length = _note(trail, length, j, low, high, -1)
                    low[j] = high[j] = round(x[j])
            parents[length][0], parents[length][1] = bound, x[chosen]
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
            j = trail[length - 1][0]
            low[j], high[j] = trail[length - 1][1], trail[length - 1][2]
            if trail[length - 1][3] == 0 and parents[length - 1][0] <= ceiling - 1 + _SLACK:
                high[j], side, trail[length - 1][3] = int(parents[length - 1][1]), 0, -1
                break
            length -= 1


@kernel(inline=True)
def _note(trail: Integers, at: int, j: int, low: Integers, high: Integers, untried: int) -> int:
    trail[at][0], trail[at][1], trail[at][2], trail[at][3] = j, low[j], high[j], untried
    return at + 1


@kernel(inline=True)
def _branching_variable(x: Reals, basis: Indices, priority: bytes, gains: Reals, size: int) -> int:
    """The fractional variable that promises to raise the bound most on both sides, or -1."""
    chosen, highest = -1, 0.0
    for j in basis:
        part = x[j] % 1
        if j < size and _WHOLE < part < 1 - _WHOLE:
            down, up = gains[j][0] / gains[j][1], gains[j][2] / gains[j][3]
            promise = priority[j] * max(down * part, _WHOLE) * max(up * (1 - part), _WHOLE)
            if promise > highest:
                chosen, highest = j, promise
    return chosen


@kernel(inline=True)
def _is_solution(matrix: Matrix, x: Reals, low: Integers, high: Integers, totals: Reals) -> bool:
    for row in range(len(totals)):
        totals[row] = 0.0
    for j in range(len(x)):
        if not low[j] <= round(x[j]) <= high[j]:
            return False
        _add_column(matrix, j, float(round(x[j])), totals)
    return _dot(totals, totals) == 0


@kernel
def _relax(
    matrix: Matrix,
    cost: Reals,
    low: Integers,
    high: Integers,
    limit: float,
    budget: Integers,
    basis: Indices,
    lists: Indices,
    marks: Integers,
    inverse: Reals,
    norms: Reals,
    prices: Reals,
    x: Reals,
    reduced: Reals,
    alpha: Reals,
    column: Reals,
) -> tuple[int, float]:
    """Solve in fractions, unless the cost must pass `limit`. Returns the status and a bound."""
    (start, index, value), rows, count = matrix, len(basis), 0
    is_basic, rows_of = marks[0], marks[1]
    movable, moved, candidates = lists[0], lists[1], lists[2]
    bound = _lagrangian(matrix, cost, low, high, prices, reduced)
    for row in range(rows):
        column[row] = 0.0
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
            outside = x[j] - (low[j] if x[j] < low[j] else high[j] if x[j] > high[j] else x[j])
            if abs(outside) > _TINY:
                if not norms[row]:  # it is kept until the row changes
                    norms[row] = _dot(inverse[row], inverse[row])
                slope = outside * outside / norms[row]
                if slope > steepest:
                    leaving, excess, steepest = row, outside, slope
        if leaving < 0:
            break
        budget[0] -= 1
        if budget[0] < 0:
            return GAVE_UP, bound

        # Harris's ratio test: among the variables that come first, or nearly, the largest pivot.
        sign, way = (1.0 if excess > 0 else -1.0), inverse[leaving]
        touched = _alphas(matrix, sign, way, movable[:count], is_basic, rows_of, alpha, moved)
        reach, eligible = np.inf, 0
        for j in moved[:touched]:
            candidates[eligible] = j
            eligible += (alpha[j] if x[j] == low[j] else -alpha[j]) > _WHOLE
        for j in candidates[:eligible]:
            reach = min(reach, (abs(reduced[j]) + _TINY / 100) / abs(alpha[j]))
        entering, largest = -1, _WHOLE
        for j in candidates[:eligible]:
            if abs(reduced[j]) <= reach * abs(alpha[j]) and abs(alpha[j]) > largest:
                entering, largest = j, abs(alpha[j])
        if entering < 0:  # no solution: the bound grows without end along this way
            for row in range(rows):
                column[row] = prices[row] + 1e7 * sign * way[row]
            bound = _lagrangian(matrix, cost, low, high, column, reduced)
            return (CUT if bound > limit else GAVE_UP), bound

        step, out = abs(reduced[entering]) / largest, basis[leaving]
        bound += step * abs(excess)
        for j in moved[:touched]:
            reduced[j] -= step * alpha[j]
        reduced[out], reduced[entering] = -sign * step, 0.0
        for row in range(rows):
            prices[row] += sign * step * way[row]
            column[row] = 0.0
        for k in range(start[entering], start[entering + 1]):
            at, times = index[k], value[k]
            for row in range(rows):
                column[row] += times * inverse[row][at]

        move, target = excess / column[leaving], float(round(x[out] - excess))
        scale = 1 / column[leaving]
        for k in range(rows):
            way[k] *= scale
        for row in range(rows):
            factor = column[row]
            if row != leaving and abs(factor) > 1e-12:
                x[basis[row]] -= move * factor
                _subtract(inverse[row], factor, way)
                norms[row] = 0.0
        norms[leaving] = 0.0
        x[entering] += move
        x[out], basis[leaving], is_basic[out], is_basic[entering] = target, entering, 0, 1

    proven = _lagrangian(matrix, cost, low, high, prices, reduced)
    if proven > limit:
        return CUT, proven
    return (GAVE_UP if bound > limit + _WHOLE else SETTLED), proven


@kernel(inline=True)
def _alphas(
    matrix: Matrix,
    sign: float,
    way: Reals,
    movable: Integers,
    is_basic: Integers,
    rows_of: Integers,
    alpha: Reals,
    moved: Integers,
) -> int:
    """The pivot row. Lists in `moved` the variables where it may not be 0, and counts them."""
    nonzero = count = 0
    for row in range(len(way)):
        nonzero |= int(way[row] != 0) << row % 63
    for j in movable:
        moved[count] = j
        count += (rows_of[j] & nonzero != 0) > is_basic[j]
    for j in moved[:count]:
        alpha[j] = sign * _times_column(matrix, j, way)
    return count


@kernel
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


@kernel(inline=True)
def _times_column(matrix: Matrix, j: int, vector: Reals) -> float:
    start, index, value = matrix
    total = 0.0
    for k in range(start[j], start[j + 1]):
        total += value[k] * vector[index[k]]
    return total


@kernel(inline=True)
def _add_column(matrix: Matrix, j: int, times: float, totals: Reals) -> None:
    start, index, value = matrix
    for k in range(start[j], start[j + 1]):
        totals[index[k]] += times * value[k]


@kernel(inline=True)
def _dot(a: Reals, b: Reals) -> float:
    """Four running sums, since with one each addition would wait for the last."""
    first = second = third = fourth = 0.0
    for quarter in range(len(a) >> 2):
        k = 4 * quarter
        first, second = first + a[k] * b[k], second + a[k + 1] * b[k + 1]
        third, fourth = third + a[k + 2] * b[k + 2], fourth + a[k + 3] * b[k + 3]
    for k in range(len(a) & -4, len(a)):
        first += a[k] * b[k]
    return first + second + third + fourth


@kernel(inline=True)
def _subtract(a: Reals, times: float, b: Reals) -> None:
    for k in range(len(a)):
        a[k] -= times * b[k]
