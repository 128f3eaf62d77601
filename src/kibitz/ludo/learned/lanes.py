"""A small integer for each slot of a board, which kernels keep in vector registers.

Lanes add, subtract, multiply and compare, with each other or with an integer on the right. A
comparison gives flags, which take `&`, `|` and `~`. In Python both are NumPy arrays.
"""

import operator
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import Kind, vectorising
from kibitz.ludo.rules.board import BOARD, ROW, Board

Lanes: TypeAlias = Any
Flags: TypeAlias = Any

LANES = BOARD[0] * ROW
_SLOTS = np.arange(LANES)
_NEXT, _PREVIOUS = np.roll(_SLOTS, -1), np.roll(_SLOTS, 1)
# Boards that hold, in each slot, its player and its index in the row.
PLAYERS, FIGURES = np.indices(BOARD, np.int8)


class _Lanes(Kind):
    """A flag that is set has every bit set."""

    dtype, length = "int16", LANES
    operators: ClassVar = {
        operator.add: "add",
        operator.sub: "sub",
        operator.mul: "mul",
        operator.and_: "and_",
        operator.or_: "or_",
        operator.invert: "not_",
        operator.eq: "==",
        operator.ne: "!=",
        operator.lt: "<",
        operator.le: "<=",
        operator.gt: ">",
        operator.ge: ">=",
    }

    def operate(self, name: str, *operands: Any) -> Any:
        lanes = map(self._lanes, operands)
        if name.isidentifier():
            return getattr(self.emit, name)(*lanes)
        return self.emit.sext(self.emit.icmp_signed(name, *lanes), self.type)

    def lanes_of(self, board: Any) -> Any:
        places = self.emit.bitcast(
            board, self.ir.VectorType(self.ir.IntType(8), LANES).as_pointer()
        )
        return self.emit.sext(self.emit.load(places, align=1), self.type)

    def flags_of(self, slots: Any) -> Any:
        bits = self.emit.trunc(slots, self.ir.IntType(LANES))
        flags = self.emit.bitcast(bits, self.ir.VectorType(self.ir.IntType(1), LANES))
        return self.emit.sext(flags, self.type)

    def where(self, flags: Any, chosen: Any, otherwise: Any) -> Any:
        are_set = self.emit.icmp_signed("<", flags, self.all_of(0))
        return self.emit.select(are_set, self._lanes(chosen), self._lanes(otherwise))

    def wrapped(self, lanes: Any, length: Any) -> Any:
        """Without their signs, numbers below zero are the largest."""
        length = self._lanes(length)
        others = self.call("umin", self.emit.add(lanes, length), self.emit.sub(lanes, length))
        return self.call("umin", lanes, others)

    def at_most(self, lanes: Any, limit: Any) -> Any:
        return self.call("smin", lanes, self._lanes(limit))

    def following(self, lanes: Any) -> Any:
        return self.shuffled(lanes, _NEXT.tolist())

    def preceding(self, lanes: Any) -> Any:
        return self.shuffled(lanes, _PREVIOUS.tolist())

    def _lanes(self, value: Any) -> Any:
        return value if value.type == self.type else self.spread(value)


vectorised = vectorising(_Lanes)


@vectorised
def lanes_of(board: Board) -> Lanes:
    return np.asarray(board).astype(np.int16).ravel()


@vectorised
def flags_of(slots: int) -> Flags:
    """A set of slots, given as bits."""
    return slots >> _SLOTS & 1 == 1


@vectorised
def store(rows: NDArray[np.int16], index: int, lanes: Lanes) -> None:
    rows[index] = lanes


@vectorised
def where(flags: Flags, chosen: Lanes | int, otherwise: Lanes | int) -> Lanes:
    return np.where(flags, chosen, otherwise).astype(np.int16, copy=False)


@vectorised
def wrapped(lanes: Lanes, length: int) -> Lanes:
    """Squares on a ring of this length, for lanes that are less than one lap off it."""
    return lanes % length


@vectorised
def at_most(lanes: Lanes, limit: int) -> Lanes:
    return np.minimum(lanes, limit)


@vectorised
def following(lanes: Lanes) -> Lanes:
    """For each slot, what the next slot has."""
    return lanes[_NEXT]


@vectorised
def preceding(lanes: Lanes) -> Lanes:
    return lanes[_PREVIOUS]
