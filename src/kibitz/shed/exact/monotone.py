"""The solver for the outcomes of one suit's deals. It searches only the edge of what is undecided.

Swapping a card for the opponent's next higher one never hurts (docs/shed-proofs.md has the proof).
So a won hand settles every hand that such swaps can **raise** it to, and while a hand is not known
to be won, the hands below it are not worth a search. Lost hands work the same way, downwards.

A **range** is the hands that agree above their `low` lowest cards, and hold `held` of those. Its
best hand holds the highest of them, and its worst the lowest.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import count, highest, lowest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.deals import Deals, Outcomes
from kibitz.shed.exact.value import DRAWN, LOST, WON

Words = NDArray[np.uint32]

# A 32-bit word holds the hands that differ only in the 4 lowest cards, and a cache line in the 8.
WORD_CARDS, LINE_CARDS = 4, 8
PER_WORD, LINE_WORDS = 1 << WORD_CARDS, 1 << LINE_CARDS - WORD_CARDS
# HOLDING[n] marks, in each word of a line, the hands that hold n of the line's cards.
_SIZES = np.bitwise_count(np.arange(1 << LINE_CARDS)).reshape(LINE_WORDS, PER_WORD)
HOLDING = np.array(
    [(held == _SIZES) @ 4 ** np.arange(PER_WORD) for held in range(LINE_CARDS + 1)], np.uint32
)
# A task is the hands that differ only in their low cards. Larger ones rule out more searches.
FEWEST_LOW_CARDS, MOST_LOW_CARDS, HIGH_CARDS = 16, 24, 8
TO_WIN, TO_HOLD = 1 << WON, 1 << WON | 1 << DRAWN  # a player's goal: the outcomes that will do


class Monotone(Deals):
    name = "monotone"

    def estimate(self) -> tuple[float, float]:
        return 1e-8 * 2.13**self.scope.deck.size, 0

    def tasks(self, outcomes: Outcomes) -> tuple[int, Callable[[int], int]]:
        deck, words = self.scope.deck, outcomes.view(np.uint32)
        low = min(deck.size, MOST_LOW_CARDS, max(FEWEST_LOW_CARDS, deck.size - HIGH_CARDS))
        return 1 << low, lambda at: decide(words, deck.cards, deck.normal_play or None, at, low)


@kernel
def decide(words: Words, cards: int, normal_play: bool | None, start: int, low: int) -> int:
    """One pass over a task's hands. Returns how many it decided.

    `normal_play` is True or None, since None compiles its checks away.
    """
    decided = 0
    for held in range(low + 1):
        for mirror in range(0, cards + 1, cards):
            high, some = (start ^ mirror) >> low << low, low - held if mirror else held
            decided += _find_wins(words, cards, normal_play, mirror, high, low, some)
    return decided


@kernel(inline=True)
def _find_wins(
    words: Words, cards: int, normal_play: bool | None, mirror: int, high: int, low: int, held: int
) -> int:
    """Mark the new wins of a range, from its best hands down. Returns how many.

    If `mirror` is every card, the hands are the follower's, and so the leader's losses are found.
    A hand is marked only after those in the range that it can be raised to, so a part of the range
    is won as soon as its worst hand is. A part is split in two by whether it holds its highest low
    card. The parts are searched depth first, and the low cards of `high` record the path taken.
    """
    decided, won, lows = 0, LOST if mirror else WON, (1 << low) - 1
    while True:
        worst, best = high | (1 << held) - 1, high | (1 << held) - 1 << low - held
        if _outcome(words, best ^ mirror) != won:
            if _is_new(words, cards, normal_play, mirror, lows, best):
                decided += _mark(words, mirror, best, 0, 0)
                continue
        elif _outcome(words, worst ^ mirror) != won and (
            low != LINE_CARDS or _has_undecided(words, mirror, high, held)
        ):
            # A lower half has the same worst hand as the whole, which has just failed.
            is_upper_half, fixed = high >> low & 1, lows >> low << low
            if not (is_upper_half and _is_new(words, cards, normal_play, mirror, fixed, worst)):
                high, low, held = high | 1 << low - 1, low - 1, held - 1
                continue
            decided += _mark(words, mirror, high, low, held)
        while True:  # on to the next lower half that has any hands
            if not high & lows:
                return decided
            low = lowest(high)
            high, held = high ^ 1 << low, held + 1
            if held <= low:
                break


@kernel(inline=True)
def _is_new(
    words: Words, cards: int, normal_play: bool | None, mirror: int, among: int, hand: int
) -> bool:
    """Whether an undecided hand now proves to be won.

    It is not searched while a swap `among` some cards would raise it to another undecided hand.
    """
    leader = hand ^ mirror
    if _outcome(words, leader) != DRAWN:
        return False
    raisable = hand & (among & ~hand) >> 1 & among
    while raisable:
        card = raisable & -raisable
        raisable ^= card
        if _outcome(words, leader ^ 3 * card) == DRAWN:
            return False
    if not leader:
        return not mirror
    if normal_play is not None and leader == cards:
        return mirror != 0
    goal = TO_HOLD if mirror else TO_WIN
    return _can_force(words, normal_play, leader, cards ^ leader, goal) == (not mirror)


@kernel(inline=True)
def _can_force(words: Words, normal_play: bool | None, hand: int, other: int, goal: int) -> bool:
    """Whether the leader can reach a goal, whatever the answers in this trick.

    A card is **safe** if its player can bear to see it picked up. Playing a lower one leaves a
    better hand. So the safe cards are the lowest, only the first of a run needs a try, and an
    answer that refutes a card refutes all between the two. The leader's cards are tried from the
    lowest, and the answers from the highest, which are quickest to search and refute most.

    The pile is a chain, so it is also the stack of this depth-first search.
    """
    pile, playable, others_goal = 0, hand, goal ^ TO_WIN ^ TO_HOLD
    while True:
        card = playable & -playable
        if card and goal >> _outcome(words, hand ^ card) & 1:
            answer, untried = 0, other & hand << 1 & -card
            if normal_play is not None and hand == card:  # a last card has no answer
                untried = 0
            while untried and others_goal >> _outcome(words, other ^ untried & -untried) & 1:
                answer = untried & -untried
                untried ^= answer
            while not answer:  # the card will do, so the answer before it has failed
                if not pile:
                    return True
                failure, card = _top_two(pile)
                hand, other, pile = hand | card, other | failure, pile ^ card ^ failure
                untried = other & hand << 1 & -card & failure - 1
                answer = 1 << highest(untried) if untried else 0
            hand, other, pile = hand ^ card, other ^ answer, pile | card | answer
            if normal_play is not None and not other:
                playable = 0
                continue
        elif pile:
            answer, card = _top_two(pile)
            hand, other, pile = hand | card, other | answer, pile ^ card ^ answer
        else:
            return False
        playable = hand & -answer


@kernel(inline=True)
def _top_two(pile: int) -> tuple[int, int]:
    top = 1 << highest(pile)
    return top, 1 << highest(pile ^ top)


@kernel(inline=True)
def _outcome(words: Words, hand: int) -> int:
    return int(words[np.uint64(hand >> WORD_CARDS)]) >> 2 * (hand & PER_WORD - 1) & 3


@kernel(inline=True)
def _has_undecided(words: Words, mirror: int, high: int, held: int) -> bool:
    """Whether a range that lies within one cache line has a hand that is not yet decided."""
    first = (high ^ mirror) >> LINE_CARDS << LINE_CARDS - WORD_CARDS
    size, found = np.uint64(LINE_CARDS - held if mirror else held), 0
    for index in range(LINE_WORDS):
        word = words[np.uint64(first + index)]
        found |= HOLDING[size, index] & ~(word | word >> 1)
    return bool(found)


@kernel(inline=True)
def _mark(words: Words, mirror: int, high: int, low: int, held: int) -> int:
    """Mark a range as won. Returns how many of its hands were undecided."""
    first, size = (high ^ mirror) >> low << low, low - held if mirror else held
    within, marked = (1 << (2 << min(low, WORD_CARDS))) - 1, 0
    for index in range(1 << max(0, low - WORD_CARDS)):
        left, at = size - count(index), np.uint64((first >> WORD_CARDS) + index)
        if 0 <= left <= WORD_CARDS:
            hands = (int(HOLDING[left, 0]) & within) << 2 * (first & PER_WORD - 1)
            hands &= ~int(words[at] | words[at] >> 1)
            words[at] |= hands << 1 if mirror else hands
            marked += count(hands)
    return marked
