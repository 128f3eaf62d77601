"""The exhaustive search: pool the table and the rack, and try all ways to form melds.

A kernel finds the least cost of every heap of tiles that can be left, knowing only what a meld
is. That is a lower bound under any rules. The tables that could reach it are then built one by one
and shown to the judge, which has the last word on the house rules.
"""

import time
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from kibitz.core.native import bits
from kibitz.rummikub.exact import partitions
from kibitz.rummikub.exact.budget import Budget, OutOfBudgetError, SearchResult
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.locks import can_hold, lock_outcomes
from kibitz.rummikub.rules.melds import (
    LONGEST_NEEDED,
    SHORTEST,
    Meld,
    Table,
    jokers_alone,
    melds_shaped,
    melds_with,
    shapes,
    tiles_on,
    unmatched,
)
from kibitz.rummikub.rules.opening import find_opening
from kibitz.rummikub.rules.position import Goal, Position, may_use_table
from kibitz.rummikub.rules.presets import opening_tiles
from kibitz.rummikub.rules.tiles import JOKER, KINDS, Tile, colour, counts_of, rank

LIMIT = 10_000_000

# Rank by rank, so that the heaps that are left differ only in their few lowest ranks.
_ORDER = (*sorted(range(JOKER), key=lambda tile: (rank(tile), colour(tile))), JOKER)
_PLACE = tuple(map(_ORDER.index, range(KINDS)))
# A cost is the goal's first aim, then its second, then the melds changed.
_SECOND, _FIRST = 1 << 8, 1 << 28
_Candidate = tuple[int, int]  # a meld's real tiles as a bit set, and its number of jokers
_Branch = tuple[list[int], Table, int]  # the counts left, the melds laid, and the cost


def exhaustive_search(
    position: Position,
    goal: Goal = "tiles",
    least_change: bool = False,
    limit: int = LIMIT,
    time_limit: float | None = None,
) -> SearchResult:
    """The best move, unless it gives up after `limit` nodes or `time_limit` seconds.

    >>> exhaustive_search(Position("k4 b4", "r1-4")).table
    (<Meld r1 r2 r3>, <Meld k4 b4 r4>)
    """
    budget = Budget(limit, time_limit)
    budget.deadline += _load_kernels(position.rules.wrap)
    if not position.opened and find_opening(position.rack, position.rules) is None:
        return budget.report(None, gave_up=False)
    search = _Exhaustive(position, goal, least_change, budget)
    try:
        search.run()
    except OutOfBudgetError:
        return budget.report(search.best, gave_up=True)
    return budget.report(search.best, gave_up=False)


class _Exhaustive:
    def __init__(self, position: Position, goal: Goal, least_change: bool, budget: Budget) -> None:
        rules = position.rules
        self.position, self.budget = position, budget
        self.fixed = () if may_use_table(position) else position.table
        pooled = () if self.fixed else position.table
        self.liked = pooled if least_change else ()
        self.locked = [meld for meld in pooled if meld.jokers and rules.locked_jokers]
        rack = position.rack if may_use_table(position) else opening_tiles(position.rack, rules)
        self.counts = counts_of((*rack, *tiles_on(pooled)))
        self.may_stay = self.counts if rules.take_back else counts_of(position.rack)
        self.price = [
            _FIRST + _SECOND * points if goal == "tiles" else _FIRST * points + _SECOND
            for points in (rules.points([tile]) for tile in range(KINDS))
        ]
        self.bounds = _LowerBounds(rules.wrap, self.liked, self.may_stay, self.price, budget)
        self.best: Table | None = None
        # A move must beat the draw outright, however many melds it keeps.
        self.best_cost = sum(self.price[tile] for tile in rack) - _SECOND + 1

    def run(self) -> None:
        if self.bounds.of(self.counts) < self.best_cost:
            self._build(self.counts, self.fixed, 0, 0)

    def _build(self, counts: list[int], table: Table, cost: int, depth: int) -> None:
        """Locked melds are dealt with first: once they are, the bound is tight again."""
        self.budget.spend()
        if not any(counts):
            if why_illegal(self.position, table) is None:
                self.best, self.best_cost = table, cost
            return
        locking = depth < len(self.locked)
        found = self._hosts(counts, table, depth) if locking else self._branches(counts, table)
        branches = [
            (cost + price + self.bounds.of(left), left, table + melds, cost + price)
            for left, melds, price in found
        ]
        self.budget.fork(len(branches))
        for bound, left, grown, spent in sorted(branches, key=lambda branch: branch[0]):
            if bound < self.best_cost:
                self._build(left, grown, spent, depth + 1)

    def _branches(self, counts: list[int], table: Table) -> Iterator[_Branch]:
        """For the lowest tile: the rack, or each meld that it can make."""
        tile = next(tile for tile in _ORDER if counts[tile])
        if counts[tile] <= self.may_stay[tile]:
            yield [*counts[:tile], 0, *counts[tile + 1 :]], (), counts[tile] * self.price[tile]
        yield from self._laying(self._melds(tile, counts), counts, table)

    def _hosts(self, counts: list[int], table: Table, index: int) -> Iterator[_Branch]:
        """For a locked meld: no new meld, if it is freed or joined; or each that could hold it."""
        locked, rack = self.locked[: index + 1], self.position.rack
        if lock_outcomes(locked, table, rack) is not None:
            yield counts, (), 0
        real = set(locked[-1].tiles) - {JOKER}
        hosts = (
            meld
            for faces in shapes(self.position.rules.wrap)
            if real.issubset(faces)
            for meld in melds_shaped(faces, counts, real)
            if can_hold(meld, locked[-1])
            and lock_outcomes(locked, (*table, meld), rack) is not None
        )
        yield from self._laying(hosts, counts, table)

    def _laying(self, melds: Iterable[Meld], counts: list[int], table: Table) -> Iterator[_Branch]:
        if self.position.rules.one_new_meld and len(table) > len(self.position.table):
            return
        keepable = {meld.key for meld in unmatched(self.liked, table)}
        for meld in melds:
            left = counts.copy()
            for used in meld.tiles:
                left[used] -= 1
            yield left, (meld,), -(meld.key in keepable)

    def _melds(self, tile: Tile, counts: list[int]) -> Iterable[Meld]:
        if tile != JOKER:
            return melds_with(tile, counts, self.position.rules.wrap)
        lying = [meld for meld in self.position.table if meld.key[0] == JOKER]
        fresh = map(jokers_alone, range(SHORTEST, counts[JOKER] + 1))
        return [meld for meld in (*lying, *fresh) if len(meld) <= counts[JOKER]]


class _LowerBounds:
    """The kernel, its tables, and its memo, which grows as it fills."""

    def __init__(
        self, wrap: bool, liked: Table, may_stay: list[int], price: list[int], budget: Budget
    ) -> None:
        self.melds, self.starts = _candidates(wrap, frozenset(_candidate(m.tiles) for m in liked))
        self.racked = np.array([(may_stay[tile], price[tile]) for tile in _ORDER], np.int64)
        self.memo = np.zeros((2**12, 3), np.int64)
        self.stack = np.zeros((partitions.DEEPEST, partitions.FRAME), np.int64)
        self.budget, self.solved = budget, 0

    def of(self, counts: list[int]) -> int:
        planes = [0, 0, 0, counts[JOKER]]
        for tile in range(JOKER):
            for copy in range(counts[tile]):
                planes[copy] |= 1 << _PLACE[tile]
        heap = np.array(planes, np.int64)
        while True:
            room = len(self.memo) * 3 // 4 - self.solved
            allowed = min(room, 2**19, self.budget.limit - self.budget.nodes + 1)
            work = np.array([allowed, 0, 0, 0], np.int64)
            cost = partitions.least_cost(
                heap, self.melds, self.starts, self.racked, self.memo, self.stack, work
            )
            self.solved += int(work[1])
            self.budget.forks += int(work[2])
            self.budget.branches += int(work[3])
            self.budget.spend(int(work[1]))
            if cost != partitions.UNFINISHED:
                return cost
            if work[1] == room:
                old, self.memo = self.memo, np.zeros((len(self.memo) * 4, 3), np.int64)
                partitions.move_memo(old, self.memo)


def _load_kernels(wrap: bool) -> float:
    """The seconds spent on loading or compiling, which a time limit should not count."""
    started = time.monotonic()
    bounds = _LowerBounds(wrap, (), [0] * KINDS, [0] * KINDS, Budget(1, None))
    bounds.of([0] * KINDS)
    partitions.move_memo(bounds.memo[:0], bounds.memo)
    return time.monotonic() - started


def _candidate(tiles: Iterable[Tile]) -> _Candidate:
    places = [_PLACE[tile] for tile in tiles]
    return sum(1 << place for place in places if place != JOKER), places.count(JOKER)


@cache
def _short(wrap: bool) -> frozenset[_Candidate]:
    return frozenset(
        _candidate((*real, *[JOKER] * jokers))
        for faces in shapes(wrap)
        if len(faces) <= LONGEST_NEEDED
        for jokers in range(len(faces) + 1)
        for real in combinations(faces, len(faces) - jokers)
    )


@lru_cache(maxsize=4)
def _candidates(wrap: bool, liked: frozenset[_Candidate]) -> tuple[partitions.Array, ...]:
    """The short melds and those worth keeping, by lowest tile; and where each tile's begin."""
    rows = sorted(
        (bits.lowest(real | 1 << JOKER), real, jokers, -((real, jokers) in liked))
        for real, jokers in _short(wrap) | liked
    )
    table = np.array(rows, np.int64)
    return table[:, 1:].copy(), np.searchsorted(table[:, 0], np.arange(KINDS + 1))
