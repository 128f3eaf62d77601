"""Counting racks: those that split into melds, and those an opponent could hold.

A rack is read rank by rank. A **way** to meld it so far is, for each colour, how many more tiles
each of its runs needs. One rack can have several ways, so racks are counted by their whole set of
ways, and none is counted twice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import (
    combinations,
    combinations_with_replacement,
    permutations,
    product,
    zip_longest,
)
from math import comb
from operator import itemgetter
from typing import cast

from kibitz.core.errors import check_range
from kibitz.core.runtime import progress
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import Rules
from kibitz.rummikub.rules.tiles import JOKER, RANKS

LARGEST_RACK = {2: 20, 3: 15}  # by copies of each tile; the time grows quickly past these

Runs = tuple[int, ...]  # what each run of a colour still needs: 2, 1 or 0, most first
Way = tuple[Runs, ...]
Ways = frozenset[Way]
Tiles = tuple[int, ...]  # of one rank: how many of each colour


@dataclass(frozen=True)
class RackCount:
    size: int
    melded: int  # distinct racks without jokers that split entirely into melds
    racks: int  # distinct racks without jokers


def count_melded_racks(size: int = 14, copies: int = 2) -> tuple[RackCount, ...]:
    """The counts for each size from 3 to `size`. Runs do not wrap.

    >>> [count.melded for count in count_melded_racks(6)]
    [96, 53, 36, 4656]
    """
    check_range("copies", copies, 2, 3)
    check_range("size", size, 3, LARGEST_RACK[copies])
    racks: dict[Ways, Counter[int]] = {frozenset([((),) * 4]): Counter({0: 1})}
    moves: dict[tuple[Ways, Tiles], tuple[Ways, int]] = {}
    with progress.task("Counting racks", total=RANKS) as advance:
        for _ in range(RANKS):
            longer: dict[Ways, Counter[int]] = defaultdict(Counter)
            for ways, sizes in racks.items():
                room = size - min(sizes)
                for tiles in product(range(copies + 1), repeat=4):
                    if (added := sum(tiles)) > room:
                        continue
                    if (ways, tiles) not in moves:
                        moves[ways, tiles] = _read_rank(ways, tiles, copies)
                    after, owed = moves[ways, tiles]
                    for before, number in sizes.items() if after else ():
                        if before + added + owed <= size:
                            longer[after][before + added] += number
            racks = longer
            advance(1)
    melded = sum((sizes for ways, sizes in racks.items() if not _owed(ways)), Counter[int]())
    totals = _multisets([copies] * JOKER, size)
    return tuple(RackCount(n, melded[n], totals[n]) for n in range(3, size + 1))


def _read_rank(ways: Ways, tiles: Tiles, copies: int) -> tuple[Ways, int]:
    """The ways after one more rank, and the fewest tiles that any of them still needs."""
    after = set()
    for way, for_runs in product(ways, _left_by_groups(tiles, copies)):
        runs = tuple(map(_extend, way, for_runs))
        if None not in runs:
            after.add(cast(Way, runs))
    return _standard(frozenset(after)) if after else (frozenset(), 0)


@cache
def _left_by_groups(tiles: Tiles, copies: int) -> frozenset[Tiles]:
    groups = [(), *combinations(range(4), 3), (0, 1, 2, 3)]
    lefts = (
        tuple(have - sum(colour in group for group in chosen) for colour, have in enumerate(tiles))
        for chosen in combinations_with_replacement(groups, copies + 1)
    )
    return frozenset(left for left in lefts if min(left) >= 0)


@cache
def _extend(runs: Runs, tiles: int) -> Runs | None:
    """Going on with a run is never worse than starting one, so there is nothing to choose."""
    if any(runs[tiles:]):
        return None
    return (2,) * (tiles - len(runs)) + tuple(max(need - 1, 0) for need in runs[:tiles])


@cache
def _standard(ways: Ways) -> tuple[Ways, int]:
    """One name for all sets of ways that allow the same, colours aside; and what it owes."""
    best = [a for a in ways if not any(a != b and all(map(_as_good, b, a)) for b in ways)]
    swapped = (sorted(map(itemgetter(*order), best)) for order in permutations(range(4)))
    return frozenset(min(swapped)), _owed(best)


@cache
def _as_good(runs: Runs, others: Runs) -> bool:
    needs = zip_longest(runs, others, fillvalue=0)
    return len(runs) >= len(others) and all(need <= other for need, other in needs)


def _owed(ways: Iterable[Way]) -> int:
    return min(sum(map(sum, way)) for way in ways)


@dataclass(frozen=True)
class OpponentRacks:
    """How many racks of one size the unseen tiles make."""

    size: int
    unseen: int
    naive: int  # as if no two tiles were alike
    fewest: int  # distinct racks; fewest and most are equal if it is known which tiles are unseen
    most: int


def count_opponent_racks(position: Position, size: int = 5) -> OpponentRacks:
    """The distinct racks that an opponent could hold, given all that a player can see.

    >>> count_opponent_racks(Position(()), size=1)
    OpponentRacks(size=1, unseen=106, naive=106, fewest=53, most=53)
    """
    unseen = position.unseen()
    check_range("the opponent's rack size", size, 0, sum(unseen))
    distinct = _multisets(unseen, size)[size]
    return OpponentRacks(size, sum(unseen), comb(sum(unseen), size), distinct, distinct)


def bound_opponent_racks(rules: Rules, unseen: int = 74, size: int = 5) -> OpponentRacks:
    """The same when only the number of unseen tiles is known: they may be alike, or spread."""
    check_range("unseen", unseen, 0, len(rules.tiles))
    check_range("the opponent's rack size", size, 0, unseen)
    supply = sorted(Counter(rules.tiles).values(), reverse=True)
    tiles = [(kind, copy) for kind, copies in enumerate(supply) for copy in range(copies)]
    fewest, most = (
        _multisets(Counter(kind for kind, _ in order[:unseen]).values(), size)[size]
        for order in (tiles, sorted(tiles, key=lambda tile: tile[1]))
    )
    return OpponentRacks(size, unseen, comb(unseen, size), fewest, most)


def _multisets(supply: Iterable[int], largest: int) -> list[int]:
    """How many distinct racks of each size up to `largest` can be drawn from a supply."""
    ways = [1] + [0] * largest
    for copies in supply:
        ways = [sum(ways[max(size - copies, 0) : size + 1]) for size in range(largest + 1)]
    return ways
