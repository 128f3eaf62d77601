"""The decorators that mark compiled code. None imports numba until a kernel is first called.

kernel     compiled, cached on disk, and run without the GIL
portable   plain Python when Python calls it, and compiled when a kernel does
intrinsic  a machine instruction for kernels, with a plain function as its fallback
"""

import os
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast, overload

Function = TypeVar("Function", bound=Callable[..., Any])
Emit = Callable[..., Any]

DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"


class _Lazy:
    """Stands for a numba function, which is made when it is first needed."""

    def __init__(self, function: Callable[..., Any], make: Callable[[Any], Any]) -> None:
        self.function = function
        self._make = make
        update_wrapper(cast(Any, self), function)

    @cached_property
    def compiled(self) -> Any:
        from kibitz.core.native import compiler

        return self.function if DISABLED else self._make(compiler)

    @property
    def _numba_type_(self) -> Any:
        """What numba asks of a name that it meets inside a kernel."""
        from kibitz.core.native import compiler

        return compiler.type_of(self.compiled)

    def __reduce__(self) -> str:
        return self.function.__qualname__


class _Kernel(_Lazy):
    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)


class _Portable(_Lazy):
    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(
    *, inner: bool = ..., inline: bool = ..., fastmath: bool = ..., allocates: bool = ...
) -> Callable[[Function], Function]: ...
def kernel(
    function: Function | None = None,
    /,
    *,
    inner: bool = False,
    inline: bool = False,
    fastmath: bool = False,
    allocates: bool = True,
) -> Any:
    """Compile a function. Python must pass its arguments by position.

    `inner` is for those that only kernels call, which compile much faster. An `inline` one is
    inner, and melts into its callers. `allocates=False` drops the reference counting of arrays,
    often half the time of a small function; it must then neither make nor return an array.
    """

    def decorate(function: Function) -> Function:
        def make(compiler: Any) -> Any:
            return compiler.dispatcher(
                function,
                inner=inner or inline,
                inline=inline,
                fastmath=fastmath,
                allocates=allocates,
            )

        return cast(Function, _Kernel(function, make))

    return decorate(function) if function else decorate


def portable(function: Function) -> Function:
    """One source for Python and for kernels: a small function of numbers that both need."""
    lazy = _Portable(function, lambda compiler: compiler.dispatcher(function))
    return cast(Function, lazy)


def intrinsic(emit: Emit, cpu_feature: str | None = None) -> Callable[[Function], Function]:
    """A function of 64-bit integers that kernels run as the LLVM code of `emit(builder, *args)`.

    The decorated function says what it computes. It runs in Python, and in kernels on a processor
    without `cpu_feature`.
    """

    def decorate(function: Function) -> Function:
        lazy = _Portable(function, lambda compiler: compiler.intrinsic(function, emit, cpu_feature))
        return cast(Function, lazy)

    return decorate
