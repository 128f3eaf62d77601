"""Tiles that someone is still moving about, so that a row need not be a meld yet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import Field
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.core.schema import Schema
from kibitz.rummikub.explain.solving import solve
from kibitz.rummikub.questions import Melds, Tiles
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import SHORTEST, Meld, unmatched
from kibitz.rummikub.rules.opening import opening_worth
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import MOST_JOKERS, PRESETS, Rules, check_supply, surplus
from kibitz.rummikub.rules.reader import read_heap, read_row, read_rows
from kibitz.rummikub.rules.rows import Row, as_meld, in_order, settled, why_no_meld
from kibitz.rummikub.rules.state import Move
from kibitz.rummikub.rules.tiles import JOKER, NAMES, RANKS, ImpossibleTilesError, write_tiles
from kibitz.web.rummikub import tapping


class RowJson(TypedDict):
    """`head` is the length of the meld that a broken row starts with, or 0."""

    tiles: list[str]
    problem: str | None
    head: int


class ReadingJson(TypedDict):
    """`doubts` are the tapped rows whose first tile could as well end the row before.

    `note` says how a table typed with no melds marked was arranged.
    """

    rack: list[str]
    points: int
    rows: list[RowJson]
    problems: list[str]
    doubts: list[int]
    note: str


class VerdictJson(TypedDict):
    rows: list[RowJson]
    opening_worth: int | None
    fault: str | None
    move: str | None


class ArrangementJson(TypedDict):
    table: list[list[str]]


class PositionDraft(Schema):
    """A position being entered. In a table given as lists, jokers are renamed if they must be."""

    rack: Tiles = ()
    table: Melds = ()
    rules: str = ""
    tapped: Tiles = Field((), description="More of the table, to be split into rows.")

    def reading(self) -> ReadingJson:
        rules = PRESETS.parse(self.rules)
        wrap = rules.wrap
        rack = [token.tile for token in read_row(self.rack, wrap)]
        given, note = _read_rows(self.table, rules), ""
        with suppress(ImpossibleTilesError):  # then it is a broken row, and perhaps half typed
            if heap := read_heap(self.table, rules):
                given, note = [meld.tokens for meld in heap.melds], heap.note
        (tapped,) = _few_jokers([read_row(self.tapped, wrap)], rules)
        rows = [*given, *tapping.split(tapped, wrap)]
        tiles = [*rack, *(token.tile for row in rows for token in row)]
        reading = as_meld if isinstance(self.table, str) else settled
        later = range(len(given) + 1, len(rows))
        return {
            "rack": [NAMES[tile] for tile in rack],
            "points": rules.points(rack),
            "rows": [_describe(row, reading(row, wrap), wrap) for row in rows],
            "problems": surplus(tiles, rules),
            "doubts": [at for at in later if tapping.is_doubtful(rows[at - 1], rows[at], wrap)],
            "note": note,
        }


class TurnDraft(Schema):
    """A position as a turn began, and the table as it lies now."""

    rack: Tiles
    table: Melds = ()
    rules: str = ""
    opened: bool | None = None
    rows: Melds = Field(description="The table now. Its jokers are renamed if they must be.")

    def verdict(self) -> VerdictJson:
        position = Position(self.rack, self.table, self.rules, opened=self.opened)
        rules = position.rules
        rows = _read_rows(self.rows, rules)
        readings = [settled(row, rules.wrap) for row in rows]
        melds = tuple(filter(None, readings))
        whole = len(melds) == len(rows)
        fault = why_illegal(position, melds) if whole else "not every row is a meld yet"
        new = unmatched(melds, position.table)
        return {
            "rows": [_describe(*pair, rules.wrap) for pair in zip(rows, readings, strict=True)],
            "opening_worth": None if position.opened else opening_worth(new, rules),
            "fault": fault,
            "move": None if fault else str(Move(melds)),
        }


class TableDraft(Schema):
    """A table with rows that are no melds, such as the loose tiles that an opponent laid."""

    table: Melds
    rules: str = ""

    def arrangement(self) -> ArrangementJson:
        rules = PRESETS.parse(self.rules)
        rows = [(row, settled(row, rules.wrap)) for row in _read_rows(self.table, rules)]
        loose = [token.tile for row, meld in rows if not meld for token in row]
        # No one turn need have laid them all, so the limits on a turn do not hold.
        free = replace(rules, one_new_meld=False, locked_jokers=False, take_back=False)
        melds = [meld for _, meld in rows if meld]
        solution = solve(Position(loose, melds, free, opened=True), steps=False)
        if solution.rack:
            raise KibitzError(
                f"these tiles do not all make melds: at best, {write_tiles(solution.rack)} "
                "would be left over; look for a tile that is wrong or missing"
            )
        return {"table": [list(meld.names) for meld in solution.table]}


def _read_rows(table: Melds, rules: Rules) -> Sequence[Row]:
    return _few_jokers(read_rows(table, rules.wrap), rules)


def _few_jokers(rows: Sequence[Row], rules: Rules) -> Sequence[Row]:
    jokers = [token.tile for row in rows for token in row if token.tile == JOKER]
    if len(jokers) > MOST_JOKERS:  # each one doubles the ways to rename them
        check_supply(jokers, rules)
    return rows


def _describe(row: Row, meld: Meld | None, wrap: bool) -> RowJson:
    if meld:
        return {"tiles": list(meld.names), "problem": None, "head": 0}
    # Where a joker was put says what it is meant to be, so such a row keeps its order.
    laid = row if JOKER in (token.tile for token in row) else in_order(row, wrap)
    heads = (
        size for size in range(SHORTEST, min(len(row), RANKS + 1)) if settled(row[:size], wrap)
    )
    return {
        "tiles": list(map(str, laid)),
        "problem": why_no_meld(row, wrap),
        "head": max(heads, default=0),
    }
