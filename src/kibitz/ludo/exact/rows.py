"""One player's possible figures. Both seats see the same board, so a position is two rows.

row      one player's figures, sorted. Those that have finished are left out
stage    how many of a row's figures have left the track for good; it never falls
code     a row as one number, with a digit for each figure
"""

from collections.abc import Iterator
from itertools import chain, combinations, combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import portable
from kibitz.ludo.rules.board import YARD
from kibitz.ludo.rules.variant import Variant

Row = tuple[int, ...]
Rows = NDArray[np.int8]
Integers = NDArray[np.int64]

BITS = 6  # of a code's digit


def streaks(variant: Variant) -> int:
    """How many streaks have chances of their own. Those of tries follow from the first's."""
    return 3 if variant.three_sixes else 1


def can_loop(variant: Variant) -> bool:
    """Whether the rules can make any row pass or move backwards, so that all must be carried."""
    blocks = variant.stacking and variant.figures > 1 and not variant.no_blocks
    return bool(blocks or variant.safe_start or variant.three_sixes or variant.bounce)


def all_rows(variant: Variant) -> Rows:
    def with_so_many_out(out: int) -> Iterator[Row]:
        choose = combinations_with_replacement if variant.stacking else combinations
        for places in choose(range(variant.last + 1), out):
            yield (YARD,) * (variant.figures - out) + places

    rows = np.array([*chain(*map(with_so_many_out, range(variant.figures + 1)))], np.int8)
    return rows[rows[:, 0] < variant.goal]


def stages_of(variant: Variant, rows: Rows) -> Integers:
    """Two dice can capture in the move that leaves the track, so such a game is all one stage."""
    return np.asarray((rows >= variant.walk).sum(axis=1) * (variant.dice == 1))


def stage_sizes(variant: Variant) -> list[int]:
    """How many rows each stage has, without listing them."""

    def ways(places: int, figures: int) -> int:
        return comb(places + figures - 1 if variant.stacking else places, figures)

    figures, lane = variant.figures, variant.last + 1 - variant.walk
    sizes = [
        ways(lane, off) * sum(ways(variant.walk, on) for on in range(figures - off + 1))
        for off in range(figures + 1)
    ]
    sizes[-1] -= ways(variant.last + 1 - variant.goal, figures)
    return [size for size in sizes if size] if variant.dice == 1 else [sum(sizes)]


@portable
def code_of(figures: int, row: Any) -> Any:
    """Given an array for each figure, it gives an array of codes."""
    code = 0
    for figure in range(figures):
        code = (code << BITS) + row[figure] + 1
    return code


def rows_of(figures: int, codes: NDArray[Any]) -> Rows:
    """The opposite of `code_of`, with the figures as a last axis."""
    shifts = BITS * np.arange(figures - 1, -1, -1, dtype=codes.dtype)
    return np.asarray((codes[..., None] >> shifts & (1 << BITS) - 1) - 1, np.int8)


class Numbering:
    """Finds rows by their codes."""

    def __init__(self, rows: Rows) -> None:
        codes = code_of(rows.shape[1], rows.T.astype(np.int64))
        self._order = np.append(np.argsort(codes), len(rows))
        self._codes = np.sort(codes)

    def __call__(self, codes: Any) -> Any:
        """A finished row's code is above all others, so it gets the number after the last."""
        return self._order[np.searchsorted(self._codes, codes)]
