"""The dynamic programme: meld tiles so that those left over weigh least.

It sweeps the tiles by rank, and by colour within a rank (van Rijn, Takes and Vis, 2015).

cell    one tile's turn in the sweep: 4 * (rank - 1) + colour
state   all that the cells behind mean for those ahead, packed into one integer
choice  what a cell does: how many runs go on or start by choice, and how many tiles join groups
loss    the weight of the tiles left over
bound   the least loss from a rank on, by jokers in hand, if any run may arrive there

The search is depth first, remembers states, and cuts a branch by its bound. Bounds come from the
same search, run from rank 13 downwards, so it only works hard near tiles that will not fit. With
all the jokers still in hand a bound costs more than it cuts, so there it is left at 0.

A joker is spent only where a meld needs it. The caller finds room for the others.
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import wrapping_product
from kibitz.core.native.jit import kernel
from kibitz.rummikub.rules.bags import Bag, held
from kibitz.rummikub.rules.tiles import JOKER

Array = NDArray[np.int64]

CELLS = JOKER  # one for each real tile
NEVER = 2**24 - 1  # more than any loss
GAVE_UP = -1

# The rows of a plan. By tile: the runs that pass through it, joker or not; how many join groups;
# how many are left over, or for jokers not needed. By rank: the jokers that join groups.
IN_RUNS, IN_GROUPS, LEFT, GROUP_JOKERS = range(4)
PLAN = 4, CELLS + 1

# A choice, from bit 0: the runs (3 bits); the tiles that join groups (2); after red, the jokers.
# A state, from bit 0: for each colour, its open runs of one, two, and more tiles (3 bits each);
# then the jokers in hand; this rank's tiles in groups, and the most of one colour among them;
# the cell; and what the melds still lack of the opening.
_JOKERS, _GROUPED, _GROUPS, _CELL, _LACK = 36, 39, 43, 45, 51
_ANY_RUNS = 0o700_700_700_700

# A result, from bit 0: a loss (24 bits), and one more than its choice, or 0 if it is only a bound.
# The memo holds pairs of a state and its result, with the sweep's stamp from bit 35.
# A cell's children are pairs of a key and a state.
# A key, from bit 0: the choice (8 bits), its loss (24), and the order to try it in.

# The parts of the workspace. Three numbers; then by cell the arguments, and the sum of the ranks
# from there on; then the bounds, the children and the memo.
_STAMP, _NODES, _MASK = range(3)
_HAVE, _FREE, _WEIGHT, _WORTH, _BOUND = range(8, 320, 64)
_CHILDREN, _FRAME = 448, 520
MEMO = _CHILDREN + CELLS * _FRAME


def workspace() -> Array:
    """Scratch memory for one thread's searches."""
    return np.zeros(MEMO + 2 * 2**18, np.int64)


@kernel
def sweep(
    have: Bag,
    free: Bag,
    weight: Array,
    opening: int,
    budget: int,
    nodes: int,
    work: Array,
    plan: Array,
) -> int:
    """The least loss if it is below `budget`, else `budget`; `GAVE_UP` after so many `nodes`.

    Of the tiles in `have`, those in `free` may be left over, each at its `weight`.
    The melds must be worth `opening`. On success `plan` says where they all go.
    """
    jokers = have[3]
    _load(have, free, weight, work)
    work[_NODES] = nodes
    work[_MASK] = min((len(work) - MEMO) // 2, 2048 << 2 * jokers) - 1  # small stays in the cache
    work[_STAMP] = work[_STAMP] % 2**27 + 1
    if work[_STAMP] == 1:
        for slot in range(MEMO, len(work)):
            work[slot] = 0

    for rank in range(12, -1, -1):
        for spent in range(jokers + 1):
            here = _BOUND + 8 * rank + spent
            work[here] = work[here + 8]
            fewer = work[here - 1] if spent else budget
            if rank and spent < max(jokers, 1) and work[here] < fewer:
                state = _ANY_RUNS | spent << _JOKERS | 4 * rank << _CELL
                work[here] = min(fewer, _search(state, fewer, work) & NEVER)
            if work[_NODES] < 0:
                return GAVE_UP
        if work[_BOUND + 8 * rank + jokers] >= budget:
            return budget

    state = jokers << _JOKERS | opening << _LACK
    least = _search(state, budget, work) & NEVER
    if work[_NODES] < 0:
        return GAVE_UP
    if least >= budget:
        return budget

    work[_NODES], loss = 2**62, least
    for cell in range(CELLS):  # mostly read from the memo; what it forgot is searched again
        choice, tile = (_search(state, loss + 1, work) >> 24) - 1, _tile_at(cell)
        runs = state >> 9 * (cell & 3)
        plan[IN_RUNS][tile] = (runs & 7) + (runs >> 3 & 7) + (choice & 7)
        plan[IN_GROUPS][tile], plan[GROUP_JOKERS][cell // 4] = choice >> 3 & 3, choice >> 5
        for child in range(_CHILDREN, _expand(state, loss + 1, work, _CHILDREN), 2):
            if work[child] & 255 == choice:
                state, lost = work[child + 1], work[child] >> 8 & NEVER
                plan[LEFT][tile], loss = lost // work[_WEIGHT + cell], loss - lost
    plan[LEFT][JOKER] = state >> _JOKERS & 7
    return least


@kernel(inline=True)
def _tile_at(cell: int) -> int:
    return (cell & 3) * 13 + (cell >> 2)


@kernel(inline=True)
def _load(have: Bag, free: Bag, weight: Array, work: Array) -> None:
    worth = 0
    for cell in range(CELLS - 1, -1, -1):
        tile = _tile_at(cell)
        worth += held(have, tile) * (cell // 4 + 1)
        work[_HAVE + cell], work[_FREE + cell] = held(have, tile), held(free, tile)
        work[_WEIGHT + cell], work[_WORTH + cell] = weight[tile], worth


@kernel
def _search(state: int, budget: int, work: Array) -> int:
    """A state's result: the least loss if below `budget`, with its choice; else a lower bound."""
    cell = state >> _CELL & 63
    if cell == CELLS:
        return NEVER if state >> _LACK else 0
    mixed = wrapping_product(state ^ state >> 29, 0x1E3779B97F4A7C15) >> 40
    slot = MEMO + 2 * (mixed & work[_MASK])
    known = 0
    if work[slot] == state and work[slot + 1] >> 35 == work[_STAMP]:
        known = int(work[slot + 1] & 2**35 - 1)
        if known >= budget:  # as any result with a choice is
            return known
    work[_NODES] -= 1
    if work[_NODES] < 0:
        return NEVER

    best, choice = budget, 0
    child = _CHILDREN + _FRAME * cell
    end = _expand(state, budget, work, child)
    while child < end and max(work[child] >> 35, known) < best:
        loss = work[child] >> 8 & NEVER
        value = loss + (_search(work[child + 1], best - loss, work) & NEVER)
        if value < best:
            best, choice = value, (work[child] & 255) + 1
        child += 2
    work[slot], work[slot + 1] = state, work[_STAMP] << 35 | choice << 24 | best
    return choice << 24 | best


@kernel(inline=True)
def _expand(state: int, budget: int, work: Array, first: int) -> int:
    """List from `first` the children that may lose less than `budget`, best first. Returns the end.

    Once the opening is met, a joker only ever fills a gap: a run that would start with one can be
    moved up instead, unless it would pass 13.
    """
    cell, lack = state >> _CELL & 63, state >> _LACK
    rank, shift = cell // 4 + 1, 9 * (cell & 3)
    ones, twos, longer = state >> shift & 7, state >> shift + 3 & 7, state >> shift + 6 & 7
    jokers, grouped, groups = state >> _JOKERS & 7, state >> _GROUPED & 15, state >> _GROUPS & 3
    have, next_have, last_have = work[_HAVE + cell], work[_HAVE + cell + 4], work[_HAVE + cell + 8]
    other_colours = state & (2**_JOKERS - 1) & ~(511 << shift)

    spare = have - ones - twos
    most = max(spare, min(longer, max(spare, 0) + next_have))
    if lack:
        most = spare + jokers
    elif rank == 11:
        most = min(longer, have + next_have) + max(have, next_have, last_have)
    most = min(most, spare + jokers, 7 - ones - twos, longer if rank > 11 else 7)

    later, due, debt = _other_colours(state, work)
    end = first
    for chosen in range(most, -1, -1):
        started = max(chosen - longer, 0)
        in_hand, over = jokers - max(chosen - spare, 0), max(spare - chosen, 0)
        owed = debt + max(started + ones - next_have, 0) + max(started - last_have, 0)
        if owed > in_hand:
            continue
        for joined in range(over, max(over - work[_FREE + cell], 0) - 1, -1):
            loss = (over - joined) * work[_WEIGHT + cell]
            total, number = grouped + joined, max(groups, joined)
            needed = max(3 * number - total - later, 0)
            if needed + owed > in_hand:
                continue
            for added in range(needed, (in_hand - owed if lack and cell & 3 == 3 else needed) + 1):
                kept, laid, pending = in_hand, ones + twos + chosen + joined, 0
                if cell & 3 < 3:
                    pending = total << _GROUPED | number << _GROUPS
                elif total + added in (1, 2, 5):
                    continue
                else:
                    kept, laid = kept - added, laid + added
                lacking = max(lack - laid * rank, 0)
                bound = loss + work[_BOUND + 8 * rank + kept - (needed + due) * (cell & 3 < 3)]
                if bound >= budget or lacking > work[_WORTH + cell + 1] + 13 * kept:
                    continue
                going = twos + chosen - started
                if not lacking:  # forget the runs that have nothing to go on to
                    going = min(going, max(next_have - started - ones, 0) + min(kept, last_have))
                child = other_colours | (started | ones << 3 | going << 6) << shift | pending
                child |= kept << _JOKERS | cell + 1 << _CELL | lacking << _LACK
                choice = chosen | joined << 3 | (added << 5 if cell & 3 == 3 else 0)
                order = bound << 3 | 7 - kept + owed
                _insert(work, first, end, order << 32 | loss << 8 | choice, child)
                end += 2
    return end


@kernel(inline=True)
def _other_colours(state: int, work: Array) -> tuple[int, int, int]:
    """What the short runs of the next three cells claim.

    Gives the tiles of this rank that they leave for groups, the jokers that they need in this rank,
    and those that they need in all.
    """
    cell, later, due, debt = state >> _CELL & 63, 0, 0, 0
    for ahead in range(1, 4):
        runs, same_rank = state >> 9 * (cell + ahead & 3), (cell & 3) + ahead < 4
        spare = work[_HAVE + cell + ahead] - (runs & 7) - (runs >> 3 & 7)
        later, due = later + max(spare, 0) * same_rank, due + max(-spare, 0) * same_rank
        debt += max(-spare, 0) + max((runs & 7) - work[_HAVE + cell + ahead + 4], 0)
    return later, due, debt


@kernel(inline=True)
def _insert(work: Array, first: int, at: int, key: int, state: int) -> None:
    while at > first and work[at - 2] >> 32 > key >> 32:
        work[at], work[at + 1] = work[at - 2], work[at - 1]
        at -= 2
    work[at], work[at + 1] = key, state
