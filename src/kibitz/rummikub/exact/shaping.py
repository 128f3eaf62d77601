"""The kernel that runs a sweep, and turns its plan into melds. A shape is a bit set of faces."""

from kibitz.core.native import bits
from kibitz.core.native.jit import kernel
from kibitz.rummikub.exact.sweep import (
    GAVE_UP,
    GROUP_JOKERS,
    IN_GROUPS,
    IN_RUNS,
    LEFT,
    PLAN,
    Array,
    sweep,
)
from kibitz.rummikub.rules.bags import ONES, Bag, held
from kibitz.rummikub.rules.tiles import JOKER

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
    work: Array,
    layout: Array,
) -> int:
    """How many melds leave the lightest rack; or `NO_BETTER` than `rack`, `GAVE_UP`, `UNDECIDED`.

    `layout` lists them. The jokers that they have no room for stay in its row `LEFT`.
    """
    budget = 1 if rack[3] else 0  # with a joker to lay, doing as well with the rest is enough
    for tile in range(JOKER):
        budget += weight[tile] * held(rack, tile)
    loss = sweep(have, have if take_back else rack, weight, opening, budget, nodes, work, layout)
    if loss in (GAVE_UP, budget):
        return GAVE_UP if loss == GAVE_UP else NO_BETTER

    shapes, left = layout[SHAPES], layout[LEFT]
    count = _add_runs(layout[IN_RUNS], shapes)
    for rank in range(13):
        count = _add_groups(rank, layout[IN_GROUPS], layout[GROUP_JOKERS][rank], shapes, count)
    for _ in range(left[JOKER]):
        longer = _lengthen(shapes, count)
        count, left[JOKER] = max(count, longer), left[JOKER] - (longer > 0)
    if count and 0 < left[JOKER] < 3:  # a joker could only get in by pushing a real tile out
        return UNDECIDED

    for at in range(count):  # the first melds get the real tiles
        faces, jokers = shapes[at], 0
        while faces:
            tile = bits.lowest(faces)
            left[tile] += 1
            jokers |= 1 << tile if left[tile] > held(have, tile) else 0
            faces &= faces - 1
        layout[JOKERS][at] = jokers
    return count


@kernel(inline=True)
def _add_runs(through: Array, shapes: Array) -> int:
    """Runs such that so many pass through each tile. The oldest end first."""
    oldest = count = 0
    for tile in range(JOKER):
        oldest = max(oldest, count - through[tile]) if tile % 13 else count
        for at in range(oldest, oldest + through[tile]):
            shapes[at] = (shapes[at] if at < count else 0) | 1 << tile
        count = oldest + through[tile]
    return count


@kernel(inline=True)
def _add_groups(rank: int, joining: Array, jokers: int, shapes: Array, first: int) -> int:
    """Deal a rank's tiles into groups, which parts equal ones; jokers fill up the shortest."""
    size = jokers + joining[rank] + joining[rank + 13] + joining[rank + 26] + joining[rank + 39]
    end, turn = first + int(size // 3), first
    for at in range(first, end):
        shapes[at] = 0
    for tile in range(rank, JOKER, 13):
        for _ in range(joining[tile]):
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
