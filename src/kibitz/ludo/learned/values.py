"""What a position is worth, by player: the winning chance, and the expected figures and score."""

from math import prod
from typing import Any

import numpy as np

from kibitz.core.native.vectors import Kind, vectorising
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.rules.board import SEATS

WIN, FIGURES, SCORE = range(3)
VALUES = 3, SEATS


def new_values() -> Floats:
    return np.zeros(VALUES, np.float32)


class _Values(Kind):
    dtype, length = "float32", prod(VALUES)

    def blend(self, values: Any, kept: Any, other: Any, added: Any) -> None:
        first = self.ir.IntType(64)(0)
        own = self.emit.fmul(self.load(values, first), self.spread(kept))
        others = self.emit.fmul(self.load(other, first), self.spread(added))
        self.store(values, first, self.emit.fadd(own, others))


@vectorising(_Values)
def blend(values: Floats, kept: float, other: Floats, added: float) -> None:
    values[...] = values * np.float32(kept) + other * np.float32(added)
