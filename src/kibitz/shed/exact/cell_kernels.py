"""The kernels for any deck, on vectors: passes over a slab, a pile at a time.

The four lowest cards are in the vectors' lanes, so hands, piles and talons here hold only the other
cards. Those outside the talon are **free**. A **cell** is the vector for one pile and one hand, and
the cells of one pile form a **run**. Runs are indexed and stored as in `general_kernels`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import count, deposit, extract, lowest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.sweep.simd import LOW_CARDS
from kibitz.shed.exact.sweep.vectors import (
    LOW,
    Vector,
    Vectors,
    best,
    later,
    load,
    negated,
    on_pile,
    pile_taken,
    same,
    store,
    swapped,
    unpack,
    worst,
)
from kibitz.shed.exact.symmetry import Symmetry
from kibitz.shed.exact.value import WIN

Numbers = NDArray[np.int64]
Scores = NDArray[np.int16]

UNKNOWN, HAS_PILE, HAS_WON, HAS_NOT_LOST = range(4)  # the rows of `Rules.masks`


class Rules(NamedTuple):
    """A deck's rules, as the kernels need them."""

    cards: int
    normal_play: bool
    allowed: Numbers  # by pile, the cards that it allows, low ones too; -1 if it cannot be built
    masks: Vectors
    playable: Vectors  # by card, a mask of the lanes whose low pile allows it
    low_rounds: Numbers  # the low cards to try in each round
    low_playable: Vectors  # by round and low card, a mask of the lanes in which to try it
    symmetry: Symmetry
    slabs: Numbers  # by talon, the index in its stage of the equivalent slab that is solved


class Stage(NamedTuple):
    """The slabs with talons of one size."""

    talons: Numbers
    starts: Numbers  # by slab and packed pile, where its run starts; -1 if it cannot be built
    cells: Vectors


@kernel
def settle(
    rules: Rules,
    stage: Stage,
    earlier: Stage,
    pick_ups: Vectors,
    slabs: Numbers,
    passes: int,
    fresh: bool,
) -> int:
    """Make passes over some slabs. Those still changing move to the front; returns how many.

    `pick_ups` is scratch room: the score of picking up, by the hand after that.
    """
    unsettled = 0
    for slab in slabs:
        starts = stage.starts[slab]
        for hand in range(len(starts)):
            move = load(rules.masks, UNKNOWN) if fresh else load(stage.cells, starts[0] + hand)
            store(pick_ups, hand, pile_taken(move))
        for _ in range(passes):
            for packed in range(len(starts) - 1, -1, -1):  # from the largest piles down
                if starts[packed] >= 0:
                    _score_run(rules, stage, earlier, pick_ups, slab, packed)
            changed = False
            for hand in range(len(starts)):
                move = pile_taken(load(stage.cells, starts[0] + hand))
                changed = changed or not same(move, load(pick_ups, hand))
                store(pick_ups, hand, move)
            if not changed:
                break
        else:
            slabs[unsettled] = slab
            unsettled += 1
    return unsettled


@kernel(inline=True)
def _score_run(
    rules: Rules, stage: Stage, earlier: Stage, pick_ups: Vectors, slab: int, packed: int
) -> None:
    talon, start = stage.talons[slab], stage.starts[slab, packed]
    free = rules.cards ^ talon
    pile = deposit(packed, free)
    held, allowed = free ^ pile, rules.allowed[pile]
    last = (1 << count(held)) - 1
    for index in range(last + 1):
        hand = deposit(last - index, held)
        score = load(pick_ups, extract(hand | pile, free))
        if not pile:
            score = worst(score, load(rules.masks, HAS_PILE))
        playable = allowed >> LOW_CARDS & (hand | talon)
        while playable:
            card = playable & -playable
            playable ^= card
            if card & talon:
                cells, place = (
                    earlier.cells,
                    _place(rules, earlier, talon ^ card, pile | card, hand),
                )
            else:
                cells, place = stage.cells, stage.starts[slab, packed | extract(card, free)]
                place += extract(hand, held ^ card)
            move = load(cells, place)
            if not pile:  # a card that a pile allows is allowed by any low cards under that pile
                move = worst(move, load(rules.playable, lowest(card)))
            score = best(score, move)
        if not talon | hand and (rules.normal_play or not pile):
            score = best(score, load(rules.masks, HAS_WON))
        if not talon | index:
            score = worst(score, load(rules.masks, HAS_NOT_LOST))
        store(stage.cells, start + index, _as_move(score))
    for at in range(len(rules.low_rounds) if allowed & LOW else 0):
        low = allowed & rules.low_rounds[at]
        # Written out, so that each card is a constant and the compiler can merge its shuffles.
        _try_low_card(rules, stage.cells, start, last, talon, at, low, 3)
        _try_low_card(rules, stage.cells, start, last, talon, at, low, 2)
        _try_low_card(rules, stage.cells, start, last, talon, at, low, 1)
        _try_low_card(rules, stage.cells, start, last, talon, at, low, 0)


@kernel(inline=True)
def _place(rules: Rules, stage: Stage, talon: int, pile: int, hand: int) -> int:
    """The index of a cell. If its talon is not solved, equal suits are exchanged to find one."""
    image = rules.symmetry.images[np.uint64(rules.symmetry.ways[np.uint64(talon)])]
    free, pile = rules.cards ^ image[np.uint64(talon)], image[np.uint64(pile)]
    start: int = stage.starts[rules.slabs[talon], extract(pile, free)]
    return start + extract(image[np.uint64(hand)], free ^ pile)


@kernel(inline=True)
def _try_low_card(
    rules: Rules, cells: Vectors, start: int, last: int, talon: int, at: int, low: int, card: int
) -> None:
    """A low card leads to another lane of the same run, in the cell of the opposite hand."""
    for index in range(last + 1 if low >> card & 1 else 0):
        move = on_pile(load(cells, start + last - index), card)
        move = worst(move, load(rules.low_playable, LOW_CARDS * at + card))
        if not talon | index:
            move = worst(move, load(rules.masks, HAS_NOT_LOST))
        store(cells, start + index, worst(load(cells, start + index), _as_move(move)))


@kernel(inline=True)
def _as_move(score: Vector) -> Vector:
    return negated(later(swapped(score), 1))


@kernel
def copy_scores(
    rules: Rules,
    stage: Stage,
    talons: Numbers,
    starts: Numbers,
    lanes: Numbers,
    scores: Scores,
    unpacked: Scores,
) -> int:
    """Copy the positions with an empty pile into a table, scored for the player to move.

    Each row of `lanes` has a lane, the column of `starts` for that lane's low talon, its low hand,
    and the step in the table from one hand of the higher cards to the next.
    Returns the plies of the longest win among them.
    """
    hands, longest = stage.starts.shape[1], 0
    for slab in range(len(talons)):
        for hand in range(hands):
            last_mover = deposit(hands - 1 - hand, rules.cards ^ talons[slab])
            cell = load(stage.cells, _place(rules, stage, talons[slab], 0, last_mover))
            unpack(swapped(cell), unpacked)
            for row in range(len(lanes)):
                move = int(unpacked[np.uint64(lanes[row, 0])])
                place = (
                    starts[slab, np.uint64(lanes[row, 1])] + lanes[row, 2] + hand * lanes[row, 3]
                )
                scores[np.uint64(place)] = -move - max(-1, min(move, 1))
                longest = max(longest, (WIN - abs(move) - 1) * (move != 0))
    return longest
