"""Hidden jokers: those that rearranging the table alone sets free."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.explain.solving import TIME_LIMIT
from kibitz.rummikub.explain.steps import Step, explain
from kibitz.rummikub.rules.melds import Table, kept, tiles_on
from kibitz.rummikub.rules.position import Position, unchecked
from kibitz.rummikub.rules.presets import Rules
from kibitz.rummikub.rules.tiles import JOKER, without


@dataclass(frozen=True)
class HiddenJokers:
    """How many jokers rearranging the table alone sets free, and how."""

    count: int
    table: Table  # without them
    steps: tuple[Step, ...]

    def to_json(self) -> dict[str, Any]:
        table = [list(meld.names) for meld in self.table]
        return {"count": self.count, "table": table, "steps": [s.to_json() for s in self.steps]}


def hidden_jokers(position: Position) -> HiddenJokers:
    """The jokers that the table does not need. The rack plays no part.

    >>> print(*hidden_jokers(Position("", "r1 r2 j, r3-6")).steps, sep="; ")
    Move r1 r2 from r1 r2 j to r3–r6; Take the leftover joker onto your rack
    """
    table, rules = position.table, position.rules
    count = count_hidden_jokers(table, rules)
    if not count:
        return HiddenJokers(0, table, ())
    tables = _tables_without(count, table, rules, least_change=True)
    best = max(tables, key=lambda after: kept(table, after))
    steps, best = explain(unchecked((), table, rules), best)
    return HiddenJokers(count, best, steps)


def count_hidden_jokers(table: Table, rules: Rules) -> int:
    jokers = 0 if rules.locked_jokers else tiles_on(table).count(JOKER)
    for count in range(jokers, 0, -1):
        if next(_tables_without(count, table, rules, least_change=False), None) is not None:
            return count
    return 0


def _tables_without(count: int, table: Table, rules: Rules, least_change: bool) -> Iterator[Table]:
    """Take up melds that hold so many jokers, and ask the solver to play all their other tiles."""
    rules = Rules(jokers=rules.jokers, copies=rules.copies, wrap=rules.wrap)
    holders = [index for index, meld in enumerate(table) if meld.jokers]
    for chosen in combinations(holders, min(count, len(holders))):
        tiles = sorted(tiles_on(table[index] for index in chosen))
        others = tuple(meld for index, meld in enumerate(table) if index not in chosen)
        position = unchecked(without(tiles, [JOKER] * count), others, rules)
        play = best_play(position, "tiles", least_change, TIME_LIMIT)
        if not play.rack:
            yield play.table
