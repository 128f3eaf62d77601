"""One function as LLVM code, in which the functions that it calls are only named.

A callee's annotation says what it returns, so its callers need not wait for it. That lets several
processes translate one kernel, and makes a recursive call like any other.
"""

import hashlib
import inspect
import pickle
import re
from functools import cache
from typing import Any, get_args, get_origin

import numba
from llvmlite import binding as llvm
from numba import types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.funcdesc import ExternalFunctionDescriptor

from kibitz.core.native.jit import MARKS
from kibitz.core.native.machine_code import target_machine

Callee = tuple[str, str, bytes]  # its module, its name and its arguments' types, pickled
Translation = tuple[str, bytes, dict[str, Callee]]  # a symbol, its bitcode and whom it calls

# Of numba's usual passes, kernels need only these: they have no closures or array expressions.
PASSES = {
    "translate_bytecode",
    "fixup_args",
    "rewrite_semantic_constants",
    "dead_branch_prune",
    "generic_rewrites",
    "reconstruct_ssa",
    "nopython_type_inference",
    "strip_phis",
    "inline_overloads",
    "native_lowering",
    "nopython_backend",
}
_CALLEES: dict[str, Callee] = {}


class _Remembering:
    """Numba's typing context, which would work out the type of the same sum thousands of times."""

    def __init__(self, typing: Any) -> None:
        self._typing = typing
        self._known: dict[Any, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._typing, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        # An index may be a slice, which has no hash.
        if keywords or not all(isinstance(each, types.Type | int | str) for each in arguments):
            return self._typing.resolve_function_type(function, arguments, keywords)
        if (call := (function, *arguments)) not in self._known:
            self._known[call] = self._typing.resolve_function_type(function, arguments, keywords)
        return self._known[call]


_remembering = cache(_Remembering)


class _Pipeline(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        self.state.typingctx = _remembering(self.state.typingctx)
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [each for each in pipeline.passes if each[0].name() in PASSES]
        pipeline.finalize()
        return [pipeline]


# No kernel owns an array, so none has to count references, which `_nrt` would do.
OPTIONS = {
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
    "pipeline_class": _Pipeline,
}


def translation(marked: Any, arguments: tuple[Any, ...]) -> Translation:
    compiled = _compiled(marked, arguments)
    name = compiled.overloads[arguments].fndesc.mangled_name
    code, symbol = compiled.inspect_llvm(arguments), _symbol(marked, arguments)
    return standing_alone(code, name, symbol, MARKS[marked].inline)


def standing_alone(code: str, name: str, symbol: str, inline: bool) -> Translation:
    """Numba's code for a function, with `symbol` as its only name, and tidied for linking."""
    code = re.sub(rf"^declare .*@{re.escape(symbol)}\(.*", "", code, flags=re.M)  # if it recurs
    module = llvm.parse_assembly(code.replace(name, symbol))
    named = {each.name for each in module.functions if each.is_declaration}
    callees = {each: _CALLEES[each] for each in named & _CALLEES.keys()}
    for each in *module.functions, *module.global_variables:
        if each.name != symbol and not each.is_declaration:
            each.linkage = "internal"
    if inline:
        module.get_function(symbol).add_function_attribute("alwaysinline")
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(target_machine(), llvm.PipelineTuningOptions()))
    return symbol, module.as_bitcode(), callees


def signature_of(marked: Any, arguments: tuple[Any, ...]) -> Any:
    if declared := _declared_return(marked):
        return declared(*arguments)
    plain = _plain(arguments)
    return _compiled(marked, plain).overloads[plain].signature.return_type(*arguments)


def emit_call(marked: Any, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    arguments = _plain(signature.args)
    symbol = _symbol(marked, arguments)
    _CALLEES[symbol] = marked.__module__, marked.__qualname__, pickle.dumps(arguments)
    # Numba loads all that it translates, so each name needs an address. It is never called here.
    llvm.add_symbol(symbol, 1)
    callee = ExternalFunctionDescriptor(symbol, signature.return_type, arguments)
    return context.call_internal(builder, callee, signature, values)


def _plain(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """An array in a struct is passed as any other, so one translation can serve both."""
    return tuple(
        types.Array(each.dtype, each.ndim, "C") if isinstance(each, types.NestedArray) else each
        for each in arguments
    )


@cache
def _compiled(marked: Any, arguments: tuple[Any, ...]) -> Any:
    function, declared = inspect.unwrap(marked), _declared_return(marked)
    options = OPTIONS | {"no_cpython_wrapper": True, "fastmath": MARKS[marked].fastmath}
    return numba.njit(declared(*arguments) if declared else arguments, **options)(function)


def _declared_return(marked: Any) -> Any:
    return _declared(inspect.unwrap(marked).__annotations__.get("return", Any))


def _declared(hint: Any) -> Any:
    """Numba's type for a return annotation. Floats and vectors have several, so it must infer."""
    if get_origin(hint) is tuple:
        items = [_declared(item) for item in get_args(hint)]
        return types.BaseTuple.from_types(items) if all(items) else None
    return {None: types.none, bool: types.boolean, int: types.int64}.get(hint)


def _symbol(marked: Any, arguments: tuple[Any, ...]) -> str:
    digest = hashlib.sha256(str(arguments).encode()).hexdigest()[:16]
    return f"{marked.__module__}.{marked.__qualname__}.{digest}"
