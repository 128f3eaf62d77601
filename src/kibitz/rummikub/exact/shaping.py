"""The kernel that runs a sweep, and turns its plan into melds. A shape is a bit set of faces."""

from kibitz.core.native import bits
from kibitz.core.native.jit import kernel
from kibitz.rummikub.exact.choices import DEED, JOINED, THROUGH, Array
from kibitz.rummikub.exact.sweep import (
    DEEDS,
    GAVE_UP,
    LEFT,
    PLAN,
    Workspace,
    deed,
    sweep,
)
from kibitz.rummikub.rules.bags import ONES, Bag, copies, load, minus, take
from kibitz.rummikub.rules.tiles import JOKER, RANKS

NO_BETTER, UNDECIDED = GAVE_UP - 1, GAVE_UP - 2

# The rows of a layout: the plan's; then for each meld its shape, and the faces that jokers fill.
SHAPES, JOKERS = PLAN[0], PLAN[0] + 1
LAYOUT = JOKERS + 1, 64


@kernel
def best_melds(
    have: Bag,
    rack: Bag,
    take_back: bool,
    weight: Array,
    opening: int,
    nodes: int,
    work: Workspace,
    layout: Array,
    only_rack: bool,
) -> int:
    """How many melds leave the lightest rack; or `NO_BETTER` than `rack`, `GAVE_UP`, `UNDECIDED`.

    `layout` lists them, and its row `LEFT` has the bag of what they have no room for. With
    `only_rack` it may list none.
    """
    budget = 1 if rack[3] else 0  # with a joker to lay, doing as well with the rest is enough
    for rank in range(RANKS):
        budget += weight[rank] * copies(rack, ONES << rank)
    loss = sweep(have, have if take_back else rack, weight, opening, budget, nodes, work, layout)
    if loss in (GAVE_UP, budget):
        return GAVE_UP if loss == GAVE_UP else NO_BETTER
    shapes, left = layout[SHAPES], layout[LEFT]
    if only_rack and not left[3]:
        return 0

    count = _add_runs(layout[DEEDS], shapes)
    for rank in range(RANKS):
        count = _add_groups(rank, layout[DEEDS][rank], shapes, count)
    for _ in range(left[3]):
        longer = _lengthen(shapes, count)
        count, left[3] = max(count, longer), left[3] - (longer > 0)
    if count and 0 < left[3] < 3:  # a joker could only get in by pushing a real tile out
        return UNDECIDED

    real = minus(have, load(left))
    for at in range(count):  # the first melds get the real tiles
        layout[JOKERS][at], real = shapes[at] & ~real[0], take(real, shapes[at], 0)
    return count


@kernel(inline=True)
def _add_runs(deeds: Array, shapes: Array) -> int:
    """Runs such that so many pass through each tile. The oldest end first."""
    oldest = count = 0
    for tile in range(JOKER):
        through = deed(deeds[tile % RANKS], tile // RANKS) >> THROUGH & 7
        oldest = max(oldest, count - through) if tile % 13 else count
        for at in range(oldest, oldest + through):
            shapes[at] = (shapes[at] if at < count else 0) | 1 << tile
        count = oldest + through
    return count


@kernel(inline=True)
def _add_groups(rank: int, deeds: int, shapes: Array, first: int) -> int:
    """Deal a rank's tiles into groups, which parts equal ones; jokers fill up the shortest."""
    size = jokers = deeds >> 4 * DEED
    for colour in range(4):
        size += bits.count(deed(deeds, colour) >> JOINED & 7)
    end, turn = first + int(size // 3), first
    for at in range(first, end):
        shapes[at] = 0
    for tile in range(rank, JOKER, 13):
        for _ in range(bits.count(deed(deeds, tile // RANKS) >> JOINED & 7)):
            shapes[turn] |= 1 << tile
            turn = turn + 1 if turn + 1 < end else first
    for _ in range(jokers):
        for at in range(first + 1, end):  # an insertion sort by size
            while at > first and bits.count(shapes[at]) < bits.count(shapes[at - 1]):
                shapes[at - 1], shapes[at], at = shapes[at], shapes[at - 1], at - 1
        shapes[first] |= 1 << bits.lowest(ONES << rank & ~shapes[first])
    return end


@kernel(inline=True)
def _lengthen(shapes: Array, count: int) -> int:
    """Make a place for one more joker. Returns how many melds there are, or 0 if none has room."""
    for at in range(count):
        shape = shapes[at]
        lowest = bits.lowest(shape)
        if not shape & shape >> 1:  # a group
            if bits.count(shape) == 4:
                continue
            shapes[at] |= 1 << bits.lowest(ONES << lowest % 13 & ~shape)
        elif not shape & ONES << 12:
            shapes[at] |= shape << 1
        elif not shape & ONES:
            shapes[at] |= shape >> 1
        else:  # a whole colour: split it, and let the halves overlap
            for later in range(count, at + 1, -1):
                shapes[later] = shapes[later - 1]
            shapes[at], shapes[at + 1] = 127 << lowest, 127 << lowest + 6
            return count + 1
        return count
    return 0
