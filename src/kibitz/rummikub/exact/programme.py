"""An integer programme with named rows, any of which can be minimised.

Most Rummikub programmes take the compiled search less time than HiGHS needs to set itself up.
HiGHS, with its cutting planes, gets the few that the search does not settle soon.
"""

import math
import time
from collections.abc import Hashable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from kibitz.rummikub.exact.simplex import Integers, Matrix, branch_and_bound

Row = Hashable
Terms = dict[Row, int]  # what one unit of a variable adds to each row

MOST_PIVOTS = 25_000
PIVOTS_A_SECOND = 25_000  # on the largest programmes; only to share out a time limit
UNBOUNDED = 2**20


class Minimum(NamedTuple):
    values: list[int] | None  # of the variables; None if nothing was found below the ceiling
    total: int  # of the row, or the ceiling
    proven: bool


class Deadline:
    """A time limit that starts when first read, once the search has been compiled or loaded."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds

    def left(self) -> float:
        return math.inf if self._seconds is None else self._start + self._seconds - time.monotonic()

    @cached_property
    def _start(self) -> float:
        _warm_up()
        return time.monotonic()


class Programme:
    """Whole numbers from 0 up, and rows that keep sums of them within limits.

    >>> change = Programme()
    >>> for coin in (1, 5, 7):
    ...     change.add(10, {"coins": 1, "sum": coin})
    >>> change.limit("sum", 10, 10)
    >>> change.minimise("coins", ceiling=99)
    Minimum(values=[0, 2, 0], total=2, proven=True)
    """

    def __init__(self) -> None:
        self._limits: dict[Row, tuple[int, int]] = {}
        self._rows: list[Row] = []
        self._values: list[int] = []
        self._start = [0]
        self._most: list[int] = []
        self._priority: list[int] = []

    def add(self, most: int, terms: Terms, priority: int = 1) -> None:
        """A variable from 0 to `most`. Urgent ones are branched on first."""
        self._rows += terms
        self._values += terms.values()
        self._start.append(len(self._rows))
        self._most.append(most)
        self._priority.append(priority)

    def limit(self, row: Row, low: int = -UNBOUNDED, high: int = UNBOUNDED) -> None:
        """Keep a row within limits. A row that has none is ignored."""
        self._limits[row] = low, high

    def minimise(self, row: Row, ceiling: int, deadline: Deadline | None = None) -> Minimum:
        """The least total of a row below `ceiling`."""
        deadline = deadline or Deadline()
        if (seconds := deadline.left()) <= 0:
            return Minimum(None, ceiling, False)
        matrix, cost, low, high = self._arrays(row)
        if (low > high).any():
            return Minimum(None, ceiling, True)
        rows, priority = len(cost) - len(self._most), np.array(self._priority, np.int64)
        pivots, best = int(min(MOST_PIVOTS, seconds * PIVOTS_A_SECOND)), np.zeros_like(cost)
        total, proven = branch_and_bound(
            matrix, cost, low.copy(), high.copy(), priority, rows, ceiling, pivots, best
        )
        if not proven and (seconds := deadline.left()) > 0:
            found, proven = _highs(matrix, cost, low, high, rows, total, seconds)
            if found is not None:
                best, total = found, int(cost @ found)
        return Minimum(best[:-rows].tolist() if total < ceiling else None, total, proven)

    def _arrays(self, objective: Row) -> tuple[Matrix, Integers, Integers, Integers]:
        """The programme as `branch_and_bound` takes it, with a variable for each row's total."""
        limits = {objective: (-UNBOUNDED, UNBOUNDED), **self._limits}
        numbers = {row: number for number, row in enumerate(limits)}
        size, rows = len(self._most), len(limits)
        index = np.array([numbers.get(row, -1) for row in self._rows], np.int64)
        used = index >= 0
        owner = np.repeat(np.arange(size), np.diff(self._start))[used]
        index, value = index[used], np.array(self._values, np.float64)[used]
        cost = np.bincount(owner, value * (index == 0), size + rows).astype(np.int64)

        most = np.array(self._most, np.int64)
        reach, (low, high) = value * most[owner], np.array(list(limits.values())).T
        low = np.maximum(low, np.bincount(index, reach.clip(max=0), rows).astype(np.int64))
        high = np.minimum(high, np.bincount(index, reach.clip(min=0), rows).astype(np.int64))

        owner = np.append(owner, size + np.arange(rows))
        start = np.searchsorted(owner, np.arange(size + rows + 1)).astype(np.int64)
        matrix = start, np.append(index, np.arange(rows)), np.append(value, -np.ones(rows))
        return matrix, cost, np.append(np.zeros_like(most), low), np.append(most, high)


@cache
def _warm_up() -> None:
    programme = Programme()
    programme.add(1, {"cost": 1})
    programme.minimise("cost", 1)


def _highs(
    matrix: Matrix,
    cost: Integers,
    low: Integers,
    high: Integers,
    rows: int,
    ceiling: int,
    seconds: float,
) -> tuple[Integers | None, bool]:
    """HiGHS's best solution below `ceiling`, if it finds one, and whether it finished."""
    import highspy

    high = high.copy()
    high[-rows] = min(high[-rows], ceiling - 1)  # the first row is the objective
    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = len(cost), rows
    model.col_cost_, model.col_lower_, model.col_upper_ = np.array([cost, low, high], np.float64)
    model.row_lower_ = model.row_upper_ = np.zeros(rows)
    model.a_matrix_.start_, model.a_matrix_.index_, model.a_matrix_.value_ = matrix
    model.integrality_ = [highspy.HighsVarType.kInteger] * len(cost)
    solver = highspy.Highs()
    for option in {"output_flag": False, "mip_rel_gap": 0.0, "time_limit": seconds}.items():
        solver.setOptionValue(*option)
    solver.passModel(model)
    solver.run()
    solution, status = solver.getSolution(), highspy.HighsModelStatus
    found = np.rint(solution.col_value).astype(np.int64) if solution.value_valid else None
    return found, solver.getModelStatus() in (status.kOptimal, status.kInfeasible)
