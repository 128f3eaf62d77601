"""The kernels for the outcomes of deals under the strict rule: a search of one trick for each."""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import highest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.outcomes import DRAWN, LOST, WON

Outcomes = NDArray[np.uint8]


@kernel(allocates=False)
def decide(outcomes: Outcomes, above: NDArray[np.int64], start: int, stop: int) -> int:
    """Try each deal in a range that still counts as a draw. Returns how many were decided.

    `above` has the cards that beat each card, and last every card, which an empty pile allows.
    """
    decided = 0
    for hand in range(start, stop):
        if _outcome(outcomes, hand) != DRAWN:
            continue
        if not hand or _can_force(outcomes, above, hand, True):
            outcome = WON
        elif _can_force(outcomes, above, hand, False):
            continue
        else:
            outcome = LOST
        outcomes[hand >> 2] |= outcome << 2 * (hand & 3)
        decided += 1
    return decided


@kernel(inline=True, allocates=False)
def _can_force(outcomes: Outcomes, above: NDArray[np.int64], hand: int, win: bool) -> bool:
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
        elif not pile & pile - 1:
            return pile != 0
        else:  # nothing answers the last card, so the card before it was a failure
            answer = 1 << highest(pile)
            failure = 1 << highest(pile ^ answer)
            hand, opponent, pile = hand | failure, opponent | answer, pile ^ answer ^ failure
            untried = hand & failure - 1 & (above[highest(pile)] if pile else hand)


@kernel(inline=True, allocates=False)
def _outcome(outcomes: Outcomes, hand: int) -> int:
    outcome: int = outcomes[np.uint64(hand >> 2)] >> 2 * (hand & 3) & 3
    return outcome
