"""Null-window searches of one trick over a table: can the mover score so much?

They go one position at a time, straight from the rules, and share no code with a solver. That is
what lets `verify` use them to check one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import extract, highest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.table import Table, in_one_array
from kibitz.shed.exact.value import WIN
from kibitz.shed.rules.position import Deck, allowed_on_each

Numbers = NDArray[np.int64]


class FlatTable(NamedTuple):
    """A table in one array. A score is larger for a better result, and 0 for a draw."""

    cards: int
    allowed_on: Numbers  # for each card, those that may follow it in a pile
    normal_play: bool
    talon: int  # the cards that a talon may hold
    starts: Numbers  # by talon, packed over those
    content: NDArray[np.uint8]
    step: int  # what a ply takes off a score: 1, or 0 in a table of two-bit outcomes


def flat_table(table: Table, talon: int) -> FlatTable:
    """The layers of a table whose talon lies within `talon`."""
    deck, (starts, scores) = table.deck, in_one_array(table, talon)
    allowed_on, step = np.array(allowed_on_each(deck), np.int64), int(scores.dtype == np.int16)
    content = scores.view(np.uint8)
    return FlatTable(deck.cards, allowed_on, deck.normal_play, talon, starts, content, step)


def new_memo(deck: Deck) -> Numbers:
    """Room for every pile, where several lines can build the same one."""
    transposes = deck.rule == "relaxed" and not deck.is_one_suit
    return np.zeros(1 << deck.size if transposes else 1, np.int64)


@kernel
def first_mismatch(table: FlatTable, hands: Numbers, talons: Numbers, memo: Numbers) -> int:
    """The index of a position whose score is not that of its best move, or -1 if there is none."""
    for index in range(len(hands)):
        hand, talon = hands[index], talons[index]
        opponent, score = table.cards ^ hand ^ talon, look_up(table, hand, talon)
        for goal in range(score, score + 2):
            memo[0] += 1
            can = _can_score(table, hand, opponent, 0, talon, table.cards, goal, memo)
            if can != (goal == score):
                return index
    return -1


@kernel
def moves_scoring(
    table: FlatTable, positions: Numbers, goals: Numbers, memo: Numbers, found: Numbers
) -> None:
    """For each position, the moves that score its goal or more.

    A row of `positions` is a hand, a pile and a talon. In `found`, the bit after the last card's
    stands for the pick-up.
    """
    for row in range(len(positions)):
        hand, pile, talon = positions[row, 0], positions[row, 1], positions[row, 2]
        opponent, allowed = table.cards ^ hand ^ pile ^ talon, table.cards
        for top in range(len(table.allowed_on)):
            if pile >> top & 1:
                allowed &= table.allowed_on[top]
        found[row] = 0
        if ending(table, hand, opponent, pile, talon):
            continue
        too_good = _too_good(table, goals[row])
        if pile and look_up(table, opponent, talon) < too_good:
            found[row] = table.cards + 1
        memo[0] += 1
        for top in range(len(table.allowed_on)):
            card = (hand | talon) & allowed & 1 << top
            if card:
                rest, following = hand & ~card, allowed & table.allowed_on[top]
                if not _can_score(
                    table, opponent, rest, pile | card, talon & ~card, following, too_good, memo
                ):
                    found[row] |= card


@kernel
def _can_score(
    table: FlatTable,
    hand: int,
    opponent: int,
    pile: int,
    talon: int,
    allowed: int,
    goal: int,
    memo: Numbers,
) -> bool:
    """Whether the mover can score `goal` or more.

    Within one search the pile decides the position. `memo[0]` numbers the search.
    """
    final = ending(table, hand, opponent, pile, talon)
    if final:
        return final >= goal
    is_memoised = 0 < pile < len(memo)
    if is_memoised and abs(memo[pile]) == memo[0]:
        return bool(memo[pile] > 0)
    too_good = _too_good(table, goal)
    found = pile != 0 and look_up(table, opponent, talon) < too_good
    untried = (hand | talon) & allowed
    while untried and not found:
        top = highest(untried)
        card = 1 << top
        untried ^= card
        following = allowed & table.allowed_on[top]
        found = not _can_score(
            table, opponent, hand & ~card, pile | card, talon & ~card, following, too_good, memo
        )
    if is_memoised:
        memo[pile] = memo[0] if found else -memo[0]
    return found


@kernel(inline=True)
def _too_good(table: FlatTable, goal: int) -> int:
    """A move reaches the goal if it leaves the other player a score below this one."""
    return 1 - goal - table.step * (1 if goal > 0 else -1)


@kernel(inline=True)
def ending(table: FlatTable, hand: int, opponent: int, pile: int, talon: int) -> int:
    """The score of a finished game, or 0."""
    if talon or (hand and opponent):
        return 0
    if table.normal_play:
        return WIN if opponent else table.step - WIN
    return 0 if hand | pile else WIN


@kernel(inline=True)
def index_of(table: FlatTable, hand: int, talon: int) -> int:
    return int(table.starts[extract(talon, table.talon)] + extract(hand, table.cards ^ talon))


@kernel(inline=True)
def look_up(table: FlatTable, hand: int, talon: int) -> int:
    index = index_of(table, hand, talon)
    if table.step:
        word: int = table.content[2 * index] + 256 * table.content[2 * index + 1]
        return (word ^ 0x8000) - 0x8000
    outcome: int = table.content[index >> 2] >> 2 * (index & 3)
    return WIN * ((outcome & 1) - (outcome >> 1 & 1))
