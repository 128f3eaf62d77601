"""Running a kernel's own source as plain Python, on the arrays that its machine code would use.

NumPy's integers are slow, and overflow where a kernel's widen to 64 bits. So the source is given
views whose items are Python's integers. Arrays of floats and of `uint64` stay as they are.

Two things still differ, and a kernel that is given `small_work` must avoid them. Integers do not
wrap, except as `np.uint64`. And a float32 with one of Python's numbers gives a float32, not a
float64: widen it with `np.float64`.
"""

from collections.abc import Callable, Iterator
from functools import cache
from inspect import unwrap
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import MARKS


def interpreted(kernel: Any) -> Callable[..., Any]:
    """The kernel as a Python function of the same arguments."""
    function = _unwrapped(kernel, {})

    def run(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):  # as in machine code
            answer = function(*map(_view, arguments))
        return answer.item() if isinstance(answer, np.generic) else answer

    return run


def _unwrapped(marked: Any, done: dict[Any, Any]) -> Any:
    """A copy of a decorated function that calls others directly, which halves its time."""
    if marked not in done:
        source, known = unwrap(marked), dict[str, Any]()
        done[marked] = FunctionType(
            source.__code__, known, None, source.__defaults__, source.__closure__
        )
        known |= _named(source.__globals__, set(_names(source.__code__)), done)
    return done[marked]


def _named(module: dict[str, Any], names: set[str], done: dict[Any, Any]) -> dict[str, Any]:
    found = {name: module[name] for name in names & module.keys()}
    for name, value in found.items():
        if isinstance(value, ModuleType) and value.__name__.startswith("kibitz."):
            found[name] = SimpleNamespace(**_named(vars(value), names - {name}, done))
        elif callable(value) and value in MARKS and not MARKS[value].vectors:
            found[name] = _unwrapped(value, done)
        else:
            found[name] = _view(value)
    return found


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _view(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_view, value))
    if not isinstance(value, np.ndarray | np.generic):
        return value
    if value.dtype.kind == "f" or value.dtype == np.uint64:
        return value
    if isinstance(value, np.ndarray):
        return value.data if value.ndim == 1 and not value.dtype.names else _Array(value)
    return _struct_type(value.dtype)(value) if value.dtype.names else value.item()


class _Array:
    """What a `memoryview` cannot be: an array with rows, or of structs."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array, self.shape, self.dtype = array, array.shape, array.dtype
        self._items: Any = None if array.dtype.names else array.data
        self._rows: dict[int, Any] = {}

    def __len__(self) -> int:
        return len(self._array)

    def __array__(self, dtype: None = None, copy: None = None) -> NDArray[Any]:
        return self._array

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int:
            if index not in self._rows:
                self._rows[index] = _view(self._array[index])
            return self._rows[index]
        if type(index) is slice:
            return _view(self._array[index])
        try:
            return self._items[index]
        except (TypeError, NotImplementedError):  # more than one item
            return _view(self._array[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        self._array[index] = value


@cache
def _struct_type(layout: np.dtype[Any]) -> type:
    """A struct's arrays become attributes, and its single numbers properties."""
    fields = layout.names or ()
    numbers = [name for name in fields if not layout[name].shape and not layout[name].names]

    def initialise(self: Any, struct: Any) -> None:
        vars(self).update({name: _view(struct[name]) for name in fields}, _struct=struct)

    def number(name: str) -> property:
        return property(
            lambda self: _view(self._struct[name]),
            lambda self, value: self._struct.__setitem__(name, value),
        )

    return type("Struct", (), {"__init__": initialise} | {name: number(name) for name in numbers})
