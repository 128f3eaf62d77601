"""Tiles that someone is still moving about, so that a row need not be a meld yet."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from kibitz.core.schema import Question
from kibitz.rummikub.questions import Melds, Tiles
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import SHORTEST, Meld, unmatched
from kibitz.rummikub.rules.opening import opening_worth
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import MOST_JOKERS, PRESETS, Rules, check_supply, surplus
from kibitz.rummikub.rules.reader import read_row, read_rows
from kibitz.rummikub.rules.rows import Row, as_meld, in_order, settled, why_no_meld
from kibitz.rummikub.rules.state import Move
from kibitz.rummikub.rules.tiles import JOKER, NAMES, RANKS
from kibitz.web.jobs import Json


@dataclass(frozen=True)
class Verdict:
    fields: Json

    def to_json(self) -> Json:
        return self.fields


class PositionDraft(Question):
    """A position being entered. In a table given as lists, jokers are renamed if they must be."""

    rack: Tiles = ()
    table: Melds = ()
    rules: str = ""

    def answer(self) -> Verdict:
        rules = PRESETS.parse(self.rules)
        rack = [token.tile for token in read_row(self.rack, rules.wrap)]
        rows = _read_rows(self.table, rules)
        tiles = [*rack, *(token.tile for row in rows for token in row)]
        reading = as_meld if isinstance(self.table, str) else settled
        return Verdict(
            {
                "rack": [NAMES[tile] for tile in rack],
                "points": rules.points(rack),
                "rows": [_describe(row, reading(row, rules.wrap), rules.wrap) for row in rows],
                "problems": surplus(tiles, rules),
            }
        )


class TurnDraft(Question):
    """A position as a turn began, and the table as it lies now."""

    rack: Tiles
    table: Melds = ()
    rules: str = ""
    opened: bool = True
    rows: Melds = Field(description="The table now. Its jokers are renamed if they must be.")

    def answer(self) -> Verdict:
        position = Position(self.rack, self.table, self.rules, opened=self.opened)
        rules = position.rules
        rows = _read_rows(self.rows, rules)
        readings = [settled(row, rules.wrap) for row in rows]
        melds = tuple(filter(None, readings))
        whole = len(melds) == len(rows)
        fault = why_illegal(position, melds) if whole else "not every row is a meld yet"
        new = unmatched(melds, position.table)
        return Verdict(
            {
                "rows": [_describe(*pair, rules.wrap) for pair in zip(rows, readings, strict=True)],
                "opening_worth": None if position.opened else opening_worth(new, rules),
                "fault": fault,
                "move": None if fault else str(Move(melds)),
            }
        )


def _read_rows(table: Melds, rules: Rules) -> Sequence[Row]:
    rows = read_rows(table, rules.wrap)
    jokers = [token.tile for row in rows for token in row if token.tile == JOKER]
    if len(jokers) > MOST_JOKERS:  # each one doubles the ways to rename them
        check_supply(jokers, rules)
    return rows


def _describe(row: Row, meld: Meld | None, wrap: bool) -> Json:
    """`head` is the length of the meld that a broken row starts with, or 0."""
    if meld:
        return {"tiles": meld.names, "problem": None, "head": 0}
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
