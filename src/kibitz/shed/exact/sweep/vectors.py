"""Vectors: 256 positions at once, which differ only in where the four lowest cards are.

A position's **lane** is its index in the vector. Written in base 4, it has a digit for each of
those cards, which says where that card is. An array's type tells which kind of vectors it holds:

int16    256 scores
int8     the same in half the room and time, while no distance is over 126: a win is 127 less its
         distance, and a loss the negative of that
uint64   outcomes alone, in 512 bits: whether each lane wins, and then whether it does not lose

Each function here says in NumPy what it computes. Kernels run it as the SIMD instructions that
`simd.py` writes for it.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import aligned_empty
from kibitz.shed.exact.sweep.simd import BYTE_WIN, LANES, LOW_CARDS, PILE, SWAP, TAKE, vectorised
from kibitz.shed.exact.value import WIN

Vector: TypeAlias = NDArray[np.signedinteger[Any]]
Vectors: TypeAlias = NDArray[Any]
Kind: TypeAlias = np.dtype[Any]

SCORES, BYTES, OUTCOMES = np.dtype(np.int16), np.dtype(np.int8), np.dtype(np.uint64)

PLACE = np.arange(LANES) >> 2 * np.arange(LOW_CARDS)[:, None] & 3  # by card, and then lane
_BITS, _DIGITS = 2 ** np.arange(LOW_CARDS), 4 ** np.arange(LOW_CARDS)
LOW = (1 << LOW_CARDS) - 1  # the cards in the lanes
# By lane, the low cards that are in each place.
LOW_OPPONENT, LOW_HAND, LOW_PILE, LOW_TALON = (_BITS @ (place == PLACE) for place in range(4))
_SWAPPED: NDArray[np.int64] = _DIGITS @ np.take(SWAP, PLACE)
_TAKEN: NDArray[np.int64] = _DIGITS @ np.take(TAKE, PLACE)
_ON_PILE: NDArray[np.int64] = np.arange(LANES) + (PILE - PLACE) * _DIGITS[:, None]


def new_vectors(length: int, kind: Kind) -> Vectors:
    """An array of vectors, not yet filled."""
    return aligned_empty((length, vector_bytes(kind) // kind.itemsize), kind)


def vectors_of(rows: list[NDArray[Any]] | NDArray[Any], kind: Kind) -> Vectors:
    """Rows of 16-bit scores, as vectors of any kind."""
    vectors = new_vectors(len(rows), kind)
    for index, row in enumerate(rows):
        store(vectors, index, as_bytes(row) if kind == BYTES else row)
    return vectors


def mask(selected: NDArray[Any]) -> NDArray[Any]:
    """The highest score in the selected lanes and the lowest in the rest, for `best` or `worst`."""
    return np.where(selected, WIN, -WIN)


def vector_bytes(kind: Kind) -> int:
    return int(LANES // 4 if kind == OUTCOMES else LANES * kind.itemsize)


def as_bytes(scores: NDArray[Any]) -> NDArray[np.int8]:
    distances = (WIN - np.abs(scores)) // 2
    return np.asarray(np.sign(scores) * np.maximum(BYTE_WIN - distances, 0), np.int8)


@vectorised
def load(vectors: Vectors, index: int) -> Vector:
    if vectors.dtype != OUTCOMES:
        return np.array(vectors[index])
    wins, holds = np.unpackbits(vectors[index].view(np.uint8), bitorder="little").reshape(2, -1)
    return np.where(wins, WIN, np.where(holds, 0, -WIN)).astype(np.int16)


@vectorised
def store(vectors: Vectors, index: int, vector: Vector) -> None:
    if vectors.dtype != OUTCOMES:
        vectors[index] = vector
    else:
        vectors[index] = np.packbits([vector > 0, vector >= 0], bitorder="little").view(np.uint64)


@vectorised
def prefetch(vectors: Vectors, index: int) -> None:
    """A hint that a vector will soon be wanted. The index need not be in range."""


@vectorised
def unpack(vector: Vector, scores: NDArray[np.int16]) -> None:
    """Write a vector of any kind as 256 scores."""
    scores = np.asarray(scores)
    scores[:] = vector
    if vector.dtype == BYTES:
        scores[:] = 2 * scores + np.sign(scores) * (WIN - 2 * BYTE_WIN) + (scores < 0)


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
    """The mover's scores, counted from so many plies earlier."""
    wins, losses = (plies // 2, plies - plies // 2) if vector.dtype == BYTES else (plies, plies)
    return np.asarray(vector - np.maximum(np.minimum(vector, wins), -losses))


@vectorised
def wins_only(vector: Vector) -> Vector:
    """The lanes that win, and the lowest score in the others."""
    return np.where(vector > 0, vector, -BYTE_WIN if vector.dtype == BYTES else -WIN)


@vectorised
def refutes(vector: Vector, other: Vector) -> bool:
    """Whether in every lane the other player does no better by this than by `other`."""
    return bool((-vector <= other).all())


@vectorised
def same(vector: Vector, other: Vector) -> bool:
    return bool((vector == other).all())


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
    return vector[_ON_PILE[card, :]]
