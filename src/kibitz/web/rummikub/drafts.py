"""Tiles that someone is still moving about, so that a row need not be a meld yet."""

from dataclasses import replace

from pydantic import Field
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.explain.solving import solve
from kibitz.rummikub.following.entry import Entry, ReadingJson, RowJson, describe, settled_rows
from kibitz.rummikub.questions import Melds, Tiles
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import unmatched
from kibitz.rummikub.rules.notation import read_notation
from kibitz.rummikub.rules.opening import opening_worth
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS, Rules
from kibitz.rummikub.rules.rows import as_meld
from kibitz.rummikub.rules.state import Move
from kibitz.rummikub.rules.tiles import write_tiles


class VerdictJson(TypedDict):
    rows: list[RowJson]
    opening_worth: int | None
    fault: str | None
    move: str | None


class ArrangementJson(TypedDict):
    table: list[list[str]]


class EntryDraft(Schema):
    """Tiles as far as they have been entered."""

    rack: Tiles = ()
    table: Melds = ()
    tapped: Tiles = Field((), description="More of the table, to be split into rows.")
    cuts: tuple[Integer, ...] = Field((), description="A row ends before these tapped tiles.")
    joins: tuple[Integer, ...] = Field((), description="No row ends before these.")
    colours: str = Field("", description="A set's own names for k, b, o and r, in typed text.")

    def entry(self, rules: Rules) -> Entry:
        read = read_notation(None, self.colours).read
        rack = read(self.rack) if isinstance(self.rack, str) else self.rack
        table = read(self.table) if isinstance(self.table, str) else self.table
        return Entry.read(rules, rack, table, self.tapped, self.cuts, self.joins)


class PositionDraft(EntryDraft):
    rules: str = ""

    def reading(self) -> ReadingJson:
        rules = PRESETS.parse(self.rules)
        return self.entry(rules).to_json(rules)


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
        rows = settled_rows(self.rows, rules)
        melds = tuple(filter(None, (as_meld(row, rules.wrap) for row in rows)))
        whole = len(melds) == len(rows)
        fault = why_illegal(position, melds) if whole else "not every row is a meld yet"
        new = unmatched(melds, position.table)
        return {
            "rows": [describe(row, rules.wrap) for row in rows],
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
        rows = [(row, as_meld(row, rules.wrap)) for row in settled_rows(self.table, rules)]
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
