"""An integer programme with named rows, any of which can be minimised.

Most Rummikub programmes take the compiled search less time than HiGHS needs to set itself up.
HiGHS, with its cutting planes, gets the few that the search does not settle soon.
"""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from kibitz.core.native.jit import interpret, steps_to_interpret
from kibitz.rummikub.exact.columns import Column, Row, as_arrays, column
from kibitz.rummikub.exact.simplex import Integers, Matrix, branch_and_bound, workspace

MOST_PIVOTS = 25_000
PIVOTS_A_SECOND = 25_000  # on the largest programmes; only to share out a time limit
SECONDS_A_PIVOT = 1.5e-6  # interpreted, for each variable
UNBOUNDED = 2**20


class Minimum(NamedTuple):
    values: list[int] | None  # of the variables; None if nothing was found below the ceiling
    total: int  # of the row, or the ceiling
    proven: bool


class Deadline:
    """A time limit that starts when first read."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = math.inf if seconds is None else seconds

    def left(self) -> float:
        return self._start + self._seconds - time.monotonic()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Compiling and interpreting do not count, so that neither can change an answer."""
        left = self.left()
        yield
        self._seconds += left - self.left() if left < math.inf else 0

    @cached_property
    def _start(self) -> float:
        return time.monotonic()


class Programme:
    """Whole numbers from 0 up, and rows that keep sums of them within limits.

    >>> change = Programme()
    >>> change.add([column({"coins": 1, "sum": coin}) for coin in (1, 5, 7)], most=[10, 2, 1])
    >>> change.limit("sum", 10, 10)
    >>> change.minimise("coins", ceiling=99)
    Minimum(values=[0, 2, 0], total=2, proven=True)
    """

    def __init__(self) -> None:
        self._limits: dict[Row, tuple[int, int]] = {}
        self._columns: list[Column] = []
        self._most, self._priority = bytearray(), b""

    def add(self, columns: Sequence[Column], most: Sequence[int], priority: int = 1) -> None:
        """Variables, each from 0 to its `most`, at most 255. Urgent ones are branched on first."""
        self._columns += columns
        self._most.extend(most)
        self._priority += bytes([priority]) * len(columns)

    def limit(self, row: Row, low: int = -UNBOUNDED, high: int = UNBOUNDED) -> None:
        """Keep a row within limits. A row that has none is ignored."""
        self._limits[row] = low, high

    def minimise(self, row: Row, ceiling: int, deadline: Deadline | None = None) -> Minimum:
        """The least total of a row below `ceiling`."""
        deadline = deadline or Deadline()
        if (seconds := deadline.left()) <= 0:
            return Minimum(None, ceiling, False)
        limits = {row: (-UNBOUNDED, UNBOUNDED), **self._limits}
        rows, priority = len(limits), self._priority
        pivots, total, proven = int(min(MOST_PIVOTS, seconds * PIVOTS_A_SECOND)), ceiling, False
        with deadline.paused():
            matrix, cost, low, high = as_arrays(self._columns, self._most, limits)
            if (low > high).any():
                return Minimum(None, ceiling, True)
            best = np.zeros(len(cost), np.int64)
            if few := steps_to_interpret(branch_and_bound, SECONDS_A_PIVOT * len(cost)):
                lists = _as_lists((matrix, cost, low, high, priority, workspace(low, high, rows)))
                total, proven = interpret(branch_and_bound, *lists, ceiling, min(few, pivots), best)
            if needs_machine_code := not proven and few < max(pivots, 1):
                _warm_up()
        if needs_machine_code:
            work = workspace(low, high, rows)
            total, proven = branch_and_bound(
                matrix, cost, low.copy(), high.copy(), priority, work, ceiling, pivots, best
            )
        if not proven and (seconds := deadline.left()) > 0:
            found, proven = _highs(matrix, cost, low, high, rows, total, seconds)
            if found is not None:
                best, total = found, int(cost @ found)
        return Minimum(best[:-rows].tolist() if total < ceiling else None, total, proven)


@cache
def _warm_up() -> None:
    matrix, cost, low, high = as_arrays([column({"cost": 1})], [1], {"cost": (0, 1)})
    branch_and_bound(matrix, cost, low, high, b"1", workspace(low, high, 1), 1, 1, cost.copy())


def _as_lists(arrays: Any) -> Any:
    """Python reads a float from a list several times as fast as from an array."""
    if isinstance(arrays, tuple):
        return tuple(map(_as_lists, arrays))
    return arrays.tolist() if isinstance(arrays, np.ndarray) else arrays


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
    start, index, value = _as_lists(matrix)
    model.a_matrix_.start_, model.a_matrix_.index_, model.a_matrix_.value_ = start, index, value
    model.integrality_ = [highspy.HighsVarType.kInteger] * len(cost)
    solver = highspy.Highs()
    for option in {"output_flag": False, "mip_rel_gap": 0.0, "time_limit": seconds}.items():
        solver.setOptionValue(*option)
    solver.passModel(model)
    solver.run()
    solution, status = solver.getSolution(), highspy.HighsModelStatus
    found = np.rint(solution.col_value).astype(np.int64) if solution.value_valid else None
    return found, solver.getModelStatus() in (status.kOptimal, status.kInfeasible)
