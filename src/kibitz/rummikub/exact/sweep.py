"""The dynamic programme: meld tiles so that those left over weigh least.

It sweeps the tiles by rank, and by colour within a rank (van Rijn, Takes and Vis, 2015).

cell    one tile's turn in the sweep: 4 * (rank - 1) + colour
state   all that the cells behind mean for those ahead, packed into one integer
choice  what a cell does: how many runs go on or start by choice, and how many tiles join groups
loss    the weight of the tiles left over
bound   the least loss from a rank on, by jokers in hand, if any run may arrive there

The search is depth first, remembers states, and cuts a branch by its bound. Bounds come from the
same search, run from rank 13 downwards, so it only works hard near tiles that will not fit.

A joker is spent only where a meld needs it. The caller finds room for the others.
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import kernel

Array = NDArray[np.int64]

CELLS = 52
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

# The rows of `cells`: the arguments by cell; the sum of the ranks from a cell on; the tiles of its
# rank that follow it; the bounds; and the four numbers named below.
_HAVE, _FREE, _WEIGHT, _WORTH, _LATER, _BOUND, _CONTROL = range(7)
_STAMP, _NODES, _MASK, _CHOICE = range(4)
# The columns of a frame of the stack. Its children follow, as (bound, state, loss, choice).
_STATE, _BEST, _BEST_CHOICE, _KNOWN, _NEXT, _END, _CHILDREN = range(7)
_MOST_CHILDREN = 256

Workspace = tuple[Array, Array, Array]


def workspace() -> Workspace:
    """Scratch memory for one thread's searches."""
    return (
        np.zeros((7, 14 * 8), np.int64),
        np.zeros((CELLS + 1, _CHILDREN + 4 * _MOST_CHILDREN), np.int64),
        np.zeros((2**18, 2), np.int64),
    )


@kernel(allocates=False)
def sweep(
    have: Array,
    free: Array,
    weight: Array,
    opening: int,
    budget: int,
    nodes: int,
    work: Workspace,
    plan: Array,
) -> int:
    """The least loss if it is below `budget`, else `budget`; `GAVE_UP` after so many `nodes`.

    `have` counts the tiles, jokers last; up to `free` of each may be left over, at `weight` apiece.
    The melds must be worth `opening`. On success `plan` says where they all go.
    """
    cells, stack, memo = work
    jokers = have[CELLS]
    _load(have, free, weight, cells)
    control, bound = cells[_CONTROL], cells[_BOUND]
    control[_NODES] = nodes
    control[_MASK] = min(len(memo), 2048 << 2 * jokers) - 1  # small problems stay in the cache
    control[_STAMP] = control[_STAMP] % 2**27 + 1
    if control[_STAMP] == 1:
        for slot in range(len(memo)):
            memo[slot, 1] = 0

    for rank in range(12, -1, -1):
        for spent in range(jokers + 1):
            here = 8 * rank + spent
            bound[here] = bound[here + 8]
            fewer = bound[here - 1] if spent else budget
            if rank and bound[here] < fewer:
                state = _ANY_RUNS | spent << _JOKERS | 4 * rank << _CELL
                bound[here] = min(fewer, _search(state, fewer, cells, stack, memo))
            if control[_NODES] < 0:
                return GAVE_UP
        if bound[8 * rank + jokers] >= budget:
            return budget

    state = jokers << _JOKERS | opening << _LACK
    least = _search(state, budget, cells, stack, memo)
    if control[_NODES] < 0:
        return GAVE_UP
    if least >= budget:
        return budget

    control[_NODES], loss = 2**62, least
    for cell in range(CELLS):  # mostly read from the memo; what it forgot is searched again
        _search(state, loss + 1, cells, stack, memo)
        choice, frame, tile = control[_CHOICE], stack[CELLS], _tile_at(cell)
        runs = state >> 9 * (cell & 3)
        plan[IN_RUNS, tile] = (runs & 7) + (runs >> 3 & 7) + (choice & 7)
        plan[IN_GROUPS, tile], plan[GROUP_JOKERS, cell // 4] = choice >> 3 & 3, choice >> 5
        for child in range(_CHILDREN, _expand(state, NEVER, cells, frame), 4):
            if frame[child + 3] == choice:
                state, loss = frame[child + 1], loss - frame[child + 2]
                plan[LEFT, tile] = frame[child + 2] // cells[_WEIGHT, cell]
    plan[LEFT, CELLS] = state >> _JOKERS & 7
    return least


@kernel(inline=True, allocates=False)
def _tile_at(cell: int) -> int:
    return (cell & 3) * 13 + (cell >> 2)


@kernel(inline=True, allocates=False)
def _load(have: Array, free: Array, weight: Array, cells: Array) -> None:
    for cell in range(CELLS - 1, -1, -1):
        tile = _tile_at(cell)
        cells[_HAVE, cell] = have[tile]
        cells[_FREE, cell] = free[tile]
        cells[_WEIGHT, cell] = weight[tile]
        cells[_WORTH, cell] = cells[_WORTH, cell + 1] + have[tile] * (cell // 4 + 1)
        same_rank = cells[_LATER, cell + 1] + cells[_HAVE, cell + 1]
        cells[_LATER, cell] = same_rank if cell & 3 < 3 else 0


@kernel(allocates=False)
def _search(root: int, budget: int, cells: Array, stack: Array, memo: Array) -> int:
    """The least loss from a state if below `budget`, with its choice; else a lower bound."""
    control = cells[_CONTROL]
    stamp, mask = control[_STAMP], control[_MASK]
    depth, state = 0, root
    while True:
        # Enter `state`, unless its value is plain or remembered.
        value, choice, slot = 0, -1, _slot(state, mask)
        if state >> _CELL & 63 == CELLS:
            value, choice = (NEVER if state >> _LACK else 0), 0
        elif memo[slot, 0] == state and memo[slot, 1] >> 35 == stamp:
            value, choice = memo[slot, 1] & NEVER, (memo[slot, 1] >> 24 & 2047) - 1
        entered = choice < 0 and value < budget
        if entered:
            control[_NODES] -= 1
            if control[_NODES] < 0:
                return NEVER
            frame = stack[depth]
            frame[_STATE], frame[_KNOWN], frame[_NEXT] = state, value, _CHILDREN
            frame[_BEST], frame[_BEST_CHOICE] = budget, -1
            frame[_END] = _expand(state, budget, cells, frame)
            depth += 1

        # Hand values up the stack until some frame has a child worth trying.
        while True:
            if depth == 0:
                control[_CHOICE] = choice
                return value
            frame = stack[depth - 1]
            child = frame[_NEXT]
            if not entered and frame[child - 2] + value < frame[_BEST]:
                frame[_BEST], frame[_BEST_CHOICE] = frame[child - 2] + value, frame[child - 1]
            if child < frame[_END] and max(frame[child] >> 3, frame[_KNOWN]) < frame[_BEST]:
                state, budget = frame[child + 1], frame[_BEST] - frame[child + 2]
                frame[_NEXT] += 4
                break
            value, choice, slot = frame[_BEST], frame[_BEST_CHOICE], _slot(frame[_STATE], mask)
            memo[slot, 0], memo[slot, 1] = frame[_STATE], stamp << 35 | choice + 1 << 24 | value
            depth, entered = depth - 1, False


@kernel(inline=True, allocates=False)
def _slot(state: int, mask: int) -> int:
    mixed = np.uint64(state ^ state >> 29) * np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(mixed >> np.uint64(40)) & mask)


@kernel(allocates=False)
def _expand(state: int, budget: int, cells: Array, frame: Array) -> int:
    """List in `frame` the children that may lose less than `budget`, best first. Returns the end.

    Once the opening is met, a joker only ever fills a gap: a run that would start with one can be
    moved up instead, unless it would pass 13.
    """
    cell, lack = state >> _CELL & 63, state >> _LACK
    rank, shift = cell // 4 + 1, 9 * (cell & 3)
    ones, twos, longer = state >> shift & 7, state >> shift + 3 & 7, state >> shift + 6 & 7
    jokers, grouped, groups = state >> _JOKERS & 7, state >> _GROUPED & 15, state >> _GROUPS & 3
    have, next_have, last_have = cells[_HAVE, cell], cells[_HAVE, cell + 4], cells[_HAVE, cell + 8]
    other_colours = state & (2**_JOKERS - 1) & ~(511 << shift)

    spare = have - ones - twos
    most = max(spare, min(longer, max(spare, 0) + next_have))
    if lack:
        most = spare + jokers
    elif rank == 11:
        most = min(longer, have + next_have) + max(have, next_have, last_have)
    most = min(most, spare + jokers, 7 - ones - twos, longer if rank > 11 else 7)

    end = _CHILDREN
    for chosen in range(most, -1, -1):
        started = max(chosen - longer, 0)
        in_hand, over = jokers - max(chosen - spare, 0), max(spare - chosen, 0)
        owed = max(started + ones - next_have, 0) + max(started - last_have, 0)
        if owed > in_hand:
            continue
        for joined in range(over, max(over - cells[_FREE, cell], 0) - 1, -1):
            loss = (over - joined) * cells[_WEIGHT, cell]
            total, number = grouped + joined, max(groups, joined)
            needed = max(3 * number - total - cells[_LATER, cell], 0)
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
                bound = loss + cells[_BOUND, 8 * rank + kept]
                if bound >= budget or lacking > cells[_WORTH, cell + 1] + 13 * kept:
                    continue
                going = twos + chosen - started
                if not lacking:  # forget the runs that have nothing to go on to
                    going = min(going, max(next_have - started - ones, 0) + min(kept, last_have))
                child = other_colours | (started | ones << 3 | going << 6) << shift | pending
                child |= kept << _JOKERS | cell + 1 << _CELL | lacking << _LACK
                choice = chosen | joined << 3 | (added << 5 if cell & 3 == 3 else 0)
                _insert(frame, end, bound << 3 | 7 - kept + owed, child, loss, choice)
                end += 4
    return end


@kernel(inline=True, allocates=False)
def _insert(frame: Array, at: int, order: int, state: int, loss: int, choice: int) -> None:
    while at > _CHILDREN and frame[at - 4] > order:
        for field in range(at, at + 4):
            frame[field] = frame[field - 4]
        at -= 4
    frame[at], frame[at + 1], frame[at + 2], frame[at + 3] = order, state, loss, choice
