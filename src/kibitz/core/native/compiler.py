"""Everything that touches numba itself. `jit` imports this when a kernel is first called."""

import ast
import gc
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numba
import platformdirs
from llvmlite import binding as llvm
from numba.core import caching, event, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.core.types.misc import unliteral
from numba.extending import intrinsic as numba_intrinsic

from kibitz.core.runtime import progress

PACKAGE = Path(__file__).parents[2]


def dispatcher(
    function: Callable[..., Any],
    *,
    inner: bool = True,
    inline: bool = True,
    fastmath: bool = False,
    allocates: bool = False,
) -> Any:
    compiled = numba.njit(
        pipeline_class=_InnerCompiler if inner else Compiler,
        nogil=True,
        error_model="numpy",
        fastmath=fastmath,
        forceinline=inline,
        no_cpython_wrapper=inner,
        no_cfunc_wrapper=True,
        _nrt=allocates,
    )(function)
    # Numba would compile a callee anew for each constant passed to it. That is slow, and a
    # recursive kernel with two signatures crashes when it is loaded from the cache.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: template(tuple(map(unliteral, args)), kws)
    if not inner:
        with suppress(RuntimeError):  # nowhere to write: compile on every run instead
            compiled._cache = _Cache(function)
    return compiled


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


class _InnerCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _InnerLibrary(target.codegen(), "inner"), *rest)


def intrinsic(function: Callable[..., Any], emit: Callable[..., Any], feature: str | None) -> Any:
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    if feature and f"+{feature}" not in features.split(","):
        return dispatcher(function)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, *arguments)

    word = types.int64
    by_arity: dict[int, Callable[..., Any]] = {
        1: lambda context, a: (word(word), generate),
        2: lambda context, a, b: (word(word, word), generate),
    }
    instruction = numba_intrinsic(by_arity[function.__code__.co_argcount])
    cpu_target.typing_context.refresh()  # we may be in the middle of compiling its first caller
    return instruction


def type_of(compiled: Any) -> Any:
    return cpu_target.typing_context.resolve_value_type(compiled)


def cache_folder() -> Path:
    return Path(os.environ.get("KIBITZ_CACHE") or platformdirs.user_cache_dir("kibitz")) / "kernels"


@cache
def fingerprint(source: Path) -> str:
    """A hash of a module and of every Kibitz module that it imports, however indirectly.

    Numba's own key is the one file, so a change to a callee elsewhere would go unnoticed.
    """
    seen, waiting = set(), [source]
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            waiting.extend(_imports(path))
    digest = hashlib.sha256(numba.__version__.encode())
    for content in sorted(path.read_bytes() for path in seen):
        digest.update(content)
    return digest.hexdigest()[:16]


@cache
def _imports(source: Path) -> list[Path]:
    return [path for node in ast.parse(source.read_bytes()).body for path in _imported(node)]


def _imported(node: ast.stmt) -> Iterator[Path]:
    """The files behind `from kibitz.x import y`, the one form of import that Kibitz uses."""
    if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("kibitz."):
        module = PACKAGE.joinpath(*str(node.module).split(".")[1:])
        for alias in node.names:
            files = module / f"{alias.name}.py", module.with_suffix(".py"), module / "__init__.py"
            yield from [path for path in files if path.is_file()][:1]


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """A folder for each version of the source, so that two checkouts never read each other's."""

    def __init__(self, function: Callable[..., Any], source: str) -> None:
        self._py_file = source
        self._line = function.__code__.co_firstlineno
        self._stamp = fingerprint(Path(source))
        self._folder = cache_folder() / f"{function.__module__}-{self._stamp}"

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator | None":
        return cls(function, source) if Path(source).is_file() else None

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return str(self._line)


class _CacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes: ClassVar = [_Locator]


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """The cache only saves time, so a damaged or unwritable one must not stop anything."""

    _impl_class = _CacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


class _Notice(event.Listener):  # type: ignore[misc]
    """Tells the user why a first run is slow. Numba holds a lock around these calls."""

    def __init__(self) -> None:
        self._depth = 0
        self._task = ExitStack()

    def on_start(self, _: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._task.enter_context(progress.task("Compiling (first run only)"))
            if gc.isenabled():  # looking for garbage is a tenth of the time of compiling
                gc.disable()
                self._task.callback(gc.enable)

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._task.close()


event.register("numba:compile", _Notice())
