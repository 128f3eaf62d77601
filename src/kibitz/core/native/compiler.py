"""Making numba functions. `jit` imports this when a kernel is first called.

It works with stock numba. With a version that `patches` is known to fit, those are added.
"""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core import event, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic as numba_intrinsic

from kibitz.core.files.storage import is_writable
from kibitz.core.native.cache import folder_for
from kibitz.core.runtime import progress

PATCHABLE = ("0.68.",)
PATCHED = numba.__version__.startswith(PATCHABLE) and not os.environ.get("KIBITZ_STOCK_NUMBA")


def dispatcher(
    function: Callable[..., Any],
    *,
    inner: bool = True,
    inline: bool = True,
    fastmath: bool = False,
    allocates: bool = False,
) -> Any:
    options = {"nogil": True, "error_model": "numpy", "fastmath": fastmath, "forceinline": inline}
    options |= {"no_cpython_wrapper": inner, "no_cfunc_wrapper": True, "_nrt": allocates}
    folder = None if inner else folder_for(function)
    if PATCHED:
        from kibitz.core.native import patches

        return patches.dispatcher(function, options, inner, folder)
    compiled = numba.njit(**options)(function)
    if folder and is_writable(folder / "stock"):
        users, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        compiled.enable_caching()
        numba.config.CACHE_DIR = users
    return compiled


def intrinsic(function: Callable[..., Any], emit: Callable[..., Any], feature: str | None) -> Any:
    if (features := numba.config.CPU_FEATURES) is None:
        features = llvm.get_host_cpu_features().flatten()
    if feature and f"+{feature}" not in features.split(","):
        return dispatcher(function)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, *arguments)

    word = types.float64 if function.__annotations__["return"] is float else types.int64
    by_arity: dict[int, Callable[..., Any]] = {
        1: lambda context, a: (word(word), generate),
        2: lambda context, a, b: (word(word, word), generate),
        3: lambda context, a, b, c: (word(word, word, word), generate),
    }
    instruction = numba_intrinsic(by_arity[function.__code__.co_argcount])
    cpu_target.typing_context.refresh()  # we may be in the middle of compiling its first caller
    return instruction


def type_of(compiled: Any) -> Any:
    return cpu_target.typing_context.resolve_value_type(compiled)


class _Notice(event.Listener):  # type: ignore[misc]
    """Tells the user why a first run is slow. Numba holds a lock around these calls."""

    def __init__(self) -> None:
        self.depth = 0
        self._task = ExitStack()

    def on_start(self, _: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            self._task.enter_context(progress.task("Compiling (first run only)"))

    def on_end(self, _: Any) -> None:
        self.depth -= 1
        if self.depth == 0:
            self._task.close()


_notice = _Notice()
event.register("numba:compile", _notice)


def is_busy() -> bool:
    """Whether some thread is compiling. Until it is done, no other can even load a kernel."""
    return _notice.depth > 0
