"""Hinting to the processor that some memory will soon be wanted."""

from typing import Any

from kibitz.core.native.jit import intrinsic


def emit_prefetch(builder: Any, address: Any) -> Any:
    from llvmlite import ir

    byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [byte], signature)
    builder.call(hint, [builder.inttoptr(address, byte), word(0), word(2), word(1)])
    return address


@intrinsic(emit_prefetch)
def prefetch(address: int) -> int:
    """For one cache line. The address need not be in any array."""
    return address
