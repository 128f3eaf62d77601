"""A small number for each of LANES games, which kernels keep in one vector register.

Lanes add, subtract, multiply and compare, with each other or with an integer on the right. A
comparison gives flags, which take `&`, `|` and `~`. In Python both are NumPy arrays.
"""

import operator
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import Kind, vectorising

Lanes: TypeAlias = NDArray[np.int8]
Flags: TypeAlias = Any

LANES = 32


class _Lanes(Kind):
    """A flag that is set has every bit set."""

    dtype, length = "int8", LANES
    operators: ClassVar = {
        operator.add: "add",
        operator.sub: "sub",
        operator.mul: "mul",
        operator.and_: "and_",
        operator.or_: "or_",
        operator.invert: "not_",
        operator.eq: "==",
        operator.ne: "!=",
        operator.lt: "<",
        operator.le: "<=",
        operator.gt: ">",
        operator.ge: ">=",
    }

    def operate(self, name: str, *operands: Any) -> Any:
        lanes = map(self._lanes, operands)
        if name.isidentifier():
            return getattr(self.emit, name)(*lanes)
        return self.emit.sext(self.emit.icmp_signed(name, *lanes), self.type)

    def where(self, flags: Any, chosen: Any, otherwise: Any) -> Any:
        are_set = self.emit.icmp_signed("<", flags, self.all_of(0))
        return self.emit.select(are_set, self._lanes(chosen), self._lanes(otherwise))

    def anywhere(self, flags: Any) -> Any:
        return self.emit.not_(self.none(self.emit.icmp_signed("<", flags, self.all_of(0))))

    def _lanes(self, value: Any) -> Any:
        if value.type == self.type:
            return value
        return self.spread(self.emit.trunc(value, self.type.element))


vectorised = vectorising(_Lanes)


@vectorised
def load(rows: NDArray[np.int8], index: int) -> Lanes:
    return np.array(rows[index])


@vectorised
def store(rows: NDArray[np.int8], index: int, lanes: Lanes) -> None:
    rows[index] = lanes


@vectorised
def where(flags: Flags, chosen: Lanes | int, otherwise: Lanes | int) -> Lanes:
    return np.where(flags, chosen, otherwise).astype(np.int8)


@vectorised
def anywhere(flags: Flags) -> bool:
    return bool(flags.any())
