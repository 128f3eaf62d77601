"""The table's melds for kernels, as a person sees them in the course of one turn.

A meld is a row of four numbers: the mask of its faces, the mask of those that jokers stand for, the
tiles that could be added to it, and its flags. A meld that has been taken apart has no faces.
"""

from typing import Annotated

import numpy as np

from kibitz.core.native.bits import count
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.rummikub.bots.cover import CoverSearch, Ints, fits
from kibitz.rummikub.rules.bags import EMPTY, Bag, down, load, other_colours, plus, store, up

Row = tuple[int, int, int, int]

MOST_ROWS = 96  # the largest set makes 54 melds, and a play leaves a few gaps among them
FACES, JOKERS, ENDS, FLAGS = range(4)
# In the play that is being tried, the meld has lost a tile, or has gained one. In this turn, it
# has gained a tile from the rack, so that adding another belongs to the same step.
ROBBED, GROWN, FED = 1, 2, 4


class Melds(Struct):
    wrap: Annotated[int, np.int64]  # as `up` takes it
    locked_jokers: Annotated[bool, np.bool_]
    rows: Annotated[Ints, np.int64, MOST_ROWS, 4]
    length: Annotated[int, np.int64]
    first: Annotated[int, np.int64]  # a player who is only opening may not touch those before it
    most: Annotated[int, np.int64]  # how many melds the turn may end with
    steps: Annotated[int, np.int64]  # left in this turn
    # For the search in `rearranging`:
    tried: Annotated[int, np.int64]  # the rack tile that it is placing, as a mask
    is_keen: Annotated[bool, np.bool_]  # whether it breaks up melds for the sake of their jokers
    nodes: Annotated[int, np.int64]  # left for this tile
    work: Annotated[int, np.int64]  # the nodes visited so far
    rack: Annotated[Ints, np.int64, 4]  # what its last success left


@kernel(inline=True)
def is_run(faces: int) -> bool:
    return faces & other_colours(faces) == 0


@kernel(inline=True)
def put(melds: Melds, index: int, faces: int, jokers: int, flags: int) -> None:
    if is_run(faces):
        ends = (up(faces, melds.wrap) | down(faces, melds.wrap)) & ~faces
    else:  # a joker in a group of three makes way, and stands for the fourth colour
        ends = other_colours(faces) & ~(faces ^ jokers) if count(faces) == 3 else 0
    store(melds.rows[index], (faces, jokers, ends, flags))


@kernel(inline=True)
def append(melds: Melds, faces: int, jokers: int, flags: int) -> None:
    put(melds, melds.length, faces, jokers, flags)
    melds.length += 1


@kernel(inline=True)
def add_to(melds: Melds, index: int, tile: int, flags: int) -> None:
    """Add a tile that is one of the meld's ends. With no tile, add a joker."""
    faces, jokers, ends, _ = load(melds.rows[index])
    room = ends & ~faces
    end = tile & room or room & -room
    put(melds, index, faces | end, (jokers | end) & ~tile, flags)


@kernel
def add_joker(melds: Melds) -> bool:
    """Put a joker on the newest meld that has room for it, if any has."""
    for index in range(melds.length - 1, melds.first - 1, -1):
        if melds.rows[index, ENDS]:
            melds.steps -= not melds.rows[index, FLAGS] & FED
            add_to(melds, index, 0, FED)
            return True
    return False


@kernel
def tidy(melds: Melds, flags: int) -> None:
    """Close the gaps, and clear all flags but these."""
    size = 0
    for index in range(melds.length):
        faces, jokers, ends, had = load(melds.rows[index])
        store(melds.rows[size], (faces, jokers, ends, had & flags))
        size += faces != 0
    melds.length = size


@kernel
def copy(source: Melds, target: Melds) -> None:
    target.length, target.steps = source.length, source.steps
    for index in range(source.length):
        store(target.rows[index], load(source.rows[index]))


@kernel
def lay_out(melds: Melds, table: Ints) -> Bag:
    """Set the melds to a table's rows of faces and jokers, which end at a zero. Gives its tiles."""
    melds.length, tiles = 0, EMPTY
    while table[melds.length, FACES]:
        faces, jokers = table[melds.length, FACES], table[melds.length, JOKERS]
        append(melds, faces, jokers, 0)
        tiles = plus(tiles, (faces ^ jokers, 0, 0, count(jokers)))
    return tiles


@kernel
def arrange(melds: Melds, search: CoverSearch, tiles: Bag) -> bool:
    """Append melds that hold these tiles, a step for each, unless the search finds none."""
    search.conflicts = 0
    if not fits(search, tiles, tiles):
        return False
    first, found = melds.length, 0
    while search.melds[found]:
        faces, jokers = search.melds[found], search.jokers[found]
        for index in range(first, melds.length):  # the search lays a long run in parts
            other, wild, ends, _ = load(melds.rows[index])
            if is_run(faces) and is_run(other) and ends & faces and not other & faces:
                faces, jokers = faces | other, jokers | wild
                put(melds, index, 0, 0, 0)
                melds.steps += 1
        append(melds, faces, jokers, FED)
        melds.steps -= 1
        found += 1
    tidy(melds, FED)
    for _ in range(search.left[3]):
        add_joker(melds)
    return True
