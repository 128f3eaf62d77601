"""The sweep's kernels: passes over one slab of a one-suit deck.

The four lowest cards are in the vectors' lanes, so hands, piles and talons here hold only the other
cards. Those outside the talon are **free**, and are numbered from the top: bit 0 of a hand is the
highest free card. The **leader** is the player to move while the pile has only low cards, or none.

A trick's moves form a tree, and no two hands' trees meet. So searching each hand's tree visits
no position of the slab twice. A card from the talon leads out of the slab. The scores of
playing that card form a **slice**, which was written by the slab in which the card is free.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import lowest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.sweep.simd import LOW_CARDS
from kibitz.shed.exact.sweep.vectors import (
    Vector,
    Vectors,
    best,
    is_final,
    later,
    load,
    negated,
    on_pile,
    pile_taken,
    prefetch,
    refutes,
    same,
    store,
    swapped,
    unpack,
    wins_only,
    worst,
)

Numbers = NDArray[np.int64]

PAGE_BITS = 6  # slices are kept in pages of 64 vectors
PREFETCH_DISTANCE = 3  # vectors; the next hands' tricks use the vectors just after this one's
# The rows of `Slab.masks`. The first four mark the lanes where the mover can play each low card,
# and the next four those where the opponent can.
THEIRS = LOW_CARDS
HAS_PILE, GAME_OVER, UNKNOWN = range(2 * LOW_CARDS, 2 * LOW_CARDS + 3)
# Under normal play the endgame slab has `endings`: bounds that settle the lanes where a player has
# no low card and the talon has none. Each has a row for the leader to move, and one for the other.
# Other slabs pass None, and so are compiled without them.
MOVER_IS_OUT, OPPONENT_IS_OUT = 0, 2


class Slab(NamedTuple):
    free: int  # how many cards
    is_endgame: bool
    has_readers: bool  # whether it has any slices to write
    scores: Vectors  # by the leader's hand; only lanes with an empty pile count
    searched: Vectors  # by the leader's hand: the best move that is not a low card
    pick_ups: Vectors  # two for each hand after a pick-up: by the leader, and by the other player
    masks: Vectors  # the highest score in the selected lanes, and the lowest elsewhere
    stack: Vectors  # for a thread that has the slab to itself
    slices: Vectors
    pages: Numbers  # where in `slices` the pages of this slab's slices are
    free_above: Numbers  # for each card of the talon, from the top: how many free cards beat it
    talon_pages: Numbers  # for each of those, where its slice starts in `pages`
    free_pages: Numbers  # the same for each free card; -1 if no talon will hold it
    ternary: Numbers  # the bits of a set, read as digits in base 3


@kernel
def clear(slab: Slab) -> None:
    """Every position counts as a draw until it is shown not to be."""
    draws = load(slab.masks, UNKNOWN)
    for hand in range(1 << slab.free):
        store(slab.searched, hand, draws)
        store(slab.pick_ups, 2 * hand, draws)
        store(slab.pick_ups, 2 * hand + 1, draws)


@kernel
def improve(
    slab: Slab, endings: Vectors | None, stack: Vectors, start: int, stop: int, passes: int
) -> bool:
    """Rescore a range of hands, each with its opposite. True if every pass changed something."""
    done = 0
    while done != passes and _pass(slab, endings, stack, start, stop, done == 0):
        done += 1
    return done == passes


@kernel(inline=True)
def _pass(
    slab: Slab, endings: Vectors | None, stack: Vectors, start: int, stop: int, is_first: bool
) -> bool:
    changed = False
    for hand in range(start, stop):
        other = (1 << slab.free) - 1 - hand
        if is_final(load(slab.pick_ups, 2 * hand)) and is_final(load(slab.pick_ups, 2 * other)):
            continue
        is_new = is_first
        for leader in hand, other:
            # From pass to pass wins only get quicker and so do losses, which bounds the search.
            known = load(slab.searched, leader)
            store(stack, 1, wins_only(negated(known)))
            pick_up = worst(load(slab.pick_ups, 2 * leader), load(slab.masks, HAS_PILE))
            found = _search(slab, endings, stack, leader, best(wins_only(known), pick_up))
            store(slab.searched, leader, found)
            is_new |= not same(known, found)
        if not is_new:  # the low cards would give the same scores as in the last pass
            continue

        # Both vectors are put in our lane order, so that theirs is swapped only twice in all.
        ours, theirs = load(slab.searched, hand), swapped(load(slab.searched, other))
        # Written out, so that each card is a constant and the compiler can merge its shuffles.
        ours, theirs = _with_low_card(slab, endings, hand, ours, theirs, 3)
        ours, theirs = _with_low_card(slab, endings, hand, ours, theirs, 2)
        ours, theirs = _with_low_card(slab, endings, hand, ours, theirs, 1)
        ours, theirs = _with_low_card(slab, endings, hand, ours, theirs, 0)
        theirs = swapped(theirs)
        if slab.is_endgame and hand == 0:
            ours = best(ours, load(slab.masks, GAME_OVER))
            if other == 0:
                theirs = ours
        changed |= _record(slab, hand, ours)
        changed |= _record(slab, other, theirs)
    return changed


@kernel
def copy_scores(
    slab: Slab,
    lanes: NDArray[np.uint8],
    runs: Numbers,
    scores: NDArray[np.int16],
    unpacked: NDArray[np.int16],
) -> None:
    """Put the scores in a table's order. Each low talon has a run of `lanes`, and a row of `runs`
    with their count and where its scores start.
    """
    for hand in range(1 << slab.free):
        from_the_top = 0
        for card in range(slab.free):
            from_the_top = from_the_top << 1 | hand >> card & 1
        unpack(load(slab.scores, from_the_top), unpacked)
        lane = 0
        for run in range(len(runs)):
            first = runs[run, 1] + hand * runs[run, 0]
            for at in range(first, first + runs[run, 0]):
                scores[np.uint64(at)] = unpacked[lanes[np.uint64(lane)]]
                lane += 1


@kernel(inline=True)
def _search(
    slab: Slab, endings: Vectors | None, stack: Vectors, leader: int, score: Vector
) -> Vector:
    """The best of `score` and the leader's cards: alpha-beta in all lanes at once.

    `stack[depth + 2]` is the best so far at each depth of the line being searched. Scores count
    plies from the start of the line, so that passing one up is only a change of sign.
    """
    hand, opponent, pile, depth = leader, (1 << slab.free) - 1 - leader, 0, 0
    score = _with_talon(slab, score, hand, pile, slab.free)
    untried = hand
    while True:
        if untried and not refutes(score, load(stack, depth + 1)):
            card = lowest(untried)  # the highest card has the smallest tree, and may be enough
            store(stack, depth + 2, score)
            hand, opponent, pile = opponent, hand ^ 1 << card, pile | 1 << card
            depth += 1
            untried = hand & (1 << card) - 1
            score = later(load(slab.pick_ups, 2 * (hand | pile) + (depth & 1)), depth)
            if untried:
                score = best(score, load(stack, depth))
            score = _with_talon(slab, score, opponent if depth & 1 else hand, pile, card)
            continue
        if endings is not None:
            score = with_endings(endings, score, hand, opponent, depth, depth & 1)
        if not pile:
            return score
        card = lowest(pile)
        hand, opponent, pile = opponent | 1 << card, hand, pile ^ 1 << card
        depth -= 1
        untried = hand & (pile & -pile) - 1 & -1 << card + 1
        score = best(negated(score), load(stack, depth + 2))


@kernel(inline=True)
def _with_talon(slab: Slab, score: Vector, leader: int, pile: int, top: int) -> Vector:
    """The best of `score` and the talon's cards that beat the top of the pile."""
    for card in range(len(slab.free_above)):
        above = slab.free_above[card]
        if above > top:
            break
        index = slice_index(slab, leader, pile, above, above)
        place = paged(slab.pages, slab.talon_pages[card], index)
        score = best(score, load(slab.slices, place))
        prefetch(slab.slices, place + PREFETCH_DISTANCE)
    return score


@kernel(inline=True)
def slice_index(slab: Slab, leader: int, pile: int, above: int, below: int) -> int:
    """The index of a position in a card's slice.

    A lower card may be in either hand or in the pile, so it has a base-3 digit. A higher card
    cannot be in the pile yet, so it has a bit.
    """
    trits = slab.ternary[np.uint64(leader >> below)] + 2 * slab.ternary[np.uint64(pile >> below)]
    index: int = trits << above | leader & (1 << above) - 1
    return index


@kernel(inline=True)
def paged(pages: Numbers, first_page: int, index: int) -> int:
    """Where in `slices` a slice has that vector."""
    page = pages[np.uint64(first_page + (index >> PAGE_BITS))]
    place: int = page << PAGE_BITS | index & (1 << PAGE_BITS) - 1
    return place


@kernel(inline=True)
def _with_low_card(
    slab: Slab, endings: Vectors | None, hand: int, ours: Vector, theirs: Vector, card: int
) -> tuple[Vector, Vector]:
    """Two opposite hands' scores, once each may also play a low card."""
    ours, theirs = (
        best(ours, worst(_for_last_mover(on_pile(theirs, card)), load(slab.masks, card))),
        best(theirs, worst(_for_last_mover(on_pile(ours, card)), load(slab.masks, THEIRS + card))),
    )
    if endings is not None:
        other = (1 << slab.free) - 1 - hand
        ours = with_endings(endings, ours, hand, other, 0, 0)
        theirs = with_endings(endings, theirs, other, hand, 0, 1)
    return ours, theirs


@kernel(inline=True)
def with_endings(
    endings: Vectors, score: Vector, hand: int, opponent: int, depth: int, side: int
) -> Vector:
    """A position's scores, with those of a finished game in the lanes where it is one."""
    if not hand:
        score = best(score, later(load(endings, MOVER_IS_OUT + side), depth))
    if not opponent:
        score = worst(score, later(load(endings, OPPONENT_IS_OUT + side), depth))
    return score


@kernel(inline=True)
def _for_last_mover(vector: Vector) -> Vector:
    return negated(later(vector, 1))


@kernel(inline=True)
def _record(slab: Slab, hand: int, scores: Vector) -> bool:
    """Keep a hand's scores, and those of the pick-ups that lead to it. True if they are new."""
    picker = (1 << slab.free) - 1 - hand
    old = load(slab.pick_ups, 2 * picker)
    store(slab.scores, hand, scores)
    store(slab.pick_ups, 2 * picker, pile_taken(_for_last_mover(swapped(scores))))
    new = load(slab.pick_ups, 2 * picker)  # as kept, which may be without its distances
    store(slab.pick_ups, 2 * picker + 1, swapped(new))
    return not same(old, new)
