"""The dynamic programme: meld tiles so that those left over weigh least.

It sweeps the tiles by rank (van Rijn, Takes and Vis, 2015).

state   all that the ranks behind mean for those ahead, packed into one integer
child   the state after one of each colour's `choices`, and the jokers that the groups then need
loss    the weight of the tiles left over

The search is depth first, and remembers a bound on the loss of each state that it has met. That
bound also holds for every state that this one **dominates**: those that are better in no respect.

A joker is spent only where a meld needs it. The caller finds room for the others.
"""

from typing import Annotated

import numpy as np

from kibitz.core.native.bits import count
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.rummikub.exact import choices
from kibitz.rummikub.exact.choices import DEED, NO_RUNS, RUNS, Array, Choices, choices_of
from kibitz.rummikub.rules.bags import (
    EMPTY,
    ONES,
    Bag,
    copies,
    load,
    meldable,
    minus,
    store,
    with_jokers,
)
from kibitz.rummikub.rules.tiles import JOKER, RANKS

Four = tuple[int, int, int, int]  # a choice for each colour

NEVER = 2**24 - 1  # more than any loss
GAVE_UP = -1

# The rows of a plan. By rank, its **deeds**: what each colour's choice does, and above those the
# jokers that join groups. And the bag of the tiles left over, with the jokers that are not needed.
DEEDS, LEFT = range(2)
PLAN = 2, RANKS

# A state, from bit 0: each colour's open runs, the jokers in hand, and `_MET` less what the melds
# still lack of the opening. More is better in each number, and each has a spare bit above it, so
# one subtraction compares them all.
_JOKERS, _OPENING, _MET = 4 * RUNS, 4 * RUNS + 4, 2**10 - 1
_SPARE_BITS = 0x4008_888_888_888_888
_START = NO_RUNS * 0x001_001_001_001

# A result is a bound, above 16 bits: 0, or if it is the least loss, 1 + its place in the memo.
# A child's key, from bit 0: its place (16 bits), the tiles that it leaves over (4), the jokers that
# it claims (3), and a bound on its loss. The lowest is tried first.
_PLACE, _BOUND = 2**16 - 1, 23
# Room for the states of each rank, the choices of one state, and the children on the stack.
MEMORY, FOURS, CHILDREN = 1000, 2**14, 2**14


class Workspace(Struct):
    """Scratch memory for one thread's searches."""

    nodes: Annotated[int, np.int64]  # that are left
    known: Choices
    cases: Annotated[Array, np.int64, JOKER]  # each tile's own part of its case
    # By rank:
    weight: Annotated[Array, np.int64, RANKS]
    worth: Annotated[Array, np.int64, RANKS]  # of all the later ranks
    stranded: Annotated[Array, np.int64, RANKS]  # a bound on their loss, if no joker is kept
    # The memo, by rank. When it is full, the oldest states are forgotten.
    met: Annotated[Array, np.int64, RANKS]
    states: Annotated[Array, np.int64, RANKS, MEMORY]
    results: Annotated[Array, np.int64, RANKS, MEMORY]
    best: Annotated[Array, np.int64, RANKS, MEMORY, 2]  # as in `children`
    fours: Annotated[Array, np.int64, FOURS, 4]  # those of one state for which it has the jokers
    # The children of the states that are being searched, as a stack.
    top: Annotated[int, np.int64]
    keys: Annotated[Array, np.int64, CHILDREN]
    children: Annotated[Array, np.int64, CHILDREN, 2]  # the state, and the deeds that lead to it


@kernel
def sweep(
    have: Bag,
    free: Bag,
    weight: Array,
    opening: int,
    budget: int,
    nodes: int,
    work: Workspace,
    plan: Array,
) -> int:
    """The least loss if it is below `budget`, else `budget`; `GAVE_UP` after so many `nodes`.

    Of the tiles in `have`, those in `free` may be left over, each at its rank's `weight`.
    The melds must be worth `opening`. On success `plan` says where they all go.
    """
    _load(have, free, weight, work)
    work.nodes, work.top = nodes, 0
    state, left, least = _START | have[3] << _JOKERS | _MET - opening << _OPENING, EMPTY, 0
    for rank in range(RANKS):  # after the first, the memo has each result, unless it has forgotten
        result = _search(work, rank, state, least + 1 if rank else budget)
        if work.nodes < 0 or result >> 16 >= budget:
            return GAVE_UP if work.nodes < 0 else budget
        least = max(least, result >> 16)
        best = work.best[rank, (result & _PLACE) - 1]
        state, plan[DEEDS, rank] = best[0], best[1]
        for colour in range(4):
            over = deed(best[1], colour) >> choices.OVER & 3
            once, twice, thrice = over > 0, over > 1, over > 2
            tile = RANKS * colour + rank
            left = left[0] | once << tile, left[1] | twice << tile, left[2] | thrice << tile, 0
    store(plan[LEFT], with_jokers(left, state >> _JOKERS & 7))
    return least


@kernel(inline=True)
def deed(deeds: int, colour: int) -> int:
    """One colour's part of a rank's deeds, laid out as in a choice."""
    return deeds >> DEED * colour << choices.THROUGH


@kernel(inline=True)
def _load(have: Bag, free: Bag, weight: Array, work: Workspace) -> None:
    for colour in range(0, JOKER, RANKS):
        ahead = 0
        for rank in range(RANKS - 1, -1, -1):
            tile, late = 1 << colour + rank, min(max(rank - 9, 0), 2) << choices.LATE
            ahead = ahead << 2 & 63 | copies(have, tile)
            spare = copies(free, tile) << choices.FREE
            work.cases[colour + rank] = ahead << choices.HAVE | spare | late
    stranded = minus(have, meldable(have, 0))
    needy, worth, loss = minus(stranded, free)[0], 0, 0
    for rank in range(RANKS - 1, -1, -1):
        work.weight[rank], work.worth[rank], work.met[rank] = weight[rank], worth, 0
        worth += copies(have, ONES << rank) * (rank + 1)
        if rank + 3 < RANKS:  # a joker spent by now could be in a run with a nearer tile
            far = ONES << rank + 3
            loss = NEVER if needy & far else loss + copies(stranded, far) * weight[rank + 3]
        work.stranded[rank] = loss


@kernel
def _search(work: Workspace, rank: int, state: int, budget: int) -> int:
    """A state's result, which is exact if it is below `budget`."""
    if rank == RANKS:
        return 0 if state >> _OPENING == _MET else NEVER << 16
    known = _recall(work, rank, state)
    if known & _PLACE or known >> 16 >= budget:
        return known
    work.nodes -= 1
    first, least, chosen = work.top & _PLACE, NEVER, 0
    work.top = end = _expand(work, rank, state, first)
    for at in range(first, end):
        key = work.keys[at]
        for later in range(at + 1, end):  # take the lowest of those that are untried
            key, work.keys[later] = min(key, work.keys[later]), max(key, work.keys[later])
        bound, child = max(key >> _BOUND, known >> 16), key & _PLACE
        if bound >= min(least, budget) or work.nodes < 0:
            least = min(least, bound)
            break
        loss = (key >> 16 & 15) * work.weight[rank]
        loss += _search(work, rank + 1, work.children[child, 0], min(least, budget) - loss) >> 16
        if loss < least:
            least, chosen = loss, child
    work.top, place = first, work.met[rank] % len(work.states[rank])
    work.met[rank] += 1
    work.states[rank, place] = state
    work.results[rank, place] = result = least << 16 | (place + 1) * (least < budget)
    work.best[rank, place, 0] = work.children[chosen, 0]
    work.best[rank, place, 1] = work.children[chosen, 1]
    return int(result)


@kernel(inline=True)
def _recall(work: Workspace, rank: int, state: int) -> int:
    """The state's own exact result, or else the highest bound of those that dominate it."""
    states, results, met, known = work.states[rank], work.results[rank], work.met[rank], 0
    for place in range(min(met + 8 & ~7, len(states))):  # whole vectors, which are quicker
        other, result = states[place], results[place]
        dominates = ((other | _SPARE_BITS) - state & _SPARE_BITS == _SPARE_BITS) & (place < met)
        known = max(known, (result if other == state else result & ~_PLACE) if dominates else 0)
    return known


@kernel(inline=True)
def _expand(work: Workspace, rank: int, state: int, end: int) -> int:
    """List the children from `end` on, and return the new end. Too many end the search."""
    jokers, lack, listed = state >> _JOKERS & 7, _MET - (state >> _OPENING), work.known.listed
    cases, shared = work.cases, jokers << choices.JOKERS | (lack > 0) << choices.LACKS
    choices.make_room(work.known)
    black = choices_of(work.known, cases[rank] | shared | state & 0xFFF)
    blue = choices_of(work.known, cases[rank + 13] | shared | state >> RUNS & 0xFFF)
    orange = choices_of(work.known, cases[rank + 26] | shared | state >> 2 * RUNS & 0xFFF)
    red = choices_of(work.known, cases[rank + 39] | shared | state >> 3 * RUNS & 0xFFF)
    found = 0
    for i in range(black[0], black[1]):
        for j in range(blue[0], blue[1]):
            for k in range(orange[0], orange[1]):
                for m in range(red[0], red[1]):
                    # Each is written and only then counted, since a branch here is hard to guess.
                    four = listed[i], listed[j], listed[k], listed[m]
                    store(work.fours[found & FOURS - 1], four)
                    found += _claims(four)[1] <= jokers
    if found >= FOURS:
        work.nodes = -1
        return end
    for at in range(found):
        end = _add_children(work, rank, jokers, lack, load(work.fours[at]), end)
    return end


@kernel(inline=True)
def _claims(four: Four) -> tuple[int, int]:
    """The jokers that the groups need, and those that the groups and the runs do."""
    a, b, c, d = four
    sums, groups = a + b + c + d, count((a | b | c | d) >> choices.JOINED & 7)
    needed = max(3 * groups - (sums >> choices.GROUPED & 63), 0)
    return needed, needed + (sums >> choices.CLAIMED & 63)


@kernel(inline=True)
def _add_children(work: Workspace, rank: int, jokers: int, lack: int, four: Four, end: int) -> int:
    """Those in which the colours make these choices: one for each number of jokers in groups."""
    (added, claimed), sums = _claims(four), four[0] + four[1] + four[2] + four[3]
    while claimed <= jokers:
        if end == len(work.keys):
            work.nodes = -1
            break
        kept, left = jokers - (sums >> choices.SPENT & 63) - added, sums >> choices.LEFT & 63
        state = _side_by_side(four, 0, RUNS) | kept << _JOKERS
        lacking = max(lack - ((sums >> choices.LAID) + added) * (rank + 1), 0)
        work.children[end, 0] = state | _MET - lacking << _OPENING
        work.children[end, 1] = _side_by_side(four, RUNS, DEED) | added << 4 * DEED
        bound = left * work.weight[rank] + (0 if kept else work.stranded[rank])
        work.keys[end] = bound << _BOUND | claimed << 20 | left << 16 | end
        if not lack:  # more jokers than the groups need are of use only to the opening
            return end + 1
        grouped = (sums >> choices.GROUPED & 63) + added
        end += grouped not in (1, 2, 5) and lacking <= work.worth[rank] + RANKS * kept
        added, claimed = added + 1, claimed + 1
    return end


@kernel(inline=True)
def _side_by_side(four: Four, start: int, bits: int) -> int:
    """The same bits of four words."""
    packed = 0
    for colour in range(4):
        packed |= (four[colour] >> start & (1 << bits) - 1) << bits * colour
    return packed
