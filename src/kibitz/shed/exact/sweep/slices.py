"""Writing a settled slab's slices: the exact score of every card played in every trick.

Nothing can be pruned here, so the plays of the highest free cards, the **top**, are tabulated and
not searched. That is done at once for a **group** of hands that differ only in those cards.

A top card can be with the leader, with the other player, or in the pile, so the table's index
starts with a base-3 digit for each. It is first filled with the scores of picking up. Then each
card in turn, from the highest, is taken back from the pile to the hand that played it. That leaves
the card only two places, so its digit becomes a binary one. A slice is indexed in the same way.
"""

import numpy as np

from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.sweep.kernels import Slab, paged, slice_index, with_endings
from kibitz.shed.exact.sweep.vectors import Vector, Vectors, best, later, load, negated, store

TOP_CARDS = 5
_TRITS = np.arange(3**TOP_CARDS)[:, None] // 3 ** np.arange(TOP_CARDS) % 3
LEADERS, PILED = ((place == _TRITS) @ 2 ** np.arange(TOP_CARDS) for place in (1, 2))  # by index
POWERS = 3 ** np.arange(TOP_CARDS + 1)


@kernel
def write_slices(
    slab: Slab, endings: Vectors | None, stack: Vectors, start: int, stop: int
) -> None:
    """For a range of groups. `stack` has the group's scores for each depth of the line."""
    top = min(slab.free, TOP_CARDS)
    size = 1 << top
    for group in range(start, stop):
        hand, opponent = group << top, (1 << slab.free) - (group + 1 << top)
        pile, depth, card = 0, 0, slab.free
        while True:
            _tabulate(slab, endings, stack, opponent if depth & 1 else hand, pile, card)
            untried = hand & (1 << card) - 1
            while pile and not untried:
                card, leader = lowest(pile), opponent if depth & 1 else hand
                first = slice_index(slab, leader, pile, card, card + 1)
                for own in range(size):
                    at = depth * size + own
                    played = _played(
                        slab, endings, stack, at, leader | own, pile, card, first + own
                    )
                    store(stack, at - size, best(played, load(stack, at - size)))
                hand, opponent, pile = opponent | 1 << card, hand, pile ^ 1 << card
                depth -= 1
                untried = hand & (pile & -pile) - 1 & -1 << card + 1
            if not untried:
                break
            card = lowest(untried)
            hand, opponent, pile = opponent, hand ^ 1 << card, pile | 1 << card
            depth += 1


@kernel(inline=True)
def _tabulate(
    slab: Slab, endings: Vectors | None, stack: Vectors, leader: int, pile: int, last: int
) -> None:
    """Score picking up, the top's cards and the talon's, once the lower cards have been played."""
    top, everything = min(slab.free, TOP_CARDS), (1 << slab.free) - 1
    table = count(pile) << top
    for trits in range(POWERS[top]):
        hand, piled = leader | LEADERS[np.uint64(trits)], pile | PILED[np.uint64(trits)]
        depth = count(piled)
        picker = everything - hand if depth & 1 else hand | piled
        store(stack, table + trits, later(load(slab.pick_ups, 2 * picker + (depth & 1)), depth))

    talon = 0
    for card in range(top + 1):
        while talon < len(slab.free_above) and slab.free_above[talon] <= (
            card if card < top else last
        ):
            above, first_page = slab.free_above[talon], slab.talon_pages[talon]
            first = slice_index(slab, leader, pile, above, above)
            for at in range(POWERS[top - card] << card):
                played = load(slab.slices, paged(slab.pages, first_page, first + at))
                store(stack, table + at, best(played, load(stack, table + at)))
            talon += 1
        if card == top:
            break
        first = slice_index(slab, leader, pile, card, card + 1)
        for index in range(POWERS[top - card - 1] << card):
            trits, bits = index >> card, index & (1 << card) - 1
            hand = leader | LEADERS[np.uint64(trits)] << card + 1 | bits
            piled = pile | PILED[np.uint64(trits)] << card + 1 | 1 << card
            mover = count(piled) & 1  # 1 if the leader played this card, and else 0
            old, new = table + (3 * trits << card | bits), table + (2 * trits << card | bits)
            played = _played(
                slab, endings, stack, old + (2 << card), hand, piled, card, first + index
            )
            played = best(played, load(stack, old + (mover << card)))
            unplayed = load(stack, old + (1 - mover << card))
            store(stack, new + (mover << card), played)
            store(stack, new + (1 - mover << card), unplayed)


@kernel(inline=True)
def _played(
    slab: Slab,
    endings: Vectors | None,
    stack: Vectors,
    at: int,
    leader: int,
    pile: int,
    card: int,
    index: int,
) -> Vector:
    """The score of playing a card, from that of the position after it. It goes into its slice."""
    score = load(stack, at)
    depth, held = count(pile), (1 << slab.free) - 1 - pile
    hand = held - leader if depth & 1 else leader
    if endings is not None:
        score = with_endings(endings, score, hand, held - hand, depth, depth & 1)
    score = negated(score)
    first_page = slab.free_pages[np.uint64(card)]
    if first_page >= 0:
        store(slab.slices, paged(slab.pages, first_page, index), score)
    return score
