"""The decorators that mark compiled code, and the choice between it and interpreting.

kernel     machine code that runs without the GIL; interpreted for `small_work`
portable   plain Python when Python calls it, and compiled when a kernel does
intrinsic  a machine instruction for kernels, with a plain function as its fallback
"""

import os
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property, partial, update_wrapper
from typing import Any, NamedTuple, TypeVar, cast, overload

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

NEVER_COMPILE = os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"
ALWAYS_COMPILE = os.environ.get("KIBITZ_COMPILE", "0") != "0"
# The seconds of interpreting that pay for loading machine code, and for compiling it.
WORTH_LOADING, WORTH_COMPILING = 0.05, 3.0


class Mark(NamedTuple):
    """How the compiler is to treat a function."""

    inline: bool = True
    fastmath: bool = False
    emit: Callable[..., Any] | None = None  # an intrinsic's instructions
    cpu_feature: str | None = None  # what they need
    vectors: tuple[Any, ...] = ()  # the kinds of vector that a vectorised function takes


MARKS: dict[Callable[..., Any], Mark] = {}

compiling_ahead: set[str] = set()  # the warm-ups that are running; their code is on its way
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
    if marked.loaded or NEVER_COMPILE:
        return 0
    return int(marked.seconds_to_interpret(_expected.get() or 0) / seconds_a_step)


def is_compiled(kernel: Callable[..., Any]) -> bool:
    """Whether a call would be answered without waiting for the compiler."""
    from kibitz.core.native.cache import is_cached

    marked = cast(_Kernel, kernel)
    return bool(marked.loaded) or is_cached(marked.function)


def interpret(marked: Callable[..., Result], *arguments: Any) -> Result:
    """Run a kernel as Python, whatever is loaded. Lists may then stand for its arrays."""
    global _spent
    began = time.thread_time()
    answer = cast(_Kernel, marked).interpreted(*arguments)
    if not compiling_ahead:
        _spent += time.thread_time() - began
    return cast(Result, answer)


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.loaded: Callable[[tuple[Any, ...]], Any] | None = None
        update_wrapper(cast(Any, self), function)

    def __call__(self, *arguments: Any) -> Any:
        if NEVER_COMPILE:
            return interpret(self, *arguments)
        if self.loaded:
            return self.loaded(arguments)
        if (expected := _expected.get()) is not None and self.seconds_to_interpret(expected):
            return interpret(self, *arguments)
        from kibitz.core.native.machine_code import MachineCode

        answer = (code := MachineCode(self.function)).call(arguments)
        self.loaded = code.call
        return answer

    def seconds_to_interpret(self, expected: float) -> float:
        """How much more interpreting this process can do before machine code would be quicker."""
        from kibitz.core.native.cache import is_cached

        limit = WORTH_LOADING if is_cached(self.function) else WORTH_COMPILING
        return 0 if ALWAYS_COMPILE or expected > limit else max(0, limit - _spent)

    @cached_property
    def interpreted(self) -> Callable[..., Any]:
        from kibitz.core.native.interpreter import interpreted

        return interpreted(self)

    def __reduce__(self) -> str:
        return self.function.__qualname__


def mark(function: Function, **how: Any) -> Function:
    MARKS[function] = Mark(**how)
    return function


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, inline: bool = ..., fastmath: bool = ...) -> Callable[[Function], Function]: ...
def kernel(
    function: Callable[..., Any] | None = None, /, *, inline: bool = False, fastmath: bool = False
) -> Any:
    """Compile a function. An `inline` one melts into the kernels that call it.

    Python passes it arrays, structs, bytes, numbers, None and tuples of those, by position. It
    returns numbers or tuples of them. It cannot make an array, so its caller brings scratch room.
    """
    if function is None:
        return partial(kernel, inline=inline, fastmath=fastmath)
    return mark(_Kernel(function), inline=inline, fastmath=fastmath)


def portable(function: Function) -> Function:
    """One source for Python and for kernels: a small function of numbers that both need."""
    return mark(function)


def intrinsic(
    emit: Callable[..., Any], cpu_feature: str | None = None
) -> Callable[[Function], Function]:
    """A function of 64-bit numbers that kernels run as the LLVM code of `emit(builder, *args)`.

    The decorated function says what it computes. It runs in Python, and in kernels on a processor
    without `cpu_feature`.
    """
    return lambda function: mark(function, emit=emit, cpu_feature=cpu_feature)
