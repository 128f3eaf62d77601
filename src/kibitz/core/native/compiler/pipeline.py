"""From a Python function to LLVM code, by as little of numba's pipeline as a kernel needs.

Numba would also count references, and optimise, compile and load each function alone. Here the
code is only kept, for `linking`. This nearly halves the time that compiling takes.
"""

from copy import copy
from functools import cache
from typing import Any

from numba.core import ir, typed_passes, untyped_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.cgutils import alloca_once
from numba.core.codegen import CPUCodeLibrary
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import Lower


class Library(CPUCodeLibrary):  # type: ignore[misc]
    """One function's code, and the libraries that it calls."""

    def __init__(self, context: Any) -> None:
        super().__init__(context.codegen(), "kernel")
        self.callees: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self._code = str(module)

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)

    def get_llvm_str(self) -> str:
        return self._code


class _Lowering(Lower):  # type: ignore[misc]
    """Keeps a variable in memory only if it changes, which leaves LLVM less to undo."""

    def init(self) -> None:
        self._values: dict[str, Any] = dict.fromkeys(_assigned_once(self.func_ir.blocks))
        self._slots: dict[str, Any] = {}

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._values:
            self._values[name] = value
        else:
            self.builder.store(value, self._slot(name))

    def loadvar(self, name: str) -> Any:
        return self._values[name] if name in self._values else self.builder.load(self._slot(name))

    def _slot(self, name: str) -> Any:
        if name not in self._slots:
            of_type = self.context.get_value_type(self.typeof(name))
            self._slots[name] = alloca_once(self.builder, of_type)
        return self._slots[name]


def _assigned_once(blocks: dict[int, Any]) -> set[str]:
    """The variables with one assignment, which precedes each use both in the text and when run."""
    dominators = compute_cfg_from_blocks(blocks).dominators()
    assigned_in: dict[str, int] = {}
    others: set[str] = set()
    for label, block in sorted(blocks.items()):
        for statement in block.body:
            names = [variable.name for variable in statement.list_vars()]
            if is_assignment := isinstance(statement, ir.Assign):
                names.remove(target := statement.target.name)
            others.update(name for name in names if assigned_in.get(name) not in dominators[label])
            if is_assignment and target in assigned_in:
                others.add(target)
            elif is_assignment:
                assigned_in[target] = label
    return assigned_in.keys() - others


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "kibitz_lowering"
    lowering_class = _Lowering


PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    _LoweringPass,
    typed_passes.NoPythonBackend,
)


@cache
def _remembering(typing: Any) -> Any:
    """A copy of numba's typing context that works out the signature of each call only once."""
    remembering, known = copy(typing), dict[Any, Any]()

    def resolve(function: Any, arguments: Any, keywords: Any) -> Any:
        call = function, tuple(arguments), tuple(dict(keywords).items())
        try:
            signature = known.get(call)
        except TypeError:  # an index may be a slice, which has no hash
            return typing.resolve_function_type(function, arguments, keywords)
        if signature is None:
            signature = known[call] = typing.resolve_function_type(function, arguments, keywords)
        return signature

    remembering.resolve_function_type = resolve
    return remembering


class _Pipeline(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        self.state.library = Library(self.state.targetctx)
        self.state.typingctx = _remembering(self.state.typingctx)
        self.state.flags.no_compile = True
        passes = PassManager("kernel")
        for each in PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        # Numba insists on a built-in function to call, though here it never will.
        return super().compile_extra(function)._replace(entry_point=id)


# No kernel owns an array, so none has to count references, which `_nrt` would do.
OPTIONS = {
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "_nrt": False,
    "pipeline_class": _Pipeline,
}
