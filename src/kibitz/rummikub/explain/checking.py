"""Looking a table over: all that is wrong with it, and the jokers that it hides."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.explain.solving import TIME_LIMIT
from kibitz.rummikub.rules.melds import Table, kept, tiles_on
from kibitz.rummikub.rules.position import NoteJson, Position, unchecked
from kibitz.rummikub.rules.presets import PRESETS, Rules, surplus
from kibitz.rummikub.rules.reader import Melds, read_heap, read_meld, read_rows
from kibitz.rummikub.rules.rows import Row
from kibitz.rummikub.rules.steps import Step, StepJson, explain
from kibitz.rummikub.rules.tiles import JOKER, ImpossibleTilesError, without


class HiddenJokersJson(TypedDict):
    count: int
    table: list[list[str]]
    steps: list[StepJson]


@dataclass(frozen=True)
class HiddenJokers:
    """How many jokers rearranging the table alone sets free, and how."""

    count: int
    table: Table  # without them
    steps: tuple[Step, ...]

    def to_json(self) -> HiddenJokersJson:
        table = [list(meld.names) for meld in self.table]
        return {"count": self.count, "table": table, "steps": [s.to_json() for s in self.steps]}


def hidden_jokers(position: Position) -> HiddenJokers:
    """The jokers that the table does not need. The rack plays no part.

    >>> print(*hidden_jokers(Position("", "r1 r2 j, r3-6")).steps, sep="; ")
    Move r1 r2 from r1 r2 j to r3–r6; Take the leftover joker, to lay again this turn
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


class ProblemJson(TypedDict):
    meld: int | None
    text: str


class TableCheckJson(NoteJson):
    legal: bool
    table: list[list[str]]
    problems: list[ProblemJson]
    hidden_jokers: HiddenJokersJson | None


@dataclass(frozen=True)
class Problem:
    meld: int | None  # which row, from 0; None if it is the table as a whole
    text: str


@dataclass(frozen=True)
class TableCheck:
    """Whether a table is legal: all that is wrong with it, or else its hidden jokers."""

    rows: tuple[Row, ...]  # as they were read
    problems: tuple[Problem, ...]
    hidden_jokers: HiddenJokers | None  # None unless the table is legal
    note: str = ""  # how the table was read, if it had no melds marked

    @property
    def legal(self) -> bool:
        return not self.problems

    def to_json(self) -> TableCheckJson:
        fields: TableCheckJson = {
            "legal": self.legal,
            "table": [list(map(str, row)) for row in self.rows],
            "problems": [{"meld": p.meld, "text": p.text} for p in self.problems],
            "hidden_jokers": self.hidden_jokers.to_json() if self.hidden_jokers else None,
        }
        if self.note:
            fields["note"] = self.note
        return fields


def check_table(table: Melds, rules: str | Rules | None = None) -> TableCheck:
    """Look a table over. Only words that are not tiles raise an error.

    >>> for problem in check_table("r1 r2 r4, k9 b9 o9").problems: print(problem.text)
    'r1 r2 r4' is not a meld: the run lacks r3
    """
    rules = PRESETS.parse(rules)
    rows = read_rows(table, rules.wrap)
    try:
        heap = read_heap(table, rules)
    except ImpossibleTilesError as error:
        return TableCheck(tuple(rows), (Problem(None, str(error)),), None)
    rows = [meld.tokens for meld in heap.melds] if heap else rows
    melds, problems = [], []
    for index, row in enumerate(rows):
        try:
            melds.append(read_meld(row, rules.wrap, rules.locked_jokers))
            rows[index] = melds[-1].tokens
        except KibitzError as error:
            problems.append(Problem(index, str(error)))
    tiles = (token.tile for row in rows for token in row)
    problems += (Problem(None, text) for text in surplus(tiles, rules))
    hidden = None if problems else hidden_jokers(Position((), melds, rules))
    return TableCheck(tuple(rows), tuple(problems), hidden, heap.note if heap else "")
