"""From numba's LLVM code to an object file that stands alone.

Numba would optimise each kernel alone, and again inside each of its callers. It is told not to
optimise at all, and the whole is optimised once, here.
"""

from collections import deque
from typing import Any

from llvmlite import binding as llvm

from kibitz.core.native.compiler.pipeline import Library
from kibitz.core.native.machine_code import ENTRY, target_machine


def object_code(entry: Library) -> bytes:
    module, machine = _linked(entry), target_machine()
    for each in *module.functions, *module.global_variables:
        if not each.is_declaration and each.name != ENTRY:
            each.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    _check_that_it_stands_alone(module)
    return bytes(machine.emit_object(module))


def _linked(entry: Library) -> Any:
    libraries = [entry]
    for library in libraries:
        if isinstance(library, Library):  # each of numba's own has its callees inside it
            libraries += [each for each in dict.fromkeys(library.callees) if each not in libraries]
    modules = deque(llvm.parse_assembly(library.get_llvm_str()) for library in libraries)
    while len(modules) > 1:  # in pairs, since each link reads all of both modules
        modules.append(modules.popleft())
        modules[-1].link_in(modules.popleft())
    modules[0].verify()
    return modules[0]


def _check_that_it_stands_alone(module: Any) -> None:
    """The process that runs it has neither numba's helpers nor this process's addresses."""
    for each in *module.functions, *module.global_variables:
        is_helper = each.is_declaration and ("numba" in each.name or "NRT" in each.name)
        if is_helper or each.name.startswith("numba.dynamic"):
            raise TypeError(f"a kernel cannot depend on {each.name}")
