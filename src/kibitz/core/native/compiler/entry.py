"""The C function through which Python calls a kernel.

It takes the tuple of arguments and returns the answer, as Python objects. It reads and makes them
with CPython's stable interface, and releases the GIL while the kernel runs.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from kibitz.core.native.compiler.translating import OPTIONS, Translation, standing_alone
from kibitz.core.native.machine_code import ENTRY

BYTE, INT, WORD, REAL = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.DoubleType()
POINTER, WORDS = BYTE.as_pointer(), WORD.as_pointer()
# CPython's `Py_buffer`, with the places of the fields that are read.
BUFFER = ir.LiteralStructType([POINTER] * 2 + [WORD] * 2 + [INT] * 2 + [WORDS] * 5)
DATA, SHAPE, STRIDES = 0, 7, 8
WITH_STRIDES = 0x18

_release_gil = types.ExternalFunction("PyEval_SaveThread", types.voidptr())
_take_gil = types.ExternalFunction("PyEval_RestoreThread", types.void(types.voidptr))
_fail = types.ExternalFunction("PyErr_BadArgument", types.intc())


def entry_of(kernel: Any, arguments: tuple[Any, ...]) -> Translation:
    given = types.Tuple(arguments)

    @intrinsic  # type: ignore[untyped-decorator]
    def read(typing: Any, pointer: Any) -> Any:
        return given(pointer), lambda *at: _Python(*at[:2]).read(given, at[3][0])

    def entry(arguments: Any) -> Any:
        values = read(arguments)
        thread = _release_gil()
        try:
            answer = kernel(*values)
        except:  # noqa: E722  (numba's own checks raise, as for a range with a step of 0)
            _take_gil(thread)
            _fail()
            return _make(None)
        _take_gil(thread)
        return _make(answer)

    options = OPTIONS | {"no_cfunc_wrapper": False}
    compiled = numba.cfunc(types.voidptr(types.voidptr), **options)(entry)
    _, code, _ = standing_alone(compiled.inspect_llvm(), compiled.native_name, ENTRY, inline=False)
    return ENTRY, code, {}  # the kernel that it calls is a job already


def type_of(kind: Any) -> Any:
    """Numba's type for what `machine_code` tells of an argument."""
    if isinstance(kind, type):
        return numba.typeof(kind())
    family, own, *details = kind
    if family is tuple:
        return types.BaseTuple.from_types([type_of(item) for item in details[1:]], own)
    if family is np.void:
        return numba.from_dtype(own)
    dimensions, is_contiguous = details
    return types.Array(numba.from_dtype(own), dimensions, "C" if is_contiguous else "A")


@intrinsic  # type: ignore[untyped-decorator]
def _make(typing: Any, answer: Any) -> Any:
    return types.voidptr(answer), lambda *at: _Python(*at[:2]).make(answer, at[3][0])


class _Python:
    """Writes the instructions that turn Python's objects into numba's values, and back."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.emit = context, builder

    def read(self, of_type: Any, source: Any) -> Any:
        if isinstance(of_type, types.BaseTuple):
            items = [
                self.read(item, self._call("PyTuple_GetItem", POINTER, source, WORD(place)))
                for place, item in enumerate(of_type)
            ]
            return self.context.make_tuple(self.emit, of_type, items)
        if isinstance(of_type, types.Buffer | types.Record):
            return self._read_buffer(of_type, source)
        if of_type == types.none:
            return self.context.get_dummy_value()
        if isinstance(of_type, types.Float):
            number, read_as = self._call("PyFloat_AsDouble", REAL, source), types.float64
        elif of_type == types.boolean:
            number, read_as = self._call("PyObject_IsTrue", INT, source), types.int32
        else:
            number, read_as = self._call("PyLong_AsUnsignedLongLongMask", WORD, source), types.int64
        return self.context.cast(self.emit, number, read_as, of_type)

    def _read_buffer(self, of_type: Any, source: Any) -> Any:
        emit, view = self.emit, self.emit.alloca(BUFFER)
        self._call("PyObject_GetBuffer", INT, source, view, INT(WITH_STRIDES))
        data, shape, strides = (
            emit.extract_value(emit.load(view), field) for field in (DATA, SHAPE, STRIDES)
        )
        if isinstance(of_type, types.Record):
            value = emit.bitcast(data, self.context.get_value_type(of_type))
        else:
            array = self.context.make_array(of_type)(self.context, emit)
            row = ir.ArrayType(WORD, of_type.ndim).as_pointer()
            array.data = emit.bitcast(data, array.data.type)
            array.shape = emit.load(emit.bitcast(shape, row))
            array.strides = emit.load(emit.bitcast(strides, row))
            array.itemsize = WORD(self.context.get_abi_sizeof(array.data.type.pointee))
            array.nitems = WORD(1)
            for axis in range(of_type.ndim):
                array.nitems = emit.mul(array.nitems, emit.extract_value(array.shape, axis))
            value = array._getvalue()
        # The caller's tuple keeps the memory alive.
        self._call("PyBuffer_Release", ir.VoidType(), view)
        return value

    def make(self, of_type: Any, value: Any) -> Any:
        if isinstance(of_type, types.BaseTuple):
            made = self._call("PyTuple_New", POINTER, WORD(len(of_type)))
            for place, item in enumerate(of_type):
                item = self.make(item, self.emit.extract_value(value, place))
                self._call("PyTuple_SetItem", INT, made, WORD(place), item)
            return made
        if of_type == types.none:
            nothing = self.context.insert_const_string(self.emit.module, "")
            return self._call("Py_BuildValue", POINTER, nothing)
        name, wide = {
            types.Boolean: ("PyBool_FromLong", types.int64),
            types.Float: ("PyFloat_FromDouble", types.float64),
            types.Integer: ("PyLong_FromLongLong", types.int64),
        }[type(types.unliteral(of_type))]
        if of_type == types.uint64:
            name = "PyLong_FromUnsignedLongLong"
        return self._call(name, POINTER, self.context.cast(self.emit, value, of_type, wide))

    def _call(self, name: str, answer: Any, *arguments: Any) -> Any:
        signature = ir.FunctionType(answer, [argument.type for argument in arguments])
        known = self.emit.module.globals.get(name)
        return self.emit.call(known or ir.Function(self.emit.module, signature, name), arguments)
