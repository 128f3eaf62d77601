"""The kernel of `verify`: one position at a time, from the rules, sharing no code with a solver."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import extract, highest
from kibitz.core.native.jit import kernel


class Claims(NamedTuple):
    """A table to be checked. A score is larger for a better result, and 0 for a draw."""

    cards: int
    allowed_on: NDArray[np.int64]  # for each card, those that may follow it in a pile
    starts: NDArray[np.int64]  # by talon
    content: NDArray[np.uint8]
    game_over: int  # the score of a finished game
    step: int  # what a ply takes off a score: 1, or 0 in a table of two-bit outcomes


@kernel
def first_wrong(
    claims: Claims, hands: NDArray[np.int64], talons: NDArray[np.int64], memo: NDArray[np.int64]
) -> int:
    """The index of a position whose score is not that of its best move, or -1 if there is none.

    `memo` has room for every pile, and starts as zeros.
    """
    for index in range(len(hands)):
        hand, talon = hands[index], talons[index]
        opponent, score = claims.cards ^ hand ^ talon, _claimed(claims, hand, talon)
        if not hand | talon:
            is_right = score == claims.game_over
        else:
            memo[0] += 1
            is_right = _can_get(claims, hand, opponent, 0, talon, claims.cards, score, memo)
            memo[0] += 1
            is_right &= not _can_get(
                claims, hand, opponent, 0, talon, claims.cards, score + 1, memo
            )
        if not is_right:
            return index
    return -1


@kernel(allocates=False)
def _can_get(
    claims: Claims,
    hand: int,
    opponent: int,
    pile: int,
    talon: int,
    allowed: int,
    goal: int,
    memo: NDArray[np.int64],
) -> bool:
    """Whether the mover has a move that scores `goal` or more.

    Within one search the pile decides the position. `memo[0]` numbers the search.
    """
    if pile and abs(memo[pile]) == memo[0]:
        return bool(memo[pile] > 0)
    # A move reaches the goal if it leaves the other player a score below this one.
    too_good = 1 - goal - claims.step * (1 if goal > 0 else -1)
    found = pile != 0 and _claimed(claims, opponent, talon) < too_good
    untried = (hand | talon) & allowed
    while untried and not found:
        top = highest(untried)
        card = 1 << top
        untried ^= card
        following = allowed & claims.allowed_on[top]
        found = not _can_get(
            claims, opponent, hand & ~card, pile | card, talon & ~card, following, too_good, memo
        )
    if pile:
        memo[pile] = memo[0] if found else -memo[0]
    return found


@kernel(inline=True, allocates=False)
def _claimed(claims: Claims, hand: int, talon: int) -> int:
    index = claims.starts[talon] + extract(hand, claims.cards ^ talon)
    if claims.step:
        word: int = claims.content[2 * index] + 256 * claims.content[2 * index + 1]
        return (word ^ 0x8000) - 0x8000
    outcome: int = claims.content[index >> 2] >> 2 * (index & 3)
    return claims.game_over * ((outcome & 1) - (outcome >> 1 & 1))
