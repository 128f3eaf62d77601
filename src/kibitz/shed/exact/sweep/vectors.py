"""Vectors: 256 positions at once, which differ only in where the four lowest cards are.

A position's **lane** in its vector has a base-4 digit for each of those cards: its place.
An array of vectors has rows of 256 scores or, for outcomes alone, rows of 512 bits: whether each
lane wins, and then whether it does not lose.

Each function here says in NumPy what it computes. Kernels run it as the SIMD instructions that
`simd.py` writes for it.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import aligned_empty
from kibitz.shed.exact.sweep.simd import LANES, LOW_CARDS, PILE, SWAP, TAKE, vectorised
from kibitz.shed.exact.value import WIN

Vector: TypeAlias = NDArray[np.int16]
Vectors: TypeAlias = NDArray[Any]

PLACE = np.arange(LANES) >> 2 * np.arange(LOW_CARDS)[:, None] & 3  # by card, and then lane
_DIGITS = 4 ** np.arange(LOW_CARDS)
_SWAPPED, _TAKEN = _DIGITS @ np.take(SWAP, PLACE), _DIGITS @ np.take(TAKE, PLACE)
_ON_PILE = np.arange(LANES) + (PILE - PLACE) * _DIGITS[:, None]


def new_vectors(length: int, outcome_only: bool) -> Vectors:
    """An array of vectors, not yet filled."""
    dtype, width = (np.uint64, 2 * LANES // 64) if outcome_only else (np.int16, LANES)
    return aligned_empty((length, width), dtype)


def vector_bytes(outcome_only: bool) -> int:
    return int(LANES // 4 if outcome_only else 2 * LANES)


@vectorised
def load(vectors: Vectors, index: int) -> Vector:
    if vectors.dtype == np.int16:
        return np.array(vectors[index])
    wins, holds = np.unpackbits(vectors[index].view(np.uint8), bitorder="little").reshape(2, -1)
    return np.where(wins, WIN, np.where(holds, 0, -WIN)).astype(np.int16)


@vectorised
def store(vectors: Vectors, index: int, vector: Vector) -> None:
    if vectors.dtype == np.int16:
        vectors[index] = vector
    else:
        vectors[index] = np.packbits([vector > 0, vector >= 0], bitorder="little").view(np.uint64)


@vectorised
def prefetch(vectors: Vectors, index: int) -> None:
    """A hint that a vector will soon be wanted. The index need not be in range."""


@vectorised
def unpack(vector: Vector, scores: NDArray[np.int16]) -> None:
    """Write a vector of either kind as 256 scores."""
    scores[:] = vector


@vectorised
def best(vector: Vector, other: Vector) -> Vector:
    return np.maximum(vector, other)


@vectorised
def worst(vector: Vector, other: Vector) -> Vector:
    return np.minimum(vector, other)


@vectorised
def negated(vector: Vector) -> Vector:
    """As the other player scores it."""
    return -vector


@vectorised
def later(vector: Vector, plies: int) -> Vector:
    """With the end of the game further off."""
    return np.asarray(vector - plies * np.sign(vector), np.int16)


@vectorised
def wins_only(vector: Vector) -> Vector:
    """The lanes that win, and the lowest score in the others."""
    return np.where(vector > 0, vector, -WIN).astype(np.int16)


@vectorised
def at_least(vector: Vector, other: Vector) -> bool:
    """In every lane."""
    return bool((vector >= other).all())


@vectorised
def is_final(vector: Vector) -> bool:
    """Whether no lane can change any more. It may always say no, and does unless it sees outcomes.

    An outcome is final once it is not a draw, but a distance may still shorten.
    """
    return False


@vectorised
def swapped(vector: Vector) -> Vector:
    """In each lane, the score with the two players' low cards exchanged."""
    return vector[_SWAPPED]


@vectorised
def pile_taken(vector: Vector) -> Vector:
    """In each lane, the score with the low cards of the pile in the hand instead."""
    return vector[_TAKEN]


@vectorised
def on_pile(vector: Vector, card: int) -> Vector:
    """In each lane, the score with one low card in the pile instead of where it is."""
    return vector[_ON_PILE[card]]
