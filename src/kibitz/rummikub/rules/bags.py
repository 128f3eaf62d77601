"""The one multiset of tiles, for Python and for kernels.

mask  a set of real tiles, in which each tile's bit is its own number
bag   the masks of the tiles held at least once, twice and three times, and then how many jokers

No set has more than three copies of a tile, so check the supply before putting tiles in a bag.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from kibitz.core.native.bits import count, lowest, members
from kibitz.core.native.jit import portable
from kibitz.rummikub.rules.tiles import JOKER

Bag = tuple[int, int, int, int]

EVERY_TILE = (1 << JOKER) - 1
ONES = 1 | 1 << 13 | 1 << 26 | 1 << 39
EMPTY: Bag = (0, 0, 0, 0)


def bag_of(tiles: Iterable[int]) -> Bag:
    """The bag that holds these tiles.

    >>> tiles_in(bag_of([7, JOKER, 0, 7]))
    (0, 7, 7, 52)
    """
    once = twice = thrice = jokers = 0
    for tile in tiles:
        if tile == JOKER:
            jokers += 1
        else:
            bit = 1 << tile
            once, twice, thrice = once | bit, twice | once & bit, thrice | twice & bit
    return once, twice, thrice, jokers


@lru_cache(maxsize=2**8)  # the solver and the judge both ask what a turn leaves
def tiles_in(bag: Bag) -> tuple[int, ...]:
    """The tiles of a bag, in order."""
    *masks, jokers = map(int, bag)
    return (*sorted([tile for mask in masks for tile in members(mask)]), *[JOKER] * jokers)


def by_tile(bag: Bag) -> list[int]:
    """How many there are of each tile, jokers last, for arithmetic on whole vectors."""
    once, twice, thrice, jokers = bag
    return [*((once >> t & 1) + (twice >> t & 1) + (thrice >> t & 1) for t in range(JOKER)), jokers]


@portable
def held(bag: Bag, tile: int) -> int:
    """How many copies of one tile it holds."""
    if tile == JOKER:
        return bag[3]
    return (bag[0] >> tile & 1) + (bag[1] >> tile & 1) + (bag[2] >> tile & 1)


@portable
def one(tile: int) -> Bag:
    return (0, 0, 0, 1) if tile == JOKER else (1 << tile, 0, 0, 0)


@portable
def plus(a: Bag, b: Bag) -> Bag:
    twice = a[1] | b[1] | a[0] & b[0]
    return a[0] | b[0], twice, a[2] | b[2] | a[0] & b[1] | a[1] & b[0], a[3] + b[3]


@portable
def take(bag: Bag, mask: int, jokers: int) -> Bag:
    """Less so many jokers, and one of each tile of the mask that is there."""
    return bag[0] & ~mask | bag[1], bag[1] & ~mask | bag[2], bag[2] & ~mask, bag[3] - jokers


@portable
def minus(a: Bag, b: Bag) -> Bag:
    return take(take(take(a, b[0], b[3]), b[1], 0), b[2], 0)


@portable
def without_any(bag: Bag, tile: int) -> Bag:
    """Less every copy of one tile."""
    others = ~(1 << tile)
    return bag[0] & others, bag[1] & others, bag[2] & others, 0 if tile == JOKER else bag[3]


@portable
def with_jokers(bag: Bag, jokers: int) -> Bag:
    return bag[0], bag[1], bag[2], jokers


@portable
def size(bag: Bag) -> int:
    return count(bag[0]) + count(bag[1]) + count(bag[2]) + bag[3]


@portable
def copies(bag: Bag, mask: int) -> int:
    """How many of its tiles are in the mask."""
    return count(bag[0] & mask) + count(bag[1] & mask) + count(bag[2] & mask)


@portable
def worth(mask: int) -> int:
    """The sum of the ranks."""
    total = 0
    while mask:
        total += lowest(mask) % 13 + 1
        mask &= mask - 1
    return total


@portable
def points(bag: Bag, joker_points: int) -> int:
    return worth(bag[0]) + worth(bag[1]) + worth(bag[2]) + joker_points * bag[3]


@portable
def up(mask: int, wrap: int) -> int:
    """Each tile one rank higher. `wrap` is ONES if a 1 follows 13, and else 0."""
    return mask << 1 & (EVERY_TILE ^ ONES) | mask >> 12 & wrap


@portable
def down(mask: int, wrap: int) -> int:
    return (mask & ~ONES) >> 1 | (mask & wrap) << 12


@portable
def recolour(mask: int) -> int:
    """Each tile in the next colour."""
    return (mask & EVERY_TILE >> 13) << 13 | mask >> 39


@portable
def other_colours(mask: int) -> int:
    """The tiles that share a rank with one of these, but not its colour."""
    second = recolour(mask)
    third = recolour(second)
    return second | third | recolour(third)


@portable
def lowest_ranked(mask: int) -> int:
    """The first tile by rank, and then by colour; the joker if the mask is empty."""
    return lowest(mask & ONES << lowest(mask | other_colours(mask))) if mask else JOKER


@portable
def neighbours(mask: int, wrap: int) -> int:
    """The tiles that could lie next to one of these in a meld."""
    return up(mask, wrap) | down(mask, wrap) | other_colours(mask)


@portable
def partners(mask: int, wrap: int) -> int:
    """The tiles that could be in a meld of three with one of these."""
    return neighbours(mask, wrap) | up(up(mask, wrap), wrap) | down(down(mask, wrap), wrap)


@portable
def completions(mask: int, wrap: int) -> int:
    """The tiles that make a meld with two of these."""
    above, below, x = up(mask, wrap), down(mask, wrap), recolour(mask)
    y = recolour(x)
    in_group = x & y | (x | y) & recolour(y)
    return above & (up(above, wrap) | below) | below & down(below, wrap) | in_group


@portable
def meldable(bag: Bag, wrap: int) -> Bag:
    """The copies of each tile that these have partners for, jokers aside. It may be too many."""
    above, below, x = up(bag[0], wrap), down(bag[0], wrap), recolour(bag[0])
    y = recolour(x)
    z = recolour(y)
    top, middle, bottom = above & up(above, wrap), above & below, below & down(below, wrap)
    in_run, in_group = top | middle | bottom, x & y | (x | y) & z
    # Two copies need two melds, and so two copies of any partner that those share.
    twice = in_run & in_group | top & bottom | completions(bag[1], wrap)
    twice |= middle & (top & up(bag[1], wrap) | bottom & down(bag[1], wrap))
    twice |= x & y & z & other_colours(bag[1])
    return in_run | in_group, twice, twice, 0


@portable
def load(row: Any) -> Bag:
    return row[0], row[1], row[2], row[3]


@portable
def store(row: Any, bag: Bag) -> None:
    row[0], row[1], row[2], row[3] = bag
