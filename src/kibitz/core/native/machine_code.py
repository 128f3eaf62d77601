"""Loading a kernel's object code, and calling it. This needs LLVM, but never numba."""

import ctypes
import os
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite
import numpy as np
from llvmlite import binding as llvm

from kibitz.core.native import cache as stored

ENTRY = "entry"
_Entry = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)
_engines: list[Any] = []  # an engine frees its code when it is dropped


class MachineCode:
    """A kernel's code for each kind of arguments that it has met."""

    def __init__(self, kernel: Callable[..., Any]) -> None:
        self._kernel = kernel
        self._entries: dict[Any, Callable[[tuple[Any, ...]], Any]] = {}

    def call(self, arguments: tuple[Any, ...]) -> Any:
        kinds = tuple(map(_kind, arguments))
        if (entry := self._entries.get(kinds)) is None:
            entry = self._entries[kinds] = _load(self._object_code(kinds))
        return entry(arguments)

    def _object_code(self, kinds: tuple[Any, ...]) -> bytes:
        path = stored.path_for(self._kernel, repr((kinds, processor(), llvmlite.__version__)))
        if code := stored.read(path):
            return code
        from kibitz.core.native.compiling import compiled

        stored.write(path, code := compiled(self._kernel, kinds))
        return code


def _kind(value: Any) -> Any:
    """All that the machine code assumes about an argument. `entry.type_of` reads it."""
    if isinstance(value, np.ndarray):
        return np.ndarray, value.dtype, value.ndim, value.flags.c_contiguous
    if isinstance(value, tuple):
        return tuple, type(value), getattr(value, "_fields", ()), *map(_kind, value)
    return (np.void, value.dtype) if isinstance(value, np.void) else type(value)


@cache
def processor() -> tuple[str, str, str]:
    """The system, the processor's name and its features. Numba's setting for the name holds."""
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return llvm.get_process_triple(), name, os.environ.get("NUMBA_CPU_FEATURES", "")
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = processor()
    relocation = "static" if triple.startswith("x86") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


def _load(code: bytes) -> Any:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return _Entry(engine.get_function_address(ENTRY))
