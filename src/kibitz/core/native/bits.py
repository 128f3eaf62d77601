"""Sets as the bits of a non-negative 64-bit integer, for Python and for kernels."""

from collections.abc import Iterator
from typing import Any

from kibitz.core.native.jit import intrinsic


def _llvm(name: str) -> Any:
    def emit(builder: Any, *words: Any) -> Any:
        from llvmlite import ir

        signature = ir.FunctionType(words[0].type, [word.type for word in words])
        return builder.call(builder.module.declare_intrinsic(name, fnty=signature), words)

    return emit


def _never_zero() -> Any:
    from llvmlite import ir

    return ir.IntType(1)(1)


@intrinsic(lambda builder, bits: builder.ctpop(bits))
def count(bits: int) -> int:
    """How many members the set has."""
    return int(bits).bit_count()


@intrinsic(lambda builder, bits: builder.cttz(bits, _never_zero()))
def lowest(bits: int) -> int:
    """The lowest member of a set that is not empty."""
    return int(bits & -bits).bit_length() - 1


@intrinsic(lambda builder, bits: builder.sub(bits.type(63), builder.ctlz(bits, _never_zero())))
def highest(bits: int) -> int:
    """The highest member of a set that is not empty."""
    return int(bits).bit_length() - 1


@intrinsic(_llvm("llvm.x86.bmi.pext.64"), cpu_feature="bmi2")
def extract(bits: int, mask: int) -> int:
    """The bits under `mask`, packed together.

    >>> bin(extract(0b10010, 0b11010))
    '0b101'
    """
    packed, place = 0, 1
    while mask:
        if bits & mask & -mask:
            packed |= place
        mask &= mask - 1
        place <<= 1
    return packed


@intrinsic(_llvm("llvm.x86.bmi.pdep.64"), cpu_feature="bmi2")
def deposit(packed: int, mask: int) -> int:
    """The inverse of `extract`: packed bits spread out under `mask`."""
    bits = 0
    while mask:
        if packed & 1:
            bits |= mask & -mask
        mask &= mask - 1
        packed >>= 1
    return bits


def members(bits: int) -> Iterator[int]:
    """The members of a set of any size, lowest first. For Python only."""
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
