"""The endgame of two players, searched: with the pool empty, neither rack is hidden.

Whether the opponent can go out depends only on which tiles I keep: those that stop them are my
**blockers**. And if both pass, the lower rack wins. So whoever is behind on points must get ahead
without giving up their blockers, and whoever no longer can has lost. A play that stays behind
is never better than one that goes further, since the leader may answer it with a pass.

The search is negamax with a transposition table. It tries every play of a small rack. Of a large
one it tries a few, each laying all that it can around a different cheap set of blockers.
"""

from collections.abc import Iterator
from itertools import product
from math import prod

from kibitz.core.chance import Rng
from kibitz.rummikub.bots.board import MOST_TILES
from kibitz.rummikub.bots.cover import CoverSearch, fits, prepare
from kibitz.rummikub.bots.plays import lay_most
from kibitz.rummikub.bots.simulation import Tiles
from kibitz.rummikub.exact.layout import UndecidedError, lay_all
from kibitz.rummikub.rules.bags import EMPTY, Bag, bag_of, minus, plus, points, size, tiles_in
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.state import View
from kibitz.rummikub.rules.tiles import JOKER, rank

WIN, TIE, LOSS = 1.0, 0.5, 0.0
TESTS_PER_EFFORT = 1000  # of whether tiles can be melded; after them, each side tries one play
SMALL_RACK = 128  # ways to choose tiles from it
QUICK_NODES, MOST_NODES = 200, 20_000
NOISE = 6  # points, by which the order in which tiles are given up varies


def is_open_endgame(view: View) -> bool:
    """Whether the search applies."""
    rules = view.rules
    simple = not rules.last_round and not rules.one_new_meld
    return len(view.rack_sizes) == 2 and not view.pool_size and view.position.opened and simple


class Endgame:
    def __init__(self, view: View, effort: int, rng: Rng) -> None:
        position = view.position
        self._rules, self._rng, self._passes = view.rules, rng, view.passes
        self._mine, self._theirs = bag_of(position.rack), bag_of(position.unseen_tiles())
        self._all = plus(plus(self._mine, self._theirs), bag_of(tiles_on(position.table)))
        self._width, self._tests = 1 + effort, TESTS_PER_EFFORT * effort
        self._search = CoverSearch.new()
        prepare(self._search, view.rules.wrap, MOST_NODES)
        self._meldable: dict[Bag, bool] = {}
        self._values: dict[tuple[Bag, Bag, int], float] = {}

    def best(self) -> tuple[float, Tiles]:
        """The mover's share of the win, and the rack to leave: if lost, the lowest safe one."""
        mine, theirs = self._mine, self._theirs
        if self._can_meld(minus(self._all, theirs)):
            return WIN, ()
        best, choice = -1.0, mine
        for rack in self._options(mine, theirs, self._width):
            value = self._after(mine, rack, theirs, self._passes)
            if value > best or (
                value == best == LOSS and self._points(rack) < self._points(choice)
            ):
                best, choice = value, rack
            if best == WIN:
                break
        return max(best, LOSS), tiles_in(choice)

    def value(self, rack: Tiles) -> float:
        """The mover's share of the win after leaving this rack."""
        return self._after(self._mine, bag_of(rack), self._theirs, self._passes)

    def is_safe(self, rack: Tiles) -> bool:
        """Whether leaving this rack stops the opponent from going out at once."""
        return self._blocks(bag_of(rack))

    def _after(self, before: Bag, mine: Bag, theirs: Bag, passes: int) -> float:
        if mine == before and passes:
            lead = self._points(theirs) - self._points(mine)
            return WIN if lead > 0 else LOSS if lead else TIE
        return WIN if mine == EMPTY else 1 - self._value(theirs, mine, int(mine == before))

    def _value(self, mine: Bag, theirs: Bag, passes: int) -> float:
        if self._can_meld(minus(self._all, theirs)):
            return WIN
        if (key := (mine, theirs, passes)) not in self._values:
            best, target = LOSS, self._points(theirs)
            for rack in self._options(mine, theirs, self._width if self._tests > 0 else 1):
                if self._points(rack) <= target:
                    best = max(best, self._after(mine, rack, theirs, passes))
                if best == WIN:
                    break
            self._values[key] = best
        return self._values[key]

    def _options(self, mine: Bag, theirs: Bag, width: int) -> Iterator[Bag]:
        """The racks worth leaving: by a pass, or by a play that does not let the opponent out."""
        if self._points(mine) <= self._points(theirs):
            yield mine
        table, tiles = minus(minus(self._all, mine), theirs), tiles_in(mine)
        counts = {tile: tiles.count(tile) for tile in tiles}
        if width > 1 and prod(count + 1 for count in counts.values()) <= SMALL_RACK:
            choices = product(*([(tile,) * n for n in range(c + 1)] for tile, c in counts.items()))
            racks = sorted((bag_of(sum(choice, ())) for choice in choices), key=self._points)
            for rack in racks[:-1]:
                if self._can_meld(plus(table, minus(mine, rack))) and self._blocks(rack):
                    yield rack
            return
        unplayable = minus(mine, self._most(table, mine))
        for attempt in range(width if unplayable != mine else 0):
            kept = self._blockers(mine, unplayable, NOISE * min(attempt, 2))
            rack = minus(mine, self._most(table, minus(mine, kept)))
            if rack != mine and self._blocks(rack):
                yield rack

    def _blockers(self, rack: Bag, unplayable: Bag, noise: int) -> Bag:
        """Give up tiles, the dearest first, for as long as those kept still block."""
        rng, tiles = self._rng, tiles_in(minus(rack, unplayable))
        # A joker is dear, but does the blocking of several tiles.
        joker = rng.below(13) if noise and rng.below(2) else self._rules.joker_points
        order = sorted(
            tiles, key=lambda t: (joker if t == JOKER else rank(t)) + noise * rng.random()
        )
        chunks = [order]
        while chunks:
            chunk = chunks.pop()
            if self._blocks(fewer := minus(rack, bag_of(chunk))):
                rack = fewer
            elif len(chunk) > 1:
                chunks += chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]
        return rack

    def _most(self, table: Bag, rack: Bag) -> Bag:
        self._tests -= size(rack) // 2
        self._search.limit = QUICK_NODES * 4
        return lay_most(self._search, table, rack, MOST_TILES)

    def _blocks(self, rack: Bag) -> bool:
        return rack == EMPTY or not self._can_meld(minus(self._all, rack))

    def _can_meld(self, tiles: Bag) -> bool:
        if tiles not in self._meldable:
            self._tests -= 1
            self._meldable[tiles] = self._test(tiles)
        return self._meldable[tiles]

    def _test(self, tiles: Bag) -> bool:
        """The exact cover settles most at once. The sweep is the quicker on the hard ones."""
        search, wrap = self._search, self._rules.wrap
        search.limit, search.conflicts = MOST_NODES if wrap else QUICK_NODES, 0
        found = fits(search, tiles, tiles)
        if found or search.nodes >= 0 or wrap:
            return found
        try:
            return lay_all(tiles) is not None
        except UndecidedError:
            return True

    def _points(self, rack: Bag) -> int:
        return points(rack, self._rules.joker_points)
