"""Following Ann's strategy in a solved deck, to find the positions that her certificate must list.

She prefers tricks that end only in positions which are listed already, which keeps the list short.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import highest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.null_window import FlatTable, ending, index_of, look_up

Numbers = NDArray[np.int64]

HAND, TALON, ANN_LEADS, SCORE = range(4)  # a claim's columns; the hand and the score are Ann's


class Listing(NamedTuple):
    table: FlatTable
    is_draw: bool  # whether Ann need only never lose
    can_raise: bool  # whether a claim about a deal covers those with higher cards
    covered: NDArray[np.bool_]  # by who leads, and then as the table is indexed by Ann's hand
    claims: Numbers
    length: Numbers  # [how many claims there are]
    memo: Numbers  # as for a null-window search
    walked: Numbers  # like `memo`, for the piles that `walk` has seen


class Goal(NamedTuple):
    """A trick that keeps this talon must end with this score or more, to bring the win nearer."""

    talon: int
    score: int


class Turn(NamedTuple):
    """A position within a trick. `hand` is the mover's."""

    hand: int
    other: int
    pile: int
    talon: int
    allowed: int
    is_anns: bool


@kernel
def extend(listing: Listing, start: int, stop: int) -> None:
    """List the ends of the tricks from a range of claims."""
    cards = listing.table.cards
    for row in range(start, stop):
        claim = listing.claims[row]
        ann, talon, leads = claim[HAND], claim[TALON], claim[ANN_LEADS] != 0
        bob, goal = cards ^ ann ^ talon, Goal(talon, claim[SCORE] + 1)
        listing.walked[0] += 1
        hand, other = (ann, bob) if leads else (bob, ann)
        walk(listing, goal, Turn(hand, other, 0, talon, cards, leads))


@kernel
def walk(listing: Listing, goal: Goal, turn: Turn) -> None:
    """Make Ann's best move, or each of Bob's, to the end of the trick."""
    table, pile = listing.table, turn.pile
    if ending(table, turn.hand, turn.other, pile, turn.talon):
        return
    if 0 < pile < len(listing.walked):
        if listing.walked[pile] == listing.walked[0]:
            return
        listing.walked[pile] = listing.walked[0]
    moves = (turn.hand | turn.talon) & turn.allowed | (table.cards + 1) * (pile != 0)
    for attempt in range(2 if turn.is_anns else 0):
        listing.memo[0] += 1
        best = _good_move(listing, goal, turn, attempt == 0)
        if best:
            moves = best
            break
    if moves > table.cards:
        _claim(listing, _ann_after_pick_up(turn), turn.talon, not turn.is_anns)
    moves &= table.cards
    while moves:
        walk(listing, goal, _after(table, turn, moves & -moves))
        moves &= moves - 1


@kernel
def _good_move(listing: Listing, goal: Goal, turn: Turn, only_covered: bool) -> int:
    """A move by which Ann reaches her goal, or by which Bob denies it her; else 0.

    A move is a card's bit, and the bit after the last card's is the pick-up.
    """
    table, memo, pile, talon = listing.table, listing.memo, turn.pile, turn.talon
    over = ending(table, turn.hand, turn.other, pile, talon)
    if over:
        return int(over > 0)
    is_memoised = 0 < pile < len(memo)
    if is_memoised and memo[pile] >> 32 == memo[0]:
        return int(memo[pile] & (1 << 32) - 1)
    found = 0
    if pile:
        ann, leads = _ann_after_pick_up(turn), not turn.is_anns
        least = 0 if listing.is_draw else goal.score if talon == goal.talon else 1
        is_good = not only_covered or listing.covered[int(leads), index_of(table, ann, talon)]
        if (is_good and _score(table, ann, talon, leads) >= least) == turn.is_anns:
            found = table.cards + 1
    untried = (turn.hand | talon) & turn.allowed
    while untried and not found:
        card = untried & -untried
        untried ^= card
        if not _good_move(listing, goal, _after(table, turn, card), only_covered):
            found = card
    if is_memoised:
        memo[pile] = memo[0] << 32 | found
    return found


@kernel(inline=True)
def _after(table: FlatTable, turn: Turn, card: int) -> Turn:
    hand, other, pile, talon, allowed, is_anns = turn
    allowed &= table.allowed_on[highest(card)]
    return Turn(other, hand & ~card, pile | card, talon & ~card, allowed, not is_anns)


@kernel(inline=True)
def _ann_after_pick_up(turn: Turn) -> int:
    return turn.hand | turn.pile if turn.is_anns else turn.other


@kernel(inline=True)
def _score(table: FlatTable, ann: int, talon: int, leads: bool) -> int:
    return (
        look_up(table, ann, talon) if leads else -look_up(table, table.cards ^ ann ^ talon, talon)
    )


@kernel
def _claim(listing: Listing, ann: int, talon: int, leads: bool) -> None:
    covered = listing.covered[int(leads)]
    if covered[index_of(listing.table, ann, talon)] or listing.length[0] == len(listing.claims):
        return
    row = listing.claims[listing.length[0]]
    row[HAND], row[TALON], row[ANN_LEADS] = ann, talon, leads
    row[SCORE] = _score(listing.table, ann, talon, leads)
    listing.length[0] += 1
    covered[index_of(listing.table, ann, talon)] = True
    if listing.can_raise and not talon:
        _cover_raises(covered, listing.table.cards, ann)


@kernel
def _cover_raises(covered: NDArray[np.bool_], cards: int, hand: int) -> None:
    """The deals come first in a table, each at the index of its hand."""
    raisable = hand & (cards ^ hand) >> 1
    while raisable:
        raised = hand + (raisable & -raisable)
        raisable &= raisable - 1
        if not covered[raised]:
            covered[raised] = True
            _cover_raises(covered, cards, raised)
