"""The solver for the outcomes of any strict deck's deals. It stops at the first good move.

When a lead is picked up, the leader is left with a part of the same hand. So hands are taken in
increasing order, which puts the parts first. That settles a deal in about six tries, not 24.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.native.bits import highest
from kibitz.core.native.jit import kernel
from kibitz.core.native.vectors import CACHE_LINE, aligned_zeros
from kibitz.core.runtime.machine import in_threads
from kibitz.core.runtime.progress import Advance
from kibitz.shed.exact.solver import PER_BYTE, Masks, Solver
from kibitz.shed.exact.value import DRAWN, LOST, WON

Outcomes = NDArray[np.uint8]

DEALS_PER_CALL = 2**16  # a whole number of bytes, so that no two threads write to one


class Deals(Solver):
    name = "deals"

    def estimate(self) -> tuple[float, float]:
        return 3e-8 * 2.24**self.scope.deck.size, 0

    def order(self) -> Masks:
        return np.zeros(1, np.int64)

    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        deals = 1 << self.scope.deck.size
        outcomes = aligned_zeros((max(CACHE_LINE, deals // PER_BYTE),), np.uint8)
        size, work = self.tasks(outcomes)
        undecided, changed = dict.fromkeys(range(0, deals, size), size), True
        while changed:
            changed, starts = False, [start for start in undecided if undecided[start]]
            for start, decided in zip(starts, in_threads(work, starts), strict=True):
                undecided[start] -= decided
                advance(decided / deals)
                changed |= decided > 0
        yield outcomes[: -(-deals // PER_BYTE)]

    def tasks(self, outcomes: Outcomes) -> tuple[int, Callable[[int], int]]:
        """How many deals a task has, and a pass over the task that starts with a given hand."""
        deck = self.scope.deck
        size, above = min(DEALS_PER_CALL, deck.cards + 1), np.array([*deck.above, deck.cards])
        return size, lambda at: decide(outcomes, above, deck.normal_play or None, at, at + size)


@kernel
def decide(
    outcomes: Outcomes, above: NDArray[np.int64], normal_play: bool | None, start: int, stop: int
) -> int:
    """Try each deal in a range that still counts as a draw. Returns how many were decided.

    `above` has the cards that beat each card, and last every card, which an empty pile allows.
    `normal_play` is True or None, since None compiles its checks away.
    """
    decided = 0
    for hand in range(start, stop):
        if _outcome(outcomes, hand) != DRAWN:
            continue
        if normal_play is not None and hand == above[len(above) - 1]:
            outcome = LOST
        elif not hand or _can_force(outcomes, above, normal_play, hand, True):
            outcome = WON
        elif _can_force(outcomes, above, normal_play, hand, False):
            continue
        else:
            outcome = LOST
        outcomes[hand >> 2] |= outcome << 2 * (hand & 3)
        decided += 1
    return decided


@kernel(inline=True)
def _can_force(
    outcomes: Outcomes, above: NDArray[np.int64], normal_play: bool | None, hand: int, win: bool
) -> bool:
    """Whether the leader can force a win or, if not `win`, a draw at least.

    The pile is a chain, so it is also the stack of this depth-first search.
    """
    opponent, pile, untried = above[len(above) - 1] ^ hand, 0, hand
    while True:
        if untried:
            top = highest(untried)
            untried ^= 1 << top
            # If the other player picks this card up, the mover leads again without it.
            outcome = _outcome(outcomes, hand ^ 1 << top)
            if outcome == WON or (outcome == DRAWN and not win):
                hand, opponent, pile, win = opponent, hand ^ 1 << top, pile | 1 << top, not win
                untried = hand & above[top]
                if normal_play is not None and not opponent:  # a last card has no answer
                    untried = 0
        elif not pile & pile - 1:
            return pile != 0
        else:  # nothing answers the last card, so the card before it was a failure
            answer = 1 << highest(pile)
            failure = 1 << highest(pile ^ answer)
            hand, opponent, pile = hand | failure, opponent | answer, pile ^ answer ^ failure
            untried = hand & failure - 1 & (above[highest(pile)] if pile else hand)


@kernel(inline=True)
def _outcome(outcomes: Outcomes, hand: int) -> int:
    outcome: int = outcomes[np.uint64(hand >> 2)] >> 2 * (hand & 3) & 3
    return outcome
