"""The human-like search: the safe moves first, then partners from the table for what is left.

It never takes back a play that has worked, which is why it is quick and why it can miss the
best move. Each play is shown to the judge, so it keeps every house rule.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from kibitz.rummikub.bots.partners import (
    Arrangement,
    additions,
    exchanged,
    robbed,
    settle,
    within_reach,
)
from kibitz.rummikub.exact.budget import Budget, OutOfBudgetError, SearchResult
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.locks import exchanges
from kibitz.rummikub.rules.melds import SHORTEST, Table, jokers_alone, make_meld, shapes, tiles_on
from kibitz.rummikub.rules.opening import find_opening
from kibitz.rummikub.rules.position import Goal, Position, may_use_table, rack_cost
from kibitz.rummikub.rules.tiles import JOKER, Tile, rank, without

LIMIT = 20_000
BREAKS = 3  # how many broken melds a person keeps in mind for the sake of one tile

Plays = Callable[[Arrangement], Iterable[Arrangement]]


def human_search(
    position: Position,
    goal: Goal = "tiles",
    hidden_jokers: bool = False,
    limit: int = LIMIT,
    time_limit: float | None = None,
) -> SearchResult:
    """A good move, found as a person would. With `hidden_jokers` it looks for those as well.

    >>> position = Position("k9 o9", "b1-4, j b5 b6 b7")
    >>> human_search(position).table is None
    True
    >>> human_search(position, hidden_jokers=True).table
    (<Meld b1 b2 b3 b4>, <Meld b5 b6 b7>, <Meld k9 j=b9 o9>)
    """
    search = _HumanSearch(position, goal, Budget(limit, time_limit))
    with suppress(OutOfBudgetError):
        search.play(hidden_jokers)
        return search.budget.report(search.best, gave_up=False)
    return search.budget.report(search.best, gave_up=True)


class _HumanSearch:
    def __init__(self, position: Position, goal: Goal, budget: Budget) -> None:
        self.position, self.budget, self.wrap = position, budget, position.rules.wrap
        self.goal: Goal = goal
        # Before opening, the table is out of reach.
        self.fixed = () if may_use_table(position) else position.table
        self.best: Table | None = None
        self.best_cost = rack_cost(position.rack, goal, position.rules)

    def play(self, hidden_jokers: bool) -> None:
        start = Arrangement(() if self.fixed else self.position.table, self.position.rack)
        if not self.position.opened:
            opening = find_opening(start.rack, self.position.rules)
            if opening is None:
                return
            start = Arrangement(start.table + opening, without(start.rack, tiles_on(opening)))
        self._allowed(start)
        orders: list[Sequence[Plays]] = [(self._exchange, self._lay, self._add)]
        if self._clash(start):
            orders.append((self._lay, self._exchange, self._add))
        ends = [self._repeat(start, (*safe, self._find_partners)) for safe in orders]
        for end in ends if hidden_jokers else ():
            if any(tile != JOKER for tile in end.rack):
                freed = self._repeat(end, [self._free_joker])
                if freed != end:
                    self._repeat(freed, (*orders[0], self._find_partners))

    def _repeat(self, layout: Arrangement, kinds: Sequence[Plays]) -> Arrangement:
        """Make the first play that is allowed, again and again."""
        while True:
            self.budget.spend()
            plays = (play for kind in kinds for play in kind(layout) if self._allowed(play))
            if (play := next(plays, None)) is None:
                return layout
            self.budget.fork(1)
            layout = Arrangement(play.melds, play.rack)

    def _allowed(self, layout: Arrangement) -> bool:
        """Whether the turn could end here, once its jokers are put down. Notes the best end."""
        for end in self._jokers_put_down(layout):
            table, rack = self.fixed + end.melds, tuple(sorted(end.rack))
            if why_illegal(self.position, table) is None:
                if (cost := rack_cost(rack, self.goal, self.position.rules)) < self.best_cost:
                    self.best, self.best_cost = table, cost
                return True
            if rack == self.position.rack and not self.position.rules.locked_jokers:
                return True  # only the table has changed so far, which a later play may redeem
        return False

    def _jokers_put_down(self, layout: Arrangement) -> Iterator[Arrangement]:
        """Ways to finish, from putting down every joker to none."""
        if jokers := layout.rack.count(JOKER):
            fewer = layout._replace(rack=without(layout.rack, [JOKER]))
            if longer := next(additions(JOKER, fewer, self.wrap), None):
                yield from self._jokers_put_down(longer)
            if jokers >= SHORTEST:
                rack = without(layout.rack, [JOKER] * jokers)
                yield Arrangement((*layout.melds, jokers_alone(jokers)), rack)
        yield layout

    def _clash(self, layout: Arrangement) -> bool:
        """Whether some tile could both free a joker and complete a meld."""
        keys = {tile for meld in layout.table for tile in exchanges(meld)}
        return any(keys.intersection(play.made[0].tiles) for play in self._lay(layout))

    def _exchange(self, layout: Arrangement) -> Iterator[Arrangement]:
        for tile, rest in _each_tile(layout):
            yield from exchanged(tile, rest)

    def _lay(self, layout: Arrangement) -> Iterator[Arrangement]:
        """Melds of real rack tiles, the longest first."""
        melds = map(make_meld, filter(set(layout.rack).issuperset, shapes(self.wrap)))
        for meld in sorted(melds, key=lambda meld: (-len(meld), -meld.worth)):
            yield Arrangement(layout.table, without(layout.rack, meld.tiles), made=(meld,))

    def _add(self, layout: Arrangement) -> Iterator[Arrangement]:
        for tile, rest in _each_tile(layout):
            yield from additions(tile, rest, self.wrap)

    def _find_partners(self, layout: Arrangement) -> Iterator[Arrangement]:
        """Simple plays for every tile come before tangled ones for any."""
        tiles = [pair for pair in _each_tile(layout) if within_reach(*pair, self.wrap)]
        for breaks in range(BREAKS + 1):
            for tile, rest in tiles:
                yield from settle(rest._replace(hand=(tile,)), breaks, self.wrap, self.budget)

    def _free_joker(self, layout: Arrangement) -> Iterator[Arrangement]:
        """Take a joker out of its meld, and mend the rests from the table alone."""
        for index, meld in enumerate(layout.table):
            for face in meld.jokers:
                bare, _ = robbed(layout._replace(rack=()), index, meld.faces.index(face), self.wrap)
                for mended in settle(bare, BREAKS, self.wrap, self.budget):
                    yield mended._replace(rack=(*layout.rack, *mended.rack, JOKER))


def _each_tile(layout: Arrangement) -> Iterator[tuple[Tile, Arrangement]]:
    """Each real rack tile, the dearest first, with the layout that lacks it."""
    for tile in sorted(set(layout.rack) - {JOKER}, key=lambda tile: (-rank(tile), tile)):
        yield tile, layout._replace(rack=without(layout.rack, [tile]))
