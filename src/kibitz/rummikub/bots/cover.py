"""Can these tiles be melded? An exact-cover search on bitboards, quick enough for playouts.

It branches on the tile with the fewest melds, and first on those where it failed before
(last-conflict reasoning), so that it meets what will not fit before it arranges what will.
It restarts with twice the nodes until it knows, or until its limit, and then says no.

A joker is spent only where a meld lacks a tile. Spare ones are taken to fit somewhere.
"""

from functools import cache
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import derive
from kibitz.core.native.bits import count, highest, lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.rummikub.rules.bags import (
    EMPTY,
    EVERY_TILE,
    ONES,
    Bag,
    completions,
    down,
    load,
    meldable,
    minus,
    other_colours,
    partners,
    plus,
    recolour,
    store,
    take,
    up,
    worth,
)
from kibitz.rummikub.rules.tiles import JOKER

Ints = NDArray[np.int64]

FIRST_RESTART, GLANCE = 32, 12  # nodes
FAILURES = 2**13
MOST_MELDS = 3 * JOKER + 1
MELDS_A_TILE = 16  # 12 runs of three to five, which is as long as need be, and 4 groups

# The rows of a frame of the stack, and the columns of the last.
_MUST, _HAVE, _NODE = range(3)
_TILE, _OPTIONS, _KEY = range(3)
_LAID, _NEEDED = _MUST, _KEY  # in the search for an opening


class CoverSearch(Struct):
    wrap: Annotated[int, np.int64]  # as `up` takes it
    limit: Annotated[int, np.int64]  # of nodes, for one question
    nodes: Annotated[int, np.int64]  # left before a restart; below 0 if the last search gave up
    work: Annotated[int, np.int64]  # the nodes visited so far, by all searches
    conflicts: Annotated[int, np.int64]  # the tiles at which searches have failed
    melds_through: Annotated[Ints, np.int64, JOKER, MELDS_A_TILE]  # shortest first, then zeros
    ends: Annotated[Ints, np.int64, JOKER, MELDS_A_TILE]  # of each: see `_ends`
    failures: Annotated[Ints, np.int64, FAILURES]  # a transposition table of their hashes
    stamp: Annotated[int, np.int64]  # stored with each hash: a new stamp empties that table
    stack: Annotated[Ints, np.int64, MOST_MELDS, 3, 4]
    # What the last search found, if it succeeded:
    left: Annotated[Ints, np.int64, 4]  # the bag of the tiles that it did not need
    melds: Annotated[Ints, np.int64, MOST_MELDS]  # their faces, then a zero
    jokers: Annotated[Ints, np.int64, MOST_MELDS]  # the faces in each that jokers stand for


def prepare(search: CoverSearch, wrap: bool, limit: int) -> None:
    search.wrap, search.limit = ONES * wrap, limit
    search.melds_through[:], search.ends[:] = _meld_tables(ONES * wrap)


@cache
def _meld_tables(wrap: int) -> tuple[Ints, Ints]:
    melds = [ONES << rank for rank in range(13)]
    for tile in range(JOKER):
        melds.append(other_colours(1 << tile))
        run = 1 << tile
        for length in range(2, 6):
            run |= up(run, wrap)
            if count(run) == length >= 3:
                melds.append(run)
    melds.sort(key=count)
    rows = ([meld for meld in melds if meld >> tile & 1] for tile in range(JOKER))
    table = [row + [0] * (MELDS_A_TILE - len(row)) for row in rows]
    return np.array(table), np.array([[_ends(meld, wrap) for meld in row] for row in table])


def _ends(meld: int, wrap: int) -> int:
    """What a meld could do without. Unless all that must be placed, a shorter one does as well."""
    if not meld:
        return 1 << JOKER  # no tile, so that a gap in the table is never tried
    return 0 if count(meld) == 3 else meld & ~(up(meld, wrap) & down(meld, wrap))


@kernel(inline=True)
def is_hopeless(search: CoverSearch, must: Bag, have: Bag, first: int) -> bool:
    """Whether a short search, which begins with the tiles in `first`, proves that nothing `fits`.

    A person's search takes far longer to fail, so it is spared what nobody could find.
    """
    search.conflicts, search.nodes = first, GLANCE
    return not _cover(search, must, have) and search.nodes >= 0


@kernel
def fits(search: CoverSearch, must: Bag, have: Bag) -> bool:
    """Whether melds from `have` can hold all the real tiles of `must`, which is part of it."""
    nodes, spent = FIRST_RESTART, 0
    while spent < search.limit:
        search.nodes = nodes
        if _cover(search, must, have):
            return True
        if search.nodes >= 0:
            break
        nodes, spent = 2 * nodes, spent + nodes
    return False


@kernel
def _cover(search: CoverSearch, must: Bag, have: Bag) -> bool:
    depth = 0
    while must[0]:
        search.work += 1
        choices = _hardest(search, must, have)
        if choices:
            key = derive(derive(must[0] ^ 7 * must[2], must[1]) ^ have[0], have[1] ^ 5 * have[2])
            key ^= have[3]
            if search.failures[key % FAILURES] != key ^ search.stamp:
                search.nodes -= 1
                if search.nodes < 0:
                    return False
                frame, tile = search.stack[depth], lowest(choices)
                store(frame[_MUST], must)
                store(frame[_HAVE], have)
                frame[_NODE, _TILE], frame[_NODE, _KEY] = tile, key
                frame[_NODE, _OPTIONS] = _options(search, tile, must[0], have)
                depth += 1
        while depth and not search.stack[depth - 1, _NODE, _OPTIONS]:
            depth -= 1
            key = search.stack[depth, _NODE, _KEY]
            search.failures[key % FAILURES] = key ^ search.stamp
            search.conflicts |= 1 << search.stack[depth, _NODE, _TILE]
        if not depth:
            return False
        frame = search.stack[depth - 1]
        options = frame[_NODE, _OPTIONS]
        frame[_NODE, _OPTIONS] = options & options - 1
        meld = search.melds_through[frame[_NODE, _TILE], lowest(options) % MELDS_A_TILE]
        jokers = meld & ~frame[_HAVE, 0]
        search.melds[depth - 1], search.jokers[depth - 1] = meld, jokers
        must, have = (
            take(load(frame[_MUST]), meld, 0),
            take(load(frame[_HAVE]), meld, count(jokers)),
        )
    store(search.left, have)
    search.melds[depth] = 0
    return True


@kernel(inline=True)
def _options(search: CoverSearch, tile: int, must: int, have: Bag) -> int:
    """The melds through a tile that are worth trying, as bits: those with fewest jokers lowest."""
    options = 0
    for index in range(MELDS_A_TILE):
        meld = search.melds_through[tile, index]
        jokers = count(meld & ~have[0])
        useful = (jokers <= have[3]) & (search.ends[tile, index] & ~must == 0)
        options |= useful << MELDS_A_TILE * min(jokers, 2) + index
    return options


@kernel(inline=True)
def _hardest(search: CoverSearch, must: Bag, have: Bag) -> int:
    """The tiles to branch on; none if the jokers are plainly too few."""
    wrap = search.wrap
    # Which tiles would be the top, the middle or the bottom of a run of three, or in a group.
    above, below, x = up(have[0], wrap), down(have[0], wrap), recolour(have[0])
    y = recolour(x)
    z = recolour(y)
    top, middle, bottom = above & up(above, wrap), above & below, below & down(below, wrap)
    in_run, in_group, in_four = top | middle | bottom, x & y | (x | y) & z, x & y & z
    once, twice, _, _ = meldable(have, wrap)

    stranded = must[0] & ~once | must[1] & ~twice
    if not stranded:
        forced = must[0] & ~(middle & (top | bottom) | in_run & in_group | in_four)
        recent = must[0] & search.conflicts
        return forced & recent or recent or forced or must[0]
    if not have[3]:
        search.conflicts |= stranded & -stranded
        return 0
    alone = stranded & ~partners(have[0], wrap)
    if alone and have[3] == 1:
        return 0
    first = alone or stranded
    rest = stranded
    for _ in range(have[3]):  # one joker helps only tiles that can share a meld
        tile = rest & -rest
        run = tile
        for _ in range(4):
            run |= up(run, wrap) | down(run, wrap)
        rest &= ~(run | other_colours(tile))
    return 0 if rest else first & search.conflicts or first


@kernel
def melds_worth(search: CoverSearch, have: Bag, needed: int) -> Bag:
    """The tiles of melds that are worth `needed` together, if any: high and short ones first."""
    depth, laid = 0, EMPTY
    for _ in range(search.limit):
        search.work += 1
        if needed <= 0:
            return laid
        useful = completions(have[0], search.wrap)
        if have[3]:
            useful = partners(have[0], search.wrap) if have[3] == 1 else have[0]
        useful &= have[0]
        most = worth(useful) + worth(useful & have[1]) + worth(useful & have[2]) + 13 * have[3]
        if useful and most >= needed:
            frame = search.stack[depth]
            tile = highest(useful & ONES << highest((useful | other_colours(useful)) & 2**13 - 1))
            store(frame[_HAVE], have)
            store(frame[_LAID], laid)
            frame[_NODE, _TILE], frame[_NODE, _NEEDED] = tile, needed
            frame[_NODE, _OPTIONS] = _options(search, tile, EVERY_TILE, have)
            depth += 1
        elif not depth:
            break
        frame = search.stack[depth - 1]
        have, laid, needed = load(frame[_HAVE]), load(frame[_LAID]), frame[_NODE, _NEEDED]
        options = frame[_NODE, _OPTIONS]
        if options:
            frame[_NODE, _OPTIONS] = options & options - 1
            meld = search.melds_through[frame[_NODE, _TILE], lowest(options) % MELDS_A_TILE]
            tiles = meld & have[0], 0, 0, count(meld & ~have[0])
            have, laid, needed = minus(have, tiles), plus(laid, tiles), needed - worth(meld)
        else:  # do without the tile
            have, depth = take(have, 1 << frame[_NODE, _TILE], 0), depth - 1
    return EMPTY
