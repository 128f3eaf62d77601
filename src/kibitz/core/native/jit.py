"""The decorators that mark compiled code. None imports numba until a kernel has to be compiled.

kernel     compiled, cached on disk, and run without the GIL; interpreted for `small_work`
portable   plain Python when Python calls it, and compiled when a kernel does
intrinsic  a machine instruction for kernels, with a plain function as its fallback
"""

import os
import sys
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast, overload

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")
Emit = Callable[..., Any]

NEVER_COMPILE = os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"
ALWAYS_COMPILE = os.environ.get("KIBITZ_COMPILE", "0") != "0"
# The seconds of interpreting that pay for importing numba, and for compiling as well.
WORTH_LOADING, WORTH_COMPILING = 0.8, 3.0
FEW_TRIES = 4  # one question runs a search no more often; past that, many are on their way

# Set while another process fills the cache for this one. It waits until a kernel is there.
compiling_ahead: Callable[[Callable[..., Any]], None] | None = None
_spent = 0.0  # seconds of interpreting so far
_expected: ContextVar[float | None] = ContextVar("expected", default=None)  # `_spent`, in the end


class small_work:  # noqa: N801  (a class is quicker to enter than a generator)
    """A block whose kernels would take about so many seconds as plain Python.

    They are interpreted, unless that and all earlier interpreting together pay for machine code.
    The answers must be the same either way: see `interpreter`, and test it.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        self._token = _expected.set(max(_spent + self._seconds, _expected.get() or 0))

    def __exit__(self, *_: object) -> None:
        _expected.reset(self._token)


def bulk_work() -> small_work:
    """A block that has so many pieces of `small_work` that none is worth interpreting."""
    return small_work(float("inf"))


def steps_to_interpret(search: Callable[..., Any], seconds_a_step: float) -> int:
    """For a kernel whose work cannot be guessed, but can be limited: how much to try as Python.

    `interpret` so many steps, if any. If it gives up, call it as usual.
    """
    marked = cast(_Kernel, search)
    if marked._is_loaded or NEVER_COMPILE:
        return 0
    marked._tries += 1
    with small_work(WORTH_LOADING if marked._tries > FEW_TRIES else 0):
        if marked._is_worth_machine_code():
            return 0
    with small_work(WORTH_LOADING):
        can_load = marked._is_worth_machine_code() and _spent < WORTH_LOADING
    return int(((WORTH_LOADING if can_load else WORTH_COMPILING) - _spent) / seconds_a_step)


def interpret(marked: Callable[..., Result], *arguments: Any) -> Result:
    """Run a kernel as Python, whatever is loaded. Lists may then stand for its arrays."""
    return cast(Result, cast(_Kernel, marked)._interpret(arguments))


class _Lazy:
    """Stands for a numba function, which is made when it is first needed."""

    def __init__(self, function: Callable[..., Any], make: Callable[[Any], Any]) -> None:
        self.function = function
        self._make = make
        update_wrapper(cast(Any, self), function)

    @cached_property
    def compiled(self) -> Any:
        from kibitz.core.native import compiler

        return self._make(compiler)

    @property
    def _numba_type_(self) -> Any:
        """What numba asks of a name that it meets inside a kernel."""
        from kibitz.core.native import compiler

        return compiler.type_of(self.compiled)

    def __reduce__(self) -> str:
        return self.function.__qualname__


class _Kernel(_Lazy):
    _is_loaded, _tries = False, 0

    def __call__(self, *arguments: Any) -> Any:
        if self._is_loaded and not NEVER_COMPILE:
            return self.compiled(*arguments)
        if NEVER_COMPILE or not self._is_worth_machine_code():
            return self._interpret(arguments)
        if wait_for := compiling_ahead:
            wait_for(self.function)
        answer = self.compiled(*arguments)
        self._is_loaded = True
        return answer

    def _is_worth_machine_code(self) -> bool:
        if ALWAYS_COMPILE or (expected := _expected.get()) is None:
            return True
        if (seconds := max(expected, _spent)) > WORTH_COMPILING:
            return True
        # With numba imported, what is cached loads at once, unless another thread is compiling.
        is_busy = getattr(sys.modules.get("kibitz.core.native.compiler"), "is_busy", None)
        if is_busy() if is_busy else seconds < WORTH_LOADING:
            return False
        from kibitz.core.native.cache import is_cached

        return is_cached(self.function)

    def _interpret(self, arguments: tuple[Any, ...]) -> Any:
        global _spent
        began = time.thread_time()
        answer = self._interpreted(*arguments)
        if not compiling_ahead:
            _spent += time.thread_time() - began
        return answer

    @cached_property
    def _interpreted(self) -> Callable[..., Any]:
        from kibitz.core.native.interpreter import interpreted

        return interpreted(self)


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
    """A function of 64-bit numbers that kernels run as the LLVM code of `emit(builder, *args)`.

    The decorated function says what it computes. It runs in Python, and in kernels on a processor
    without `cpu_feature`.
    """

    def decorate(function: Function) -> Function:
        lazy = _Portable(function, lambda compiler: compiler.intrinsic(function, emit, cpu_feature))
        return cast(Function, lazy)

    return decorate
