"""The exhaustive search: pool the table and the rack, and try all ways to form melds.

A kernel finds the least cost of every bag of tiles that can be left, knowing only what a meld
is. That is a lower bound under any rules. The tables that could reach it are then built one by one
and shown to the judge, which has the last word on the house rules.
"""

import time
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from kibitz.rummikub.exact import partitions
from kibitz.rummikub.exact.budget import Budget, OutOfBudgetError, SearchResult
from kibitz.rummikub.rules.bags import (
    EMPTY,
    Bag,
    bag_of,
    by_tile,
    held,
    lowest_ranked,
    minus,
    without_any,
)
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
from kibitz.rummikub.rules.tiles import JOKER, KINDS, Tile

LIMIT = 10_000_000

# A cost is the goal's first aim, then its second, then the melds changed.
_SECOND, _FIRST = 1 << 8, 1 << 28
_Branch = tuple[Bag, Table, int]  # the tiles left, the melds laid, and the cost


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
        self.have = bag_of((*rack, *tiles_on(pooled)))
        self.may_stay = self.have if rules.take_back else bag_of(position.rack)
        self.price = [
            _FIRST + _SECOND * points if goal == "tiles" else _FIRST * points + _SECOND
            for points in (rules.points([tile]) for tile in range(KINDS))
        ]
        self.bounds = _LowerBounds(rules.wrap, self.liked, self.may_stay, self.price, budget)
        self.best: Table | None = None
        # A move must beat the draw outright, however many melds it keeps.
        self.best_cost = sum(self.price[tile] for tile in rack) - _SECOND + 1

    def run(self) -> None:
        if self.bounds.of(self.have) < self.best_cost:
            self._build(self.have, self.fixed, 0, 0)

    def _build(self, have: Bag, table: Table, cost: int, depth: int) -> None:
        """Locked melds are dealt with first: once they are, the bound is tight again."""
        self.budget.spend()
        if have == EMPTY:
            if why_illegal(self.position, table) is None:
                self.best, self.best_cost = table, cost
            return
        locking = depth < len(self.locked)
        found = self._hosts(have, table, depth) if locking else self._branches(have, table)
        branches = [
            (cost + price + self.bounds.of(left), left, table + melds, cost + price)
            for left, melds, price in found
        ]
        self.budget.fork(len(branches))
        for bound, left, grown, spent in sorted(branches, key=lambda branch: branch[0]):
            if bound < self.best_cost:
                self._build(left, grown, spent, depth + 1)

    def _branches(self, have: Bag, table: Table) -> Iterator[_Branch]:
        """For the lowest tile: the rack, or each meld that it can make."""
        tile = lowest_ranked(have[0])
        if held(have, tile) <= held(self.may_stay, tile):
            yield without_any(have, tile), (), held(have, tile) * self.price[tile]
        yield from self._laying(self._melds(tile, have), have, table)

    def _hosts(self, have: Bag, table: Table, index: int) -> Iterator[_Branch]:
        """For a locked meld: no new meld, if it is freed or joined; or each that could hold it."""
        locked, rack = self.locked[: index + 1], self.position.rack
        if lock_outcomes(locked, table, rack) is not None:
            yield have, (), 0
        real = set(locked[-1].tiles) - {JOKER}
        hosts = (
            meld
            for faces in shapes(self.position.rules.wrap)
            if real.issubset(faces)
            for meld in melds_shaped(faces, have, real)
            if can_hold(meld, locked[-1])
            and lock_outcomes(locked, (*table, meld), rack) is not None
        )
        yield from self._laying(hosts, have, table)

    def _laying(self, melds: Iterable[Meld], have: Bag, table: Table) -> Iterator[_Branch]:
        if self.position.rules.one_new_meld and len(table) > len(self.position.table):
            return
        keepable = {meld.key for meld in unmatched(self.liked, table)}
        for meld in melds:
            yield minus(have, meld.bag), (meld,), -(meld.key in keepable)

    def _melds(self, tile: Tile, have: Bag) -> Iterable[Meld]:
        if tile != JOKER:
            return melds_with(tile, have, self.position.rules.wrap)
        lying = [meld for meld in self.position.table if meld.key[0] == JOKER]
        fresh = map(jokers_alone, range(SHORTEST, have[3] + 1))
        return [meld for meld in (*lying, *fresh) if len(meld) <= have[3]]


class _LowerBounds:
    """The kernel, its tables, and its memo, which grows as it fills."""

    def __init__(
        self, wrap: bool, liked: Table, may_stay: Bag, price: list[int], budget: Budget
    ) -> None:
        self.melds, self.starts = _candidates(wrap, frozenset(m.bag for m in liked))
        self.racked = np.array(list(zip(by_tile(may_stay), price, strict=True)), np.int64)
        self.memo = np.zeros((2**12, 3), np.int64)
        self.stack = np.zeros((partitions.DEEPEST, partitions.FRAME), np.int64)
        self.budget, self.solved = budget, 0

    def of(self, have: Bag) -> int:
        while True:
            room = len(self.memo) * 3 // 4 - self.solved
            allowed = min(room, 2**19, self.budget.limit - self.budget.nodes + 1)
            work = np.array([allowed, 0, 0, 0], np.int64)
            cost = partitions.least_cost(
                have, self.melds, self.starts, self.racked, self.memo, self.stack, work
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
    bounds = _LowerBounds(wrap, (), EMPTY, [0] * KINDS, Budget(1, None))
    bounds.of(EMPTY)
    partitions.move_memo(bounds.memo[:0], bounds.memo)
    return time.monotonic() - started


@cache
def _short(wrap: bool) -> frozenset[Bag]:
    return frozenset(
        bag_of((*real, *[JOKER] * jokers))
        for faces in shapes(wrap)
        if len(faces) <= LONGEST_NEEDED
        for jokers in range(len(faces) + 1)
        for real in combinations(faces, len(faces) - jokers)
    )


@lru_cache(maxsize=4)
def _candidates(wrap: bool, liked: frozenset[Bag]) -> tuple[partitions.Array, ...]:
    """The short melds and those worth keeping, by lowest tile; and where each tile's begin."""
    rows = sorted(
        (lowest_ranked(meld[0]), meld[0], meld[3], -(meld in liked))
        for meld in _short(wrap) | liked
    )
    table = np.array(rows, np.int64)
    return table[:, 1:].copy(), np.searchsorted(table[:, 0], np.arange(KINDS + 1))
