"""Whether a table is legal, and all that is wrong with it."""

from dataclasses import dataclass
from typing import Any

from kibitz.core.errors import KibitzError
from kibitz.rummikub.explain.hidden import HiddenJokers, hidden_jokers
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS, Rules, surplus
from kibitz.rummikub.rules.reader import Melds, read_meld, read_rows
from kibitz.rummikub.rules.rows import Row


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

    @property
    def legal(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, Any]:
        return {
            "legal": self.legal,
            "table": [list(map(str, row)) for row in self.rows],
            "problems": [vars(problem) for problem in self.problems],
            "hidden_jokers": self.hidden_jokers.to_json() if self.hidden_jokers else None,
        }


def check_table(table: Melds, rules: str | Rules | None = None) -> TableCheck:
    """Look a table over. Only words that are not tiles raise an error.

    >>> for problem in check_table("r1 r2 r4, k9 b9 o9").problems: print(problem.text)
    'r1 r2 r4' is not a meld: the run lacks r3
    """
    rules = PRESETS.parse(rules)
    rows = read_rows(table, rules.wrap)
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
    return TableCheck(tuple(rows), tuple(problems), hidden)
