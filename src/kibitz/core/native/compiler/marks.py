"""Telling numba about the functions that `jit` has marked, through its interface for extensions."""

import inspect
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from kibitz.core.native.compiler.translating import emit_call, signature_of
from kibitz.core.native.jit import MARKS
from kibitz.core.native.machine_code import processor


def register_marks() -> None:
    for marked in MARKS:
        _register(marked)


@cache
def _register(marked: Any) -> None:
    mark, features = MARKS[marked], processor()[2].split(",")
    if mark.vectors:
        _register_vectorised(marked, {kind.dtype: _vector_type(kind) for kind in mark.vectors})
    elif mark.emit and (not mark.cpu_feature or f"+{mark.cpu_feature}" in features):
        _register_intrinsic(marked, mark.emit)
    else:
        _define(marked, lambda *given: signature_of(marked, given), partial(emit_call, marked))


def _define(function: Any, typer: Any, generate: Any, *first: Any) -> None:
    if not first:  # an operator's arguments are the typer's own
        typer.__signature__ = inspect.signature(function)
    type_callable(function)(lambda context: typer)
    lower_builtin(function, *first, types.VarArg(types.Any))(generate)


def _register_intrinsic(function: Any, emit: Callable[..., Any]) -> None:
    word = types.float64 if function.__annotations__["return"] is float else types.int64

    def typer(*arguments: Any) -> Any:
        return word(*[word] * len(arguments))

    _define(function, typer, lambda context, builder, signature, words: emit(builder, *words))


def _register_vectorised(function: Any, by_dtype: dict[str, Any]) -> None:
    def vector(first: Any) -> Any:
        if len(by_dtype) == 1:
            return next(iter(by_dtype.values()))
        return by_dtype[first.dtype.name] if isinstance(first, types.Array) else first

    def typer(first: Any, *others: Any) -> Any:
        scalars = {None: types.void, bool: types.boolean, int: types.int64, float: types.float32}
        return scalars.get(function.__annotations__["return"], vector(first))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = map(partial(_argument, context, builder), signature.args, values)
        return getattr(vector(signature.args[0]).kind(builder), function.__name__)(*arguments)

    _define(function, typer, generate)


def _argument(context: Any, builder: Any, of_type: Any, value: Any) -> Any:
    """What a `Kind` is given: for an array its address, and numbers in one width each."""
    if isinstance(of_type, types.Array):
        return context.make_array(of_type)(context, builder, value).data
    if isinstance(of_type, types.Integer):
        return context.cast(builder, value, of_type, types.int64)
    if isinstance(of_type, types.Float):
        return context.cast(builder, value, of_type, types.float32)
    return value


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, kind: Any) -> None:
        self.kind = kind
        super().__init__(f"Vector{kind.__name__}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, of_type: _VectorType) -> None:
        super().__init__(manager, of_type, of_type.kind(None).type)


@cache
def _vector_type(kind: Any) -> _VectorType:
    vector = _VectorType(kind)

    def typer(first: Any, second: Any = None) -> Any:
        return vector if first == vector else None

    def generate(name: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = map(partial(_argument, context, builder), signature.args, values)
        return kind(builder).operate(name, *operands)

    for operator, name in kind.operators.items():
        _define(operator, typer, partial(generate, name), vector)
    return vector
