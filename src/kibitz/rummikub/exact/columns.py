"""An integer programme's columns: packed, so that they can be kept and joined, and as arrays."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import kernel, small_work
from kibitz.rummikub.exact.simplex import Integers, Matrix

Row = Hashable
Column = bytes  # pairs of a row's number and what one unit of a variable adds to it; `+` joins two

SECONDS_A_TERM = 1e-6  # interpreted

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
    numbers = np.fromiter(map(_NUMBERS.__getitem__, limits), np.int64, rows)
    bounds = np.fromiter(chain(*limits.values()), np.int64, 2 * rows)
    room = len(packed) // 2 - size + rows
    matrix = np.zeros(size + rows + 1, np.uint32), np.zeros(room, np.uint32), np.zeros(room)
    cost, low, high = np.zeros((3, size + rows), np.int64)
    places = np.zeros(len(_NUMBERS), np.int64)
    with small_work(room * SECONDS_A_TERM):
        _unpack(packed, bytes(most), numbers, bounds, places, matrix, cost, low, high)
    return matrix, cost, low, high


@kernel
def _unpack(
    packed: NDArray[np.int32],
    most: bytes,
    numbers: Integers,
    bounds: Integers,
    places: Integers,
    matrix: Matrix,
    cost: Integers,
    low: Integers,
    high: Integers,
) -> None:
    (start, index, value), size = matrix, len(most)
    for row in range(len(numbers)):
        places[numbers[row]] = row + 1
    j = entries = 0
    for at in range(0, len(packed), 2):
        number, term = packed[at], packed[at + 1]
        if number == _END:
            high[j], start[j + 1], j = most[j], entries, j + 1
        elif places[number]:
            row = places[number] - 1
            index[entries], value[entries], entries = row, term, entries + 1
            cost[j] += 0 if row else term
            low[size + row] += min(term, 0) * most[j]  # as far as the variables can take the row
            high[size + row] += max(term, 0) * most[j]
    for row in range(len(numbers)):
        j = size + row
        index[entries + row], value[entries + row], start[j + 1] = row, -1.0, entries + row + 1
        low[j], high[j] = max(low[j], bounds[2 * row]), min(high[j], bounds[2 * row + 1])
