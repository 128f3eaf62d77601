"""What Kibitz changes in numba's private parts. `benchmarks/compiler.py` shows what each buys."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.types.misc import unliteral

from kibitz.core.errors import StorageError
from kibitz.core.files.storage import replacing


def dispatcher(
    function: Callable[..., Any], options: dict[str, Any], inner: bool, folder: Path | None
) -> Any:
    compiled = numba.njit(pipeline_class=InnerCompiler if inner else Compiler, **options)(function)
    ignore_constants(compiled)
    if folder:
        compiled._cache = CheckedCache(folder, function.__qualname__)
    return compiled


def ignore_constants(compiled: Any) -> None:
    """Numba would compile a callee anew for each constant passed to it."""
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: template(tuple(map(unliteral, args)), kws)


class _InnerLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Code that runs only as a copy in its callers, and is optimised with them.

    Numba would also optimise and assemble it alone, and again at each level of calls: that is
    half the time of compiling.
    """

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        # Only the variables that numba fills in from outside need an address.
        variables = self._final_module.global_variables
        shared = [str(each) for each in variables if each.linkage == llvm.Linkage.common]
        self._codegen._add_module(llvm.parse_assembly("\n".join(shared)))
        self._finalized = True


class InnerCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _InnerLibrary(target.codegen(), "inner"), *rest)


class CheckedCache(NullCache):  # type: ignore[misc]
    """A file for each signature, behind a checksum: a damaged one is compiled again.

    Numba's own cache would run damaged machine code, and two processes that fill it at once can
    leave its index pointing at each other's.
    """

    def __init__(self, folder: Path, kernel: str) -> None:
        self._folder, self._kernel = folder, kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        path = self._path(signature, context.codegen())
        with suppress(OSError):
            content = path.read_bytes()
            checksum, payload = content[:32], content[32:]
            if checksum == _checksum(path, payload):
                context.refresh()
                return CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # addresses, which hold in this process alone
            path, payload = self._path(signature, result.codegen), serialize.dumps(result._reduce())
            with suppress(StorageError), replacing(path) as file:
                file.write(_checksum(path, payload) + payload)

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = signature, codegen.magic_tuple(), numba.__version__, sys.implementation.cache_tag
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return self._folder / f"{self._kernel}-{digest}.nbc"


def _checksum(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + payload).digest()
