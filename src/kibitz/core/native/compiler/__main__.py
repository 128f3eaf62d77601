"""Answers each pickled job on standard input with its result, or with the text of an error."""

import gc
import os
import pickle
import sys
import traceback
from importlib import import_module
from typing import Any

from kibitz.core.native.compiler.entry import entry_of, type_of
from kibitz.core.native.compiler.linking import object_code
from kibitz.core.native.compiler.marks import register_marks
from kibitz.core.native.compiler.translating import translation
from kibitz.core.native.jit import MARKS
from kibitz.core.runtime.lifeline import end_with

# It is hidden from numba, which would spend a sixth of a second on loading it. No kernel uses it.
BLAS = "scipy.linalg.cython_blas"


def _answer(task: str, *given: Any) -> Any:
    if task == "link":
        return object_code(given)
    module, name, kinds = given
    import_module(module)
    arguments = pickle.loads(kinds) if task == "callee" else tuple(map(type_of, kinds))
    register_marks()
    marked = next(each for each in MARKS if (each.__module__, each.__qualname__) == (module, name))
    modules: dict[str, Any] = sys.modules
    modules.setdefault(BLAS, None)
    try:
        return (entry_of if task == "entry" else translation)(marked, arguments)
    except Exception:
        return f"{name} does not compile:\n{traceback.format_exc()}"
    finally:
        if modules[BLAS] is None:
            del modules[BLAS]


def _serve() -> None:
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    while requests.peek():  # type: ignore[union-attr]
        try:
            sys.path[:], job = pickle.load(requests)
            pickle.dump(_answer(*job), answers)
        except Exception:
            pickle.dump(traceback.format_exc(), answers)
        answers.flush()
    os._exit(0)  # tidying up after numba would take longer than anyone should wait


if __name__ == "__main__":
    gc.set_threshold(3_000_000)  # numba makes millions of objects, and drops few
    end_with(int(sys.argv[1]))
    _serve()
