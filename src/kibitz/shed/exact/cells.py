"""Cells: 256 positions at once, which differ only in where the four lowest cards are.

A position's **lane** in its cell has a base-4 digit for each of those cards: its place.
An array of cells has rows of 256 scores or, for outcomes alone, rows of 512 bits: whether each
lane wins, and then whether it does not lose.

Each function here says in NumPy what it computes. Kernels run it as the vector instructions that
`vectors.py` writes for it.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import aligned_empty
from kibitz.shed.exact.value import WIN
from kibitz.shed.exact.vectors import LANES, LOW_CARDS, PILE, SWAP, TAKE, vectorised

Cell: TypeAlias = NDArray[np.int16]
Cells: TypeAlias = NDArray[Any]

PLACE = np.arange(LANES) >> 2 * np.arange(LOW_CARDS)[:, None] & 3  # by card, and then lane


def new_cells(length: int, outcome_only: bool) -> Cells:
    """An array of cells, not yet filled."""
    dtype, width = (np.uint64, 2 * LANES // 64) if outcome_only else (np.int16, LANES)
    return aligned_empty((length, width), dtype)


@vectorised
def load(cells: Cells, index: int) -> Cell:
    if cells.dtype == np.int16:
        return np.array(cells[index])
    wins, holds = np.unpackbits(cells[index].view(np.uint8), bitorder="little").reshape(2, -1)
    return np.where(wins, WIN, np.where(holds, 0, -WIN)).astype(np.int16)


@vectorised
def store(cells: Cells, index: int, cell: Cell) -> None:
    if cells.dtype == np.int16:
        cells[index] = cell
    else:
        cells[index] = np.packbits([cell > 0, cell >= 0], bitorder="little").view(np.uint64)


@vectorised
def prefetch(cells: Cells, index: int) -> None:
    """A hint that a cell will soon be wanted. The index need not be in range."""


@vectorised
def spell_out(cell: Cell, scores: NDArray[np.int16]) -> None:
    """Write a cell of either kind as 256 scores."""
    scores[:] = cell


@vectorised
def best(cell: Cell, other: Cell) -> Cell:
    return np.maximum(cell, other)


@vectorised
def worst(cell: Cell, other: Cell) -> Cell:
    return np.minimum(cell, other)


@vectorised
def negated(cell: Cell) -> Cell:
    """As the other player scores it."""
    return -cell


@vectorised
def later(cell: Cell, plies: int) -> Cell:
    """With the end of the game further off."""
    return np.asarray(cell - plies * np.sign(cell), np.int16)


@vectorised
def wins_only(cell: Cell) -> Cell:
    """The lanes that win, and the lowest score in the others."""
    return np.where(cell > 0, cell, -WIN).astype(np.int16)


@vectorised
def at_least(cell: Cell, other: Cell) -> bool:
    """In every lane."""
    return bool((cell >= other).all())


@vectorised
def is_final(cell: Cell) -> bool:
    """Whether no lane can change any more. It may always say no, and does unless it sees outcomes.

    An outcome is final once it is not a draw, but a distance may still shorten.
    """
    return False


@vectorised
def swapped(cell: Cell) -> Cell:
    """In each lane, the score with the two players' low cards exchanged."""
    return cell[_lanes(np.take(SWAP, PLACE))]


@vectorised
def pile_taken(cell: Cell) -> Cell:
    """In each lane, the score with the low cards of the pile in the hand instead."""
    return cell[_lanes(np.take(TAKE, PLACE))]


@vectorised
def on_pile(cell: Cell, card: int) -> Cell:
    """In each lane, the score with one low card in the pile instead of where it is."""
    return cell[_lanes(np.where(np.arange(LOW_CARDS)[:, None] == card, PILE, PLACE))]


def _lanes(places: NDArray[np.int64]) -> NDArray[np.int64]:
    return 4 ** np.arange(LOW_CARDS) @ places
