"""From numba's LLVM code to an object file that stands alone.

Numba would optimise each kernel alone, and again inside each of its callers. It is told not to
optimise at all, and the whole is optimised once, here.
"""

import re
from collections.abc import Sequence
from typing import Any

from llvmlite import binding as llvm

from kibitz.core.native.machine_code import ENTRY, target_machine

# A `cfunc` reports an error through numba's helpers, starting with this. An entry lets none out.
NO_ERRORS = "define void @numba_gil_ensure(ptr %state) { unreachable }"


def object_code(functions: Sequence[bytes]) -> bytes:
    module, machine = llvm.parse_bitcode(functions[0]), target_machine()
    for other in *map(llvm.parse_bitcode, functions[1:]), llvm.parse_assembly(NO_ERRORS):
        module.link_in(other)
    for each in module.functions:
        if each.name != ENTRY and not each.is_declaration:
            each.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    _check_that_it_stands_alone(module)
    return bytes(machine.emit_object(module))


def _check_that_it_stands_alone(module: Any) -> None:
    """The process that runs it has neither numba's helpers nor this process's addresses."""
    for each in *module.functions, *module.global_variables:
        is_helper = each.is_declaration and re.search("numba|NRT|kibitz", each.name)
        if is_helper or each.name.startswith("numba.dynamic"):
            raise TypeError(f"a kernel cannot depend on {each.name}")
