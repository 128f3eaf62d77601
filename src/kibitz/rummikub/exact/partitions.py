"""The exhaustive search's kernel: try every way to meld a bag of tiles.

Its lowest tile either goes into one of its melds or stays on the rack, and what is left is a
smaller bag. Each bag's least cost is remembered, since many ways lead to the same one. Tiles are
taken rank by rank, so that the bags that are left differ only in their few lowest ranks.
"""

from typing import Any

from kibitz.core.chance import derive
from kibitz.core.native.jit import kernel
from kibitz.rummikub.rules.bags import (
    EMPTY,
    Bag,
    held,
    load,
    lowest_ranked,
    store,
    take,
    without_any,
)

Array = Any

IMPOSSIBLE = 1 << 60
UNFINISHED = IMPOSSIBLE + 1
DEEPEST = 128  # one frame for each meld, and each kind of tile left on the rack
# A frame is its bag, then: where that is remembered, its least cost so far, the next meld to
# try, and the cost of the branch being followed.
_SLOT, _BEST, _NEXT, _PRICE, FRAME = range(4, 9)


@kernel(inline=True)
def _slot(memo: Array, bag: Bag) -> int:
    """Where a bag is remembered, or the free slot where it would be, with its key filled in."""
    odd = bag[0] ^ bag[1] ^ bag[2]
    rest = bag[1] | bag[3] << 53 | 1 << 60  # never zero, so that zero marks a free slot
    slot = derive(odd, rest) & (len(memo) - 1)
    while memo[slot, 1] and (memo[slot, 0] != odd or memo[slot, 1] != rest):
        slot = (slot + 1) & (len(memo) - 1)
    if not memo[slot, 1]:
        memo[slot, 0], memo[slot, 1], memo[slot, 2] = odd, rest, UNFINISHED
    return slot


@kernel
def move_memo(old: Array, new: Array) -> None:
    """Copy what has been learnt into a larger memo."""
    for index in range(len(old)):
        if old[index, 1] and old[index, 2] != UNFINISHED:
            slot = derive(old[index, 0], old[index, 1]) & (len(new) - 1)
            while new[slot, 1]:
                slot = (slot + 1) & (len(new) - 1)
            for column in range(3):
                new[slot, column] = old[index, column]


@kernel
def least_cost(
    bag: Bag, melds: Array, starts: Array, racked: Array, memo: Array, stack: Array, work: Array
) -> int:
    """The least cost of a bag, or UNFINISHED if that takes more new bags than allowed.

    melds   rows of (real tiles, jokers, cost); those whose lowest tile is t begin at starts[t]
    racked  for each tile, how many may stay on the rack, and the cost of each that does
    work    bags allowed; then, counted here, bags solved, forks and branches
    """
    depth = 0
    while True:
        # Enter a bag. Unless its cost is known, it gets a frame.
        slot = _slot(memo, bag)
        cost: int = 0 if bag == EMPTY else memo[slot, 2]
        if cost == UNFINISHED:
            store(stack[depth], bag)
            stack[depth, _SLOT], stack[depth, _BEST] = slot, IMPOSSIBLE
            stack[depth, _NEXT], stack[depth, _PRICE] = starts[lowest_ranked(bag[0])], IMPOSSIBLE
            depth += 1
        # Find the next branch, closing the frames that have none left.
        while True:
            if not depth:
                return cost
            top = depth - 1
            bag = load(stack[top])
            if cost < IMPOSSIBLE:
                stack[top, _BEST] = min(stack[top, _BEST], cost + stack[top, _PRICE])
            tile = lowest_ranked(bag[0])
            row, end = stack[top, _NEXT], starts[tile + 1]
            while row < end and (melds[row, 0] & ~bag[0] or melds[row, 1] > bag[3]):
                row += 1
            stack[top, _NEXT] = row + 1
            if row < end:
                bag, stack[top, _PRICE] = take(bag, melds[row, 0], melds[row, 1]), melds[row, 2]
                break
            left = held(bag, tile)
            if row == end and left <= racked[tile, 0]:
                bag, stack[top, _PRICE] = without_any(bag, tile), left * racked[tile, 1]
                break
            if work[1] >= work[0]:
                return UNFINISHED
            cost = memo[stack[top, _SLOT], 2] = stack[top, _BEST]
            work[1] += 1
            work[2] += stack[top, _PRICE] != IMPOSSIBLE
            depth -= 1
        work[3] += 1
