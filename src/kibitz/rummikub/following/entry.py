"""Tiles that someone is still entering or moving about, so that a row need not be a meld yet."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from typing_extensions import TypedDict

from kibitz.rummikub.rules.melds import SHORTEST, Table
from kibitz.rummikub.rules.presets import MOST_JOKERS, Rules, check_supply, surplus
from kibitz.rummikub.rules.reader import Melds, Tiles, read_heap, read_meld, read_row, read_rows
from kibitz.rummikub.rules.rows import Row, as_meld, in_order, settled, why_no_meld
from kibitz.rummikub.rules.splitting import Doubt, Places, split
from kibitz.rummikub.rules.tiles import JOKER, NAMES, RANKS, ImpossibleTilesError, Tile, without

_split = lru_cache(maxsize=2**6)(split)  # an entry is asked for its rows many times


class RowJson(TypedDict):
    """`head` is the length of the meld that a broken row starts with, or 0."""

    tiles: list[str]
    problem: str | None
    head: int


class AnswerJson(TypedDict):
    """To give this answer, send the same tiles again with these `cuts` and `joins`."""

    text: str
    cuts: list[int]
    joins: list[int]


class QuestionJson(TypedDict):
    row: int
    text: str
    answers: list[AnswerJson]


class ReadingJson(TypedDict):
    """`rows` are those of `table`, and then those that `tapped` was split into.

    `doubts` are the melds that could end elsewhere, and `questions` asks about each.
    `note` says how a table typed with no melds marked was arranged.
    """

    rack: list[str]
    table: list[list[str]]
    tapped: list[str]
    cuts: list[int]
    joins: list[int]
    points: int
    rows: list[RowJson]
    problems: list[str]
    doubts: list[int]
    questions: list[QuestionJson]
    note: str


@dataclass(frozen=True)
class Entry:
    rack: tuple[Tile, ...] = ()  # in the player's own order
    table: tuple[Row, ...] = ()
    tapped: Row = ()  # more of the table, to be split into rows
    cuts: Places = frozenset()  # where a tapped row is known to end
    joins: Places = frozenset()  # and where it is known to go on
    note: str = ""

    @classmethod
    def read(
        cls,
        rules: Rules,
        rack: Tiles = (),
        table: Melds = (),
        tapped: Tiles = (),
        cuts: Collection[int] = (),
        joins: Collection[int] = (),
    ) -> Self:
        """In a table given as lists, jokers are renamed if they must be."""
        wrap, note = rules.wrap, ""
        rows = read_rows(table, wrap) if isinstance(table, str) else settled_rows(table, rules)
        more = read_row(tapped, wrap)
        _check_jokers([*rows, more], rules)
        with suppress(ImpossibleTilesError):  # then it is a broken row, and perhaps half typed
            if heap := read_heap(table, rules):
                rows, note = [meld.tokens for meld in heap.melds], heap.note
        rows = [meld.tokens if (meld := as_meld(row, wrap)) else row for row in rows if row]
        places = frozenset(range(1, len(more) + 1))
        own = tuple(token.tile for token in read_row(rack, wrap))
        return cls(own, tuple(rows), more, places & set(cuts), places & set(joins), note)

    def rows(self, wrap: bool) -> tuple[Row, ...]:
        return self.table + _split(self.tapped, wrap, self.cuts, self.joins).rows

    def doubts(self, wrap: bool) -> tuple[Doubt, ...]:
        return _split(self.tapped, wrap, self.cuts, self.joins).doubts

    @property
    def table_tiles(self) -> list[Tile]:
        return sorted(token.tile for row in (*self.table, self.tapped) for token in row)

    def melds(self, wrap: bool) -> Table:
        """The table, which is refused unless every row is a meld."""
        return tuple(read_meld(row, wrap) for row in self.rows(wrap))

    def with_rack(self, rack: Sequence[Tile]) -> Self:
        """Tiles that were on the rack keep their order, and new ones come last."""
        kept = without(self.rack, without(self.rack, rack))
        return replace(self, rack=kept + without(rack, kept))

    def with_table(self, table: Table) -> Self:
        return type(self)(self.rack, tuple(meld.tokens for meld in table))

    def to_json(self, rules: Rules) -> ReadingJson:
        questions = [self._question(doubt) for doubt in self.doubts(rules.wrap)]
        return {
            "rack": [NAMES[tile] for tile in self.rack],
            "table": [list(map(str, row)) for row in self.table],
            "tapped": list(map(str, self.tapped)),
            "cuts": sorted(self.cuts),
            "joins": sorted(self.joins),
            "points": rules.points(self.rack),
            "rows": [describe(row, rules.wrap) for row in self.rows(rules.wrap)],
            "problems": surplus([*self.rack, *self.table_tiles], rules),
            "doubts": [question["row"] for question in questions],
            "questions": questions,
            "note": self.note,
        }

    def _question(self, doubt: Doubt) -> QuestionJson:
        answers = [
            AnswerJson(text=text, cuts=sorted(self.cuts | cuts), joins=sorted(self.joins | joins))
            for text, cuts, joins in doubt.answers
        ]
        row = len(self.table) + doubt.row
        return {"row": row, "text": "Which of these is the meld?", "answers": answers}


def settled_rows(table: Melds, rules: Rules) -> list[Row]:
    """Rows that have been moved about. A joker loses its name if that makes its row a meld."""
    _check_jokers(rows := read_rows(table, rules.wrap), rules)
    return [meld.tokens if (meld := settled(row, rules.wrap)) else row for row in rows]


def _check_jokers(rows: Sequence[Row], rules: Rules) -> None:
    jokers = [token.tile for row in rows for token in row if token.tile == JOKER]
    if len(jokers) > MOST_JOKERS:  # each one doubles the ways to rename them
        check_supply(jokers, rules)


def describe(row: Row, wrap: bool) -> RowJson:
    if meld := as_meld(row, wrap):
        return {"tiles": list(meld.names), "problem": None, "head": 0}
    # Where a joker was put says what it is meant to be, so such a row keeps its order.
    laid = row if JOKER in (token.tile for token in row) else in_order(row, wrap)
    sizes = range(SHORTEST, min(len(row), RANKS + 1))
    return {
        "tiles": list(map(str, laid)),
        "problem": why_no_meld(row, wrap),
        "head": max((size for size in sizes if settled(row[:size], wrap)), default=0),
    }
