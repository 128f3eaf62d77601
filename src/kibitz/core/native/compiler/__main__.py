"""Answers each pickled request on standard input with a kernel's object code, or with an error."""

import gc
import os
import pickle
import sys
import traceback
from importlib import import_module
from typing import Any

from kibitz.core.native.compiler.entry import entry_of
from kibitz.core.native.compiler.linking import object_code
from kibitz.core.native.compiler.marks import register_marks
from kibitz.core.native.jit import MARKS
from kibitz.core.runtime.lifeline import end_with

# It is hidden from numba, which would spend a sixth of a second on loading it. No kernel uses it.
BLAS = "scipy.linalg.cython_blas"


def _answer(module: str, name: str, kinds: tuple[Any, ...]) -> bytes:
    import_module(module)
    register_marks()
    kernel = next(each for each in MARKS if (each.__module__, each.__qualname__) == (module, name))
    modules: dict[str, Any] = sys.modules
    modules.setdefault(BLAS, None)
    try:
        return object_code(entry_of(kernel, kinds))
    finally:
        if modules[BLAS] is None:
            del modules[BLAS]


def _serve() -> None:
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    while requests.peek():  # type: ignore[union-attr]
        try:
            pickle.dump(_answer(*pickle.load(requests)), answers)
        except Exception:
            pickle.dump(traceback.format_exc(), answers)
        answers.flush()
    os._exit(0)  # tidying up after numba would take longer than anyone should wait


if __name__ == "__main__":
    gc.set_threshold(3_000_000)  # numba makes millions of objects, and drops few
    end_with(int(sys.argv[1]))
    _serve()
