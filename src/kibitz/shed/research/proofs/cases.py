"""Deals of one suit, told only by their top cards and three counts of the others.

Ann holds the `strong` highest of the low cards, and `weak` more of them anywhere. Bob holds the
other low cards, the `middle` ones. At worst they all lie between her weak and her strong cards.

A **case** gives each count a value or a lower bound. Within a case, a **claim** is a number whose
lowest bit says that Bob leads, and whose other bits are the top cards that Ann holds.
"""

from math import inf

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import highest
from kibitz.core.native.jit import kernel, portable

Span = tuple[int, float]  # the least and the most
Case = tuple[Span, Span, Span]
Change = tuple[int, int, int]
Stamps = NDArray[np.uint16]  # by claim: the pass that proved it, or 0
Exits = tuple[Stamps, Stamps, Stamps, Stamps, Stamps]  # one for each of `CHANGES`

WEAK, MIDDLE, STRONG = range(3)
# A trick uses at most one low card of each kind, so it is played as if there were just three.
LOW_CARDS = 3
# How a trick can change the counts: not at all; Bob picks up a weak card, a strong one, or both;
# or Ann picks up a middle card, which she then counts as weak.
CHANGES: tuple[Change, ...] = (0, 0, 0), (-1, 1, 0), (0, 1, -1), (-1, 2, -1), (1, -1, 0)
ANN_TAKES_ONE = 4


def exactly(count: int) -> Span:
    return count, count


def at_least(count: int) -> Span:
    return count, inf


def changed(case: Case, change: Change) -> Case:
    weak, middle, strong = (
        (low + by, high + by) for (low, high), by in zip(case, change, strict=True)
    )
    return weak, middle, strong


def tightened(case: Case, low_cards: int) -> Case:
    """The same deals, given that there are at least so many low cards.

    If Bob has none, all of Ann's are strong.
    """
    if case[MIDDLE] == exactly(0):
        return exactly(0), exactly(0), at_least(low_cards)
    others = [sum(case[other][1] for other in range(3) if other != kind) for kind in range(3)]
    weak, middle, strong = (
        (int(max(low, low_cards - most)), high)
        for (low, high), most in zip(case, others, strict=True)
    )
    return weak, middle, strong


def contains(outer: Case, inner: Case) -> bool:
    return all(a <= c and d <= b for (a, b), (c, d) in zip(outer, inner, strict=True))


def kinds_held(case: Case) -> int:
    """The kinds of low card that there are, as a mask."""
    return sum(1 << kind for kind, (least, _) in enumerate(case) if least)


@portable
def exit_of(pile: int, ann_picks_up: bool) -> int:
    """Which of `CHANGES` it is when this pile is picked up."""
    if ann_picks_up:
        return ANN_TAKES_ONE * (pile >> MIDDLE & 1)
    return (pile >> WEAK & 1) + 2 * (pile >> STRONG & 1)


@kernel
def prove_more(exits: Exits, kinds: int, stamp: int) -> int:
    """One pass over a case, whose own claims are `exits[0]`. Returns how many it proved.

    A higher card never hurts, so a claim is tried only once all those that it can be raised to are
    proved. They come earlier in the pass, which goes down from the best.
    """
    stamps, proved = exits[0], 0
    tops = len(stamps) // 2 - 1
    for claim in range(len(stamps) - 1, -1, -1):
        if stamps[claim]:
            continue
        raisable = claim & ~claim >> 1 & tops & -2
        while raisable and stamps[claim + (raisable & -raisable)]:
            raisable &= raisable - 1
        if not raisable and _follows(exits, kinds, claim):
            stamps[claim] = stamp
            proved += 1
    return proved


@kernel(inline=True)
def _follows(exits: Exits, kinds: int, claim: int) -> bool:
    """Whether Ann can force a proved claim in one trick, or has one with a top card to spare."""
    held = claim >> 1
    spare = held if kinds >> MIDDLE & 1 else 0
    while spare:
        if exits[ANN_TAKES_ONE][claim - 2 * (spare & -spare)]:
            return True
        spare &= spare - 1
    ann = held << LOW_CARDS | kinds & ~(1 << MIDDLE)
    bob = (len(exits[0]) // 2 - 1 ^ held) << LOW_CARDS | kinds & 1 << MIDDLE
    if claim & 1:
        return not _leader_gets_their_way(exits, bob, ann, False)
    return _leader_gets_their_way(exits, ann, bob, True)


@kernel(inline=True)
def _leader_gets_their_way(exits: Exits, hand: int, other: int, anns_move: bool) -> bool:
    """Ann wants the trick to end in a proved claim, and Bob does not.

    The pile is a chain, so it is also the stack of this depth-first search.
    """
    if not hand:
        return True
    pile, untried = 0, worth_trying(hand)
    while True:
        if untried:
            card = untried & -untried
            untried ^= card
            if _pick_up_suits_ann(exits, hand ^ card, other, pile | card, anns_move) == anns_move:
                hand, other, pile, anns_move = other, hand ^ card, pile | card, not anns_move
                untried = worth_trying(hand) & -card
            elif card >> LOW_CARDS:  # a higher top card would only leave a worse hand
                untried = 0
        elif not pile & pile - 1:
            return pile != 0
        else:  # nothing answers the last card, so the card before it was a failure
            answer = 1 << highest(pile)
            failure = 1 << highest(pile ^ answer)
            hand, other, pile = hand | failure, other | answer, pile ^ answer ^ failure
            untried = worth_trying(hand) & -2 * failure


@portable
def worth_trying(hand: int) -> int:
    """The low cards, and the lowest of each run of top cards."""
    return hand & ~(hand >> LOW_CARDS << LOW_CARDS + 1)


@kernel(inline=True)
def _pick_up_suits_ann(exits: Exits, player: int, picker: int, pile: int, ann_played: bool) -> bool:
    held = (player if ann_played else picker | pile) >> LOW_CARDS
    return bool(exits[exit_of(pile, not ann_played)][2 * held + (not ann_played)])
