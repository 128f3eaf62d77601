"""LANES chances side by side, which kernels keep in vector registers.

A chance is a whole number of 1 / ONE. Each function says in NumPy what it computes, and the two
kinds write the same as instructions.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import Kind, vectorising

Chances: TypeAlias = NDArray[np.int32]
Sums: TypeAlias = NDArray[np.float64]
Masks: TypeAlias = NDArray[np.int64]

LANES = 32
SHORT_SHIFT = 14  # a chance cut to 16 bits has lost so many
ONE = 2**16 - 1 << SHORT_SHIFT
MUST = 2**30  # a bit that puts a compulsory capture above every other move
NO_MOVE = -1


class _Lanes(Kind):
    length = LANES

    def at(self, values: Any, first: Any) -> Any:
        vector = self.ir.VectorType(values.type.pointee, LANES)
        return self.emit.bitcast(self.emit.gep(values, [first]), vector.as_pointer())

    def load(self, values: Any, first: Any) -> Any:
        return self.emit.load(self.at(values, first), align=4)

    def store(self, values: Any, first: Any, lanes: Any) -> None:
        self.emit.store(lanes, self.at(values, first), align=4)

    def repeated(self, number: Any) -> Any:
        vector = self.ir.VectorType(number.type, LANES)(None)
        first = self.emit.insert_element(vector, number, self.ir.IntType(32)(0))
        return self.shuffled(first, [0] * LANES)


class _Chances(_Lanes):
    dtype = "int32"

    def no_moves(self, values: Any) -> Any:
        return self.all_of(NO_MOVE)

    def store_first(self, values: Any, first: Any, lanes: Any, count: Any) -> None:
        count = self.repeated(self.emit.trunc(count, self.type.element))
        wanted = self.emit.icmp_signed("<", self.type(list(range(LANES))), count)
        self.store(values, first, self.emit.select(wanted, lanes, self.load(values, first)))

    def higher(self, lanes: Any, other: Any) -> Any:
        return self.call("smax", lanes, other)

    def opposite(self, lanes: Any) -> Any:
        return self.emit.sub(self.all_of(ONE), lanes)

    def interleave(self, values: Any, first: Any, lanes: Any, other: Any) -> None:
        order = [lane + LANES * which for lane in range(LANES) for which in (0, 1)]
        for half in 0, LANES:
            sources = self.type(order[half : half + LANES])
            both = self.emit.shuffle_vector(lanes, other, sources)
            self.store(values, self.emit.add(first, first.type(half)), both)

    def marked(self, lanes: Any, masks: Any, first: Any, places: Any, mark: Any) -> Any:
        shared = self.emit.and_(self.load(masks, first), self.repeated(places))
        mark = self.repeated(self.emit.trunc(mark, self.type.element))
        meets = self.emit.icmp_signed("!=", shared, shared.type(None))
        return self.emit.select(meets, self.emit.or_(lanes, mark), lanes)

    def or_passed(self, best: Any, passed: Any) -> Any:
        stuck = self.emit.icmp_signed("==", best, self.all_of(NO_MOVE))
        return self.emit.select(stuck, passed, self.emit.and_(best, self.all_of(MUST - 1)))

    def mean(self, values: Any, sums: Any, total: Any, up: Any) -> Any:
        total = self.emit.sitofp(total, sums.type.element)
        # The half keeps every quotient well away from a whole number, so that the product with the
        # reciprocal is cut off just as the true quotient would be.
        rounding = self.emit.select(up, self.emit.fsub(total, total.type(0.5)), total.type(0.5))
        reciprocal = self.repeated(self.emit.fdiv(total.type(1), total))
        quotient = self.emit.fmul(self.emit.fadd(sums, self.repeated(rounding)), reciprocal)
        return self.emit.fptosi(quotient, self.type)


class _Sums(_Lanes):
    dtype = "float64"

    def nothing(self, sums: Any) -> Any:
        return self.all_of(0)

    def added(self, sums: Any, lanes: Any, weight: Any) -> Any:
        weight = self.repeated(self.emit.sitofp(weight, self.type.element))
        return self.call("fmuladd", self.emit.sitofp(lanes, self.type), weight, sums)


vectorised = vectorising(_Chances, _Sums)


@vectorised
def load(values: Chances, first: int) -> Chances:
    return values[first : first + LANES].copy()


@vectorised
def store(values: Chances, first: int, lanes: Chances) -> None:
    values[first : first + LANES] = lanes


@vectorised
def store_first(values: Chances, first: int, lanes: Chances, count: int) -> None:
    """Store at most `count` lanes. What lies after them is read, and written back."""
    values[first : first + min(count, LANES)] = lanes[:count]


@vectorised
def no_moves(values: Chances) -> Chances:
    return np.full(LANES, NO_MOVE, values.dtype)


@vectorised
def higher(lanes: Chances, other: Chances) -> Chances:
    return np.maximum(lanes, other)


@vectorised
def opposite(lanes: Chances) -> Chances:
    return ONE - lanes


@vectorised
def interleave(values: Chances, first: int, lanes: Chances, other: Chances) -> None:
    values[first : first + 2 * LANES] = np.stack([lanes, other], axis=1).ravel()


@vectorised
def marked(lanes: Chances, masks: Masks, first: int, places: int, mark: int) -> Chances:
    """Set the bits of `mark` in each lane whose mask holds one of the places."""
    return np.where(masks[first : first + LANES] & places, lanes | mark, lanes)


@vectorised
def or_passed(best: Chances, passed: Chances) -> Chances:
    return np.where(best == NO_MOVE, passed, best & MUST - 1)


@vectorised
def nothing(sums: Sums) -> Sums:
    return np.zeros(LANES, sums.dtype)


@vectorised
def added(sums: Sums, lanes: Chances, weight: int) -> Sums:
    """The sums are whole numbers below 2**53, so nothing is rounded."""
    return sums + lanes * float(weight)


@vectorised
def mean(values: Chances, sums: Sums, total: int, up: bool) -> Chances:
    """The sums divided by their total weight, and rounded up or down."""
    return ((sums + up * (total - 1)) // total).astype(values.dtype)
