"""What one player faces on their turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.rummikub.rules import notebook, pasted
from kibitz.rummikub.rules.bags import Bag, bag_of, by_tile, minus, tiles_in
from kibitz.rummikub.rules.melds import Meld, Table, left_over, tiles_on, together, write_table
from kibitz.rummikub.rules.presets import PRESETS, Rules, check_supply
from kibitz.rummikub.rules.reader import Melds, Tiles, read_heap, read_table, read_tiles
from kibitz.rummikub.rules.spelling import clean
from kibitz.rummikub.rules.tiles import Tile, name, write_tiles

Goal = Literal["tiles", "points"]

NOT_OPENED = "The table is empty, so it is assumed that you have not opened."


class NoteJson(TypedDict):
    note: NotRequired[str]  # what was assumed in reading the position


class PositionJson(TypedDict):
    rack: list[str]
    table: list[list[str]]
    opened: bool
    rules: str


@dataclass(frozen=True, init=False)
class Position:
    """A rack, the table, and whether the player has opened.

    The rack and the table may be text as a person types it, lists of it, or tiles and melds.
    Unless `opened` is given, the player has opened if there are melds on the table.

    >>> print(Position("red 4, 9b, Joker", "r1-3 | 9♣ 9♦ 9♥"))
    Rack:  b9 r4 j
    Table: r1 r2 r3, k9 o9 r9
    >>> Position("r12 r13 r1", rules="cards")
    Position('r1 r12 r13', '', 'cards', opened=False)
    """

    rack: tuple[Tile, ...]  # sorted
    table: Table
    rules: Rules
    opened: bool
    note = ""  # what was assumed: how a heap makes melds, or that nobody has opened

    def __init__(
        self,
        rack: Tiles | Sequence[Tile],
        table: Melds | Sequence[Meld] = (),
        rules: str | Rules | None = None,
        *,
        opened: bool | None = None,
    ) -> None:
        rules = rules if isinstance(rules, Rules) else PRESETS.parse(rules)
        if isinstance(rack, str):  # it may be a whole position, as Kibitz prints one
            parts = pasted.sections(clean(rack), "rack")
            if table and "table" in parts:
                raise KibitzError("the table is given twice: the rack has a line 'Table' too")
            rack, marked = pasted.without_opening_note(parts.get("rack", ""))
            table, opened = table or parts.get("table", ()), opened if marked is None else marked
        rack, heap = read_tiles(rack, rules), read_heap(table, rules)
        table = heap.melds if heap else read_table(table, rules)
        pooled, is_whole = together(rack, table)
        if not is_whole or any(pooled[rules.copies : 3]) or pooled[3] > rules.jokers:
            check_supply((*rack, *tiles_on(table)), rules)
        note = heap.note if heap else NOT_OPENED if opened is None and not table else ""
        opened = bool(table) if opened is None else opened
        vars(self).update(rack=rack, table=table, rules=rules, opened=opened)
        vars(self).update(note=note, pooled=pooled)

    @property
    def opening_mark(self) -> str:
        """What is printed after the rack, so that the position reads back the same."""
        return " (not opened)" if not self.opened else "" if self.table else " (opened)"

    def rack_after(self, table: Iterable[Meld]) -> tuple[Tile, ...]:
        """The rack that is left when a turn ends with this table."""
        return tiles_in(left_over(self.pooled, table))

    def unseen(self) -> list[int]:
        """How many of each tile are in the pool or on other racks."""
        return by_tile(bag_of(self.unseen_tiles()))

    def unseen_tiles(self) -> tuple[Tile, ...]:
        """The tiles that are in the pool or on other racks, in order."""
        return tiles_in(minus(bag_of(self.rules.tiles), self.pooled))

    @cached_property
    def pooled(self) -> Bag:
        """The rack and the table together."""
        return together(self.rack, self.table)[0]

    def to_json(self) -> PositionJson:
        """The position as a batch line gives it."""
        return {
            "rack": list(map(name, self.rack)),
            "table": [list(meld.names) for meld in self.table],
            "opened": self.opened,
            "rules": str(self.rules),
        }

    def _repr_html_(self) -> str:
        return notebook.layout(self.rack, self.table)

    def __str__(self) -> str:
        return (
            f"Rack:  {write_tiles(self.rack) or 'empty'}{self.opening_mark}\n"
            f"Table: {write_table(self.table) or 'empty'}"
        )

    def __repr__(self) -> str:
        texts = write_tiles(self.rack), write_table(self.table), str(self.rules)
        opened = "" if self.opened and self.table else f", opened={self.opened}"
        return f"Position({', '.join(map(repr, texts))}{opened})"


def unchecked(rack: tuple[Tile, ...], table: Table, rules: Rules, opened: bool = True) -> Position:
    """A position that Kibitz made itself. Checking it would take a fair share of a bot's move."""
    position = object.__new__(Position)
    vars(position).update(rack=rack, table=table, rules=rules, opened=opened)
    return position


def with_rack(position: Position, rack: tuple[Tile, ...]) -> Position:
    return unchecked(rack, position.table, position.rules, position.opened)


def may_use_table(position: Position) -> bool:
    """Whether this turn can rearrange the table, if need be after opening."""
    return position.opened or position.rules.play_after_opening


def rack_cost(rack: tuple[Tile, ...], goal: Goal, rules: Rules) -> tuple[int, int]:
    """How bad it is to be left with a rack: the best move has the least cost."""
    points = rules.points(rack)
    return (len(rack), points) if goal == "tiles" else (points, len(rack))
