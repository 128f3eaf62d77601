"""Short rows of numbers that kernels keep in vector registers.

Numba would vectorise a loop over an array, but cannot keep a whole row in registers from one step
to the next. So each kind of row is a type of its own. A `vectorised` function says in NumPy what
it computes, and the method of the same name in its `Kind` writes that as LLVM vector code, which
LLVM fits to whatever processor it has.
"""

import inspect
from collections.abc import Callable
from functools import cache, cached_property, partial, update_wrapper
from math import prod
from typing import Any, ClassVar, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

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
        element = ir.FloatType() if self.dtype == "float32" else ir.IntType(self.bits)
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
        first = self.emit.insert_element(self.all_of(0), value, self.ir.IntType(32)(0))
        return self.shuffled(first, [0] * self.length)

    def call(self, name: str, *vectors: Any, answer: Any = None) -> Any:
        """One of LLVM's own functions. It answers with a vector, unless another type is given."""
        signature = self.ir.FunctionType(answer or self.type, [self.type] * len(vectors))
        suffix = f"v{self.length}{self.type.element.intrinsic_name}"
        function = self.emit.module.declare_intrinsic(f"llvm.{name}.{suffix}", fnty=signature)
        return self.emit.call(function, vectors)

    def none(self, flags: Any) -> Any:
        mask = self.emit.bitcast(flags, self.ir.IntType(self.length))
        return self.emit.icmp_unsigned("==", mask, mask.type(0))

    def shuffled(self, vector: Any, sources: list[int]) -> Any:
        order = self.ir.VectorType(self.ir.IntType(32), len(sources))(sources)
        return self.emit.shuffle_vector(vector, vector, order)


def vectorising(*kinds: type[Kind]) -> Callable[[Function], Function]:
    """The decorator for functions of these kinds of vector.

    A function's first argument is a vector or an array of them, and decides which kind is meant.
    It returns another of that kind, unless it is annotated to return None, a bool or a float.
    """
    return lambda function: cast(Any, _Vectorised(function, kinds))


class _Vectorised:
    """Plain Python when Python calls it, and a numba intrinsic when a kernel does."""

    def __init__(self, function: Callable[..., Any], kinds: tuple[type[Kind], ...]) -> None:
        self.function, self.kinds = function, kinds
        update_wrapper(cast(Any, self), function)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    @cached_property
    def _numba_type_(self) -> Any:
        from numba.core.registry import cpu_target
        from numba.extending import intrinsic

        from kibitz.core.native import compiler

        def typer(*arguments: Any) -> Any:
            return self._typed(arguments[1:])

        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        parameters = [context, *inspect.signature(self.function).parameters.values()]
        cast(Any, typer).__signature__ = inspect.Signature(parameters)
        self._intrinsic = intrinsic(typer)
        cpu_target.typing_context.refresh()  # its first caller is being compiled
        return compiler.type_of(self._intrinsic)

    def _typed(self, given: tuple[Any, ...]) -> Any:
        """The function's signature for these arguments, and what writes its code."""
        from numba import types

        first = given[0]
        if isinstance(first, types.Array):
            by_dtype: dict[str, Any] = {kind.dtype: kind for kind in self.kinds}
            first = _type_of(by_dtype[first.dtype.name])
        scalars = {None: types.void, bool: types.boolean, float: types.float32}
        answer = scalars.get(self.function.__annotations__["return"], first)

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = map(partial(_argument, context, builder), given, values)
            return getattr(first.kind(builder), self.function.__name__)(*arguments)

        return answer(*given), generate


def _argument(context: Any, builder: Any, of_type: Any, value: Any) -> Any:
    """What a `Kind` is given: for an array its address, and numbers in one width each."""
    from numba import types

    if isinstance(of_type, types.Array):
        return context.make_array(of_type)(context, builder, value).data
    if isinstance(of_type, types.Integer):
        return context.cast(builder, value, of_type, types.int64)
    if isinstance(of_type, types.Float):
        return context.cast(builder, value, of_type, types.float32)
    return value


@cache
def _type_of(kind: type[Kind]) -> Any:
    from numba import types
    from numba.core.registry import cpu_target
    from numba.extending import models, register_model

    class VectorType(types.Type):  # type: ignore[misc]
        def __init__(self) -> None:
            self.kind = kind
            super().__init__(f"Vector{kind.__name__}")

    @register_model(VectorType)
    class VectorModel(models.PrimitiveModel):  # type: ignore[misc]
        def __init__(self, manager: Any, of_type: VectorType) -> None:
            super().__init__(manager, of_type, kind(None).type)

    vector = VectorType()
    for operator, name in kind.operators.items():
        _define(operator, name, vector)
    cpu_target.target_context.refresh()  # its first user is being compiled
    cpu_target.typing_context.refresh()
    return vector


def _define(operator: Callable[..., Any], name: str, vector: Any) -> None:
    from numba import types
    from numba.extending import lower_builtin, type_callable

    def typer(first: Any, second: Any = None) -> Any:
        return vector if first == vector else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = map(partial(_argument, context, builder), signature.args, values)
        return vector.kind(builder).operate(name, *operands)

    type_callable(operator)(lambda context: typer)
    lower_builtin(operator, vector, types.VarArg(types.Any))(generate)
