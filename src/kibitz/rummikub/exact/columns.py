"""An integer programme's columns: packed, so that they can be kept and joined, and as arrays."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import count

import numpy as np

from kibitz.rummikub.exact.simplex import Integers, Matrix

Row = Hashable
Column = bytes  # pairs of a row's number and what one unit of a variable adds to it; `+` joins two


_NUMBERS: dict[Row, int] = defaultdict(count().__next__)  # the same in every programme
_END = -1  # in place of a row's number


def column(terms: Mapping[Row, int]) -> Column:
    return array("i", [n for row, term in terms.items() for n in (_NUMBERS[row], term)]).tobytes()


def as_arrays(
    columns: Sequence[Column], most: Sequence[int], limits: Mapping[Row, tuple[int, int]]
) -> tuple[Matrix, Integers, Integers, Integers]:
    """The matrix, costs and bounds that `branch_and_bound` takes, with a variable for each row.

    The first row of `limits` is the cost, and rows that it lacks are left out.
    """
    size, rows = len(columns), len(limits)
    packed = np.frombuffer(array("i", [_END, 0]).tobytes().join([*columns, b""]), np.int32)
    limited = [_NUMBERS[row] for row in limits]
    places = np.full(len(_NUMBERS) + 1, -1)  # by a row's number; the last is for `_END`
    places[limited] = np.arange(rows)
    numbers = packed[::2]
    (kept,) = np.nonzero(places[numbers] >= 0)
    row, term = places[numbers[kept]], packed[1::2][kept]
    ends = np.searchsorted(kept, np.flatnonzero(numbers == _END))
    variable = np.repeat(np.arange(size), np.diff(ends, prepend=0))

    start = np.concatenate([[0], ends, len(kept) + 1 + np.arange(rows)]).astype(np.uint32)
    index = np.concatenate([row, np.arange(rows)]).astype(np.uint32)
    cost = np.bincount(variable, term * (row == 0), size + rows).astype(np.int64)
    low, high = np.zeros((2, size + rows), np.int64)
    high[:size] = most
    # A row's total is kept within its limits, and within what the variables can make it.
    reach, bounds = term * high[variable], np.array(list(limits.values()))
    low[size:] = np.maximum(np.bincount(row, np.minimum(reach, 0), rows), bounds[:, 0])
    high[size:] = np.minimum(np.bincount(row, np.maximum(reach, 0), rows), bounds[:, 1])
    return (start, index, np.concatenate([term, np.full(rows, -1.0)])), cost, low, high
