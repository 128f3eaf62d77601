"""The exhaustive search's kernel: try every way to meld a heap of tiles.

A **heap** is three bit sets (the tiles it has at least one, two and three of) and a number of
jokers. Its lowest tile either goes into one of its melds or stays on the rack, and what is left
is a smaller heap. Each heap's least cost is remembered, since many ways lead to the same one.
"""

from typing import Any

from kibitz.core.chance import derive
from kibitz.core.native import bits
from kibitz.core.native.jit import kernel

Array = Any

JOKERS = 52  # their place in the order, after every real tile
IMPOSSIBLE = 1 << 60
UNFINISHED = IMPOSSIBLE + 1
DEEPEST = 128  # one frame for each meld, and each kind of tile left on the rack
# A frame is its heap, then: where that is remembered, its least cost so far, the next meld to
# try, and the cost of the branch being followed.
_SLOT, _BEST, _NEXT, _PRICE, FRAME = range(4, 9)


@kernel(inline=True, allocates=False)
def _slot(memo: Array, one: int, two: int, three: int, jokers: int) -> int:
    """Where a heap is remembered, or the free slot where it would be, with its key filled in."""
    odd = one ^ two ^ three
    rest = two | jokers << 53 | 1 << 60  # never zero, so that zero marks a free slot
    slot = derive(odd, rest) & (len(memo) - 1)
    while memo[slot, 1] and (memo[slot, 0] != odd or memo[slot, 1] != rest):
        slot = (slot + 1) & (len(memo) - 1)
    if not memo[slot, 1]:
        memo[slot, 0], memo[slot, 1], memo[slot, 2] = odd, rest, UNFINISHED
    return slot


@kernel(allocates=False)
def move_memo(old: Array, new: Array) -> None:
    """Copy what has been learnt into a larger memo."""
    for index in range(len(old)):
        if old[index, 1] and old[index, 2] != UNFINISHED:
            slot = derive(old[index, 0], old[index, 1]) & (len(new) - 1)
            while new[slot, 1]:
                slot = (slot + 1) & (len(new) - 1)
            for column in range(3):
                new[slot, column] = old[index, column]


@kernel(allocates=False)
def least_cost(
    heap: Array, melds: Array, starts: Array, racked: Array, memo: Array, stack: Array, work: Array
) -> int:
    """The least cost of a heap, or UNFINISHED if that takes more new heaps than allowed.

    melds   rows of (real tiles, jokers, cost); those whose lowest tile is t begin at starts[t]
    racked  for each tile, how many may stay on the rack, and the cost of each that does
    work    heaps allowed; then, counted here, heaps solved, forks and branches
    """
    one, two, three, jokers = heap[0], heap[1], heap[2], heap[3]
    depth = 0
    while True:
        # Enter a heap. Unless its cost is known, it gets a frame.
        slot = _slot(memo, one, two, three, jokers)
        cost: int = memo[slot, 2] if one or jokers else 0
        if cost == UNFINISHED:
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = one, two, three
            stack[depth, 3], stack[depth, _SLOT], stack[depth, _BEST] = jokers, slot, IMPOSSIBLE
            stack[depth, _NEXT], stack[depth, _PRICE] = (
                starts[bits.lowest(one | 1 << JOKERS)],
                IMPOSSIBLE,
            )
            depth += 1
        # Find the next branch, closing the frames that have none left.
        while True:
            if not depth:
                return cost
            top = depth - 1
            one, two, three, jokers = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
            if cost < IMPOSSIBLE:
                stack[top, _BEST] = min(stack[top, _BEST], cost + stack[top, _PRICE])
            tile = bits.lowest(one | 1 << JOKERS)
            row, end = stack[top, _NEXT], starts[tile + 1]
            while row < end and (melds[row, 0] & ~one or melds[row, 1] > jokers):
                row += 1
            stack[top, _NEXT] = row + 1
            if row < end:
                used = melds[row, 0]
                one, two, three = (
                    one & ~used | two & used,
                    two & ~used | three & used,
                    three & ~used,
                )
                jokers -= melds[row, 1]
                stack[top, _PRICE] = melds[row, 2]
                break
            left = 1 + (two >> tile & 1) + (three >> tile & 1) if one else jokers
            if row == end and left <= racked[tile, 0]:
                jokers = jokers if one else 0
                one, two, three = one & ~(1 << tile), two & ~(1 << tile), three & ~(1 << tile)
                stack[top, _PRICE] = left * racked[tile, 1]
                break
            if work[1] >= work[0]:
                return UNFINISHED
            cost = memo[stack[top, _SLOT], 2] = stack[top, _BEST]
            work[1] += 1
            work[2] += stack[top, _PRICE] != IMPOSSIBLE
            depth -= 1
        work[3] += 1
