"""The solver for outcomes with no talon. It stops at the first good move, and so beats a sweep.

Hands are taken in increasing order, so that a hand comes after every part of it: what is left
when a lead is picked up. That settles a deal in about six tries, where the reverse takes 24.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.runtime.machine import in_threads
from kibitz.core.runtime.progress import Advance
from kibitz.shed.exact.leads import decide
from kibitz.shed.exact.plan import PER_BYTE, Masks, Solver

DEALS_PER_CALL = 2**16  # a whole number of bytes, so that no two threads write to one


class Deals(Solver):
    name = "deals"

    def estimate(self) -> tuple[float, float]:
        return 3e-8 * 2.24**self.scope.deck.size, self.scope.table_bytes

    def order(self) -> Masks:
        return np.zeros(1, np.int64)

    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        deck = self.scope.deck
        deals, above = 1 << deck.size, np.array([*deck.above, deck.cards], np.int64)
        outcomes = np.zeros(-(-deals // PER_BYTE), np.uint8)

        def work(start: int) -> int:
            return decide(outcomes, above, start, min(start + DEALS_PER_CALL, deals))

        changed = True
        while changed:
            changed = False
            for decided in in_threads(work, range(0, deals, DEALS_PER_CALL)):
                advance(decided / deals)
                changed |= decided > 0
        yield outcomes
