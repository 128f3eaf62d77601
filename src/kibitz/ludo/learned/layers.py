"""A layer of the network: UNITS numbers, which kernels keep in vector registers.

Layers add, subtract and multiply, with each other or with a float on the right.

Each function says in NumPy what it computes, and `_Layer` writes the same as instructions. The two
round alike, on any processor that has a fused multiply-add.
"""

import operator
from functools import reduce
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import Kind, vectorising

Floats: TypeAlias = NDArray[np.float32]
Layer: TypeAlias = Floats

UNITS = 32
SUMS = 4  # a dense layer has so many partial sums, so that additions need not wait for each other


class _Layer(Kind):
    dtype, length = "float32", UNITS
    operators: ClassVar = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul"}

    def operate(self, name: str, *operands: Any) -> Any:
        layers = (each if each.type == self.type else self.spread(each) for each in operands)
        return getattr(self.emit, name)(*layers)

    def floats_of(self, lanes: Any) -> Any:
        return self.emit.sitofp(lanes, self.type)

    def plus_row(self, layer: Any, rows: Any, index: Any) -> Any:
        return self.emit.fadd(layer, self.load(rows, index))

    def plus(self, layer: Any, other: Any, amount: Any) -> Any:
        return self.call("fmuladd", other, self.spread(amount), layer)

    def dense(self, total: Any, weights: Any, first: Any, layers: Any, source: Any) -> Any:
        word, sums = self.ir.IntType(64), [total, *[self.all_of(0)] * (SUMS - 1)]
        amounts = self.emit.bitcast(self.row(layers, source), self.type.element.as_pointer())
        for unit in range(UNITS):
            amount = self.emit.load(self.emit.gep(amounts, [word(unit)]))
            row = self.load(weights, self.emit.add(first, word(unit)))
            sums[unit % SUMS] = self.plus(sums[unit % SUMS], row, amount)
        return reduce(self.emit.fadd, sums)

    def squareplus(self, layer: Any) -> Any:
        root = self.call("sqrt", self.call("fmuladd", layer, layer, self.all_of(1)))
        return self.emit.fmul(self.emit.fadd(layer, root), self.all_of(0.5))

    def squareplus_backward(self, gradient: Any, layer: Any) -> Any:
        square = self.emit.fmul(layer, layer)
        derivative = self.emit.fdiv(square, self.emit.fadd(square, self.all_of(0.25)))
        return self.emit.fmul(gradient, derivative)

    def dot(self, layer: Any, other: Any) -> Any:
        terms, half = self.emit.fmul(layer, other), UNITS
        while half := half // 2:
            low, high = (self.shuffled(terms, [*range(at, at + half)]) for at in (0, half))
            terms = self.emit.fadd(low, high)
        return self.emit.extract_element(terms, self.ir.IntType(32)(0))


vectorised = vectorising(_Layer)


@vectorised
def load(layers: Floats, index: int) -> Layer:
    layer: Layer = layers[index].copy()
    return layer


@vectorised
def store(layers: Floats, index: int, layer: Layer) -> None:
    layers[index] = layer


@vectorised
def floats_of(lanes: NDArray[np.int16]) -> Layer:
    """There are as many units as a board has slots, so a layer also serves as a float for each."""
    return lanes.astype(np.float32)


@vectorised
def plus_row(layer: Layer, rows: Floats, index: int) -> Layer:
    """An index of -1 adds nothing. For that, a row of zeros must lie just before the others."""
    return layer if index < 0 else layer + rows[index]


@vectorised
def plus(layer: Layer, other: Layer, amount: float) -> Layer:
    if amount == 0:
        return layer
    product = other.astype(np.float64) * float(np.float32(amount))  # exact: only the sum is rounded
    return (product + layer.astype(np.float64)).astype(np.float32)


@vectorised
def dense(total: Layer, weights: Floats, first: int, layers: Floats, source: int) -> Layer:
    """`plus` each row of weights from the `first`, times a unit of one of the `layers`."""
    sums = np.zeros((SUMS, UNITS), np.float32)
    sums[0] = total
    products = weights[first : first + UNITS] * layers[source, :, None].astype(np.float64)
    for terms in products.reshape(-1, SUMS, UNITS):
        terms += sums
        sums[...] = terms
    return reduce(operator.add, sums)


@vectorised
def squareplus(layer: Layer) -> Layer:
    """A rectifier without the kink (Barron, 2021).

    Moves differ so little that they are ranked by the network's gradient; kinks make it rough.
    """
    root = np.sqrt((np.square(layer, dtype=np.float64) + 1).astype(layer.dtype))
    return (layer + root) * 0.5


@vectorised
def squareplus_backward(gradient: Layer, layer: Layer) -> Layer:
    """The gradient at the input of `squareplus`, given that at its output, which was `layer`."""
    return np.asarray(gradient * layer**2 / (layer**2 + 0.25), np.float32)


@vectorised
def dot(layer: Layer, other: Layer) -> float:
    terms = layer * other
    while half := len(terms) // 2:
        terms = terms[:half] + terms[half:]
    return float(terms[0])
