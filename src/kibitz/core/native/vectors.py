"""Short rows of numbers that kernels keep in vector registers.

Numba would vectorise a loop over an array, but cannot keep a whole row in registers from one step
to the next. So each kind of row is a type of its own. A `vectorised` function says in NumPy what
it computes, and the method of the same name in its `Kind` writes that as LLVM vector code, which
LLVM fits to whatever processor it has.
"""

from collections.abc import Callable
from math import prod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from kibitz.core.native.jit import Function, mark

CACHE_LINE = 64


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """`np.empty`, starting on a cache line: a vector that straddles two is slower to load."""
    size = prod(shape) * np.dtype(dtype).itemsize
    block = np.empty(size + CACHE_LINE, np.uint8)
    start = -block.ctypes.data % CACHE_LINE
    return block[start : start + size].view(dtype).reshape(shape)


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    zeros = aligned_empty(shape, dtype)
    zeros[...] = 0
    return zeros


class Kind:
    """Writes the instructions for one kind of vector."""

    dtype: ClassVar[str]  # of the arrays whose rows are of this kind
    length: ClassVar[int]
    operators: ClassVar[dict[Any, str]] = {}  # each with the name that `operate` knows it by

    def __init__(self, builder: Any) -> None:
        from llvmlite import ir

        self.ir, self.emit = ir, builder
        self.bits = 8 * np.dtype(self.dtype).itemsize
        reals = {"float32": ir.FloatType(), "float64": ir.DoubleType()}
        element = reals.get(self.dtype) or ir.IntType(self.bits)
        self.type = ir.VectorType(element, self.length)

    def operate(self, name: str, *operands: Any) -> Any:
        raise NotImplementedError

    def load(self, rows: Any, index: Any) -> Any:
        return self.emit.load(self.row(rows, index), align=self.bits // 8)

    def store(self, rows: Any, index: Any, vector: Any) -> None:
        self.emit.store(vector, self.row(rows, index), align=self.bits // 8)

    def row(self, rows: Any, index: Any) -> Any:
        return self.emit.gep(self.emit.bitcast(rows, self.type.as_pointer()), [index])

    def all_of(self, number: float) -> Any:
        return self.type([number] * self.length)

    def spread(self, value: Any) -> Any:
        """`all_of`, for a value that is not a constant."""
        if self.dtype != "float32":
            value = self.emit.trunc(value, self.type.element)
        first = self.emit.insert_element(self.all_of(0), value, self.ir.IntType(32)(0))
        return self.shuffled(first, [0] * self.length)

    def call(self, name: str, *vectors: Any, answer: Any = None) -> Any:
        """One of LLVM's own functions. It answers with a vector, unless another type is given."""
        signature = self.ir.FunctionType(answer or self.type, [self.type] * len(vectors))
        suffix = f"v{self.length}{self.type.element.intrinsic_name}"
        function = self.emit.module.declare_intrinsic(f"llvm.{name}.{suffix}", fnty=signature)
        return self.emit.call(function, vectors)

    def mask(self, flags: Any) -> Any:
        """The result of a comparison, as the bits of an integer."""
        bits = self.emit.bitcast(flags, self.ir.IntType(self.length))
        return self.emit.zext(bits, self.ir.IntType(64))

    def shuffled(self, vector: Any, sources: list[int]) -> Any:
        return self.joined(vector, vector, sources)

    def joined(self, vector: Any, other: Any, sources: list[int]) -> Any:
        """Items of two vectors, the second's numbered on from the first's."""
        order = self.ir.VectorType(self.ir.IntType(32), len(sources))(sources)
        return self.emit.shuffle_vector(vector, other, order)


def vectorising(*kinds: type[Kind]) -> Callable[[Function], Function]:
    """The decorator for functions of these kinds of vector.

    Of several kinds, a function's first argument decides which is meant: it is a vector, or an
    array of them. It returns one of that kind, unless it is annotated to return None or a number.
    """
    return lambda function: mark(function, vectors=kinds)
