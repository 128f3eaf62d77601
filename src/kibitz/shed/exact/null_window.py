"""The kernel of `verify`: one position at a time, from the rules, sharing no code with a solver."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import extract, highest
from kibitz.core.native.jit import kernel


class FlatTable(NamedTuple):
    """A table to be checked. A score is larger for a better result, and 0 for a draw."""

    cards: int
    allowed_on: NDArray[np.int64]  # for each card, those that may follow it in a pile
    starts: NDArray[np.int64]  # by talon
    content: NDArray[np.uint8]
    game_over: int  # the score of a finished game
    step: int  # what a ply takes off a score: 1, or 0 in a table of two-bit outcomes


@kernel
def first_mismatch(
    table: FlatTable, hands: NDArray[np.int64], talons: NDArray[np.int64], memo: NDArray[np.int64]
) -> int:
    """The index of a position whose score is not that of its best move, or -1 if there is none.

    `memo` has room for every pile, and starts as zeros.
    """
    for index in range(len(hands)):
        hand, talon = hands[index], talons[index]
        opponent, score = table.cards ^ hand ^ talon, _look_up(table, hand, talon)
        if not hand | talon:
            is_right = score == table.game_over
        else:
            memo[0] += 1
            is_right = can_score(table, hand, opponent, 0, talon, table.cards, score, memo)
            memo[0] += 1
            is_right &= not can_score(table, hand, opponent, 0, talon, table.cards, score + 1, memo)
        if not is_right:
            return index
    return -1


@kernel(allocates=False)
def can_score(
    table: FlatTable,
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
    too_good = 1 - goal - table.step * (1 if goal > 0 else -1)
    found = pile != 0 and _look_up(table, opponent, talon) < too_good
    untried = (hand | talon) & allowed
    while untried and not found:
        top = highest(untried)
        card = 1 << top
        untried ^= card
        following = allowed & table.allowed_on[top]
        found = not can_score(
            table, opponent, hand & ~card, pile | card, talon & ~card, following, too_good, memo
        )
    if pile:
        memo[pile] = memo[0] if found else -memo[0]
    return found


@kernel(inline=True, allocates=False)
def _look_up(table: FlatTable, hand: int, talon: int) -> int:
    index = table.starts[talon] + extract(hand, table.cards ^ talon)
    if table.step:
        word: int = table.content[2 * index] + 256 * table.content[2 * index + 1]
        return (word ^ 0x8000) - 0x8000
    outcome: int = table.content[index >> 2] >> 2 * (index & 3)
    return table.game_over * ((outcome & 1) - (outcome >> 1 & 1))
