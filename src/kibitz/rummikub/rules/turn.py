"""A turn in progress: the six operators, with undo."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from typing_extensions import TypedDict

from kibitz.core.errors import IllegalMoveError, KibitzError, quote
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.reader import Melds, Tiles, read_meld, read_row, read_rows
from kibitz.rummikub.rules.rows import Row, in_order, settled, why_no_meld, write_row
from kibitz.rummikub.rules.state import DRAW, Move
from kibitz.rummikub.rules.tiles import Tile, Token, name, without, write_tiles

Operator = Literal["place", "put", "pick"]


class OperationJson(TypedDict):
    operator: Operator
    tiles: list[str]
    meld: int


@dataclass(frozen=True)
class Operation:
    """One use of an operator that moves tiles."""

    operator: Operator
    tokens: Row  # a whole meld for `place`; otherwise one tile
    meld: int  # which row of the table, from 0; one past the last starts a new row

    def to_json(self) -> OperationJson:
        return {"operator": self.operator, "tiles": list(map(str, self.tokens)), "meld": self.meld}


@dataclass(frozen=True)
class Turn:
    """The rack and the table part-way through a turn. Each operator returns the next `Turn`.

    Rows keep their numbers all turn: one that loses its last tile stays, empty.

    >>> turn = Turn.begin(Position("k4 b4", "r1-4")).pick("r4", 0)
    >>> turn.problems()
    ['r4 must go back on the table']
    >>> print(turn.place("k4 b4 r4").pass_())
    r1 r2 r3, k4 b4 r4
    """

    position: Position  # as the turn began
    rack: tuple[Tile, ...]
    rows: tuple[Row, ...]
    aside: tuple[tuple[Tile, ...], ...] = ()  # rack tiles that `organize` has grouped
    previous: "Turn | None" = field(default=None, compare=False)

    @staticmethod
    def begin(position: Position, aside: tuple[tuple[Tile, ...], ...] = ()) -> "Turn":
        """A turn with nothing done yet. `aside` carries over the groups of an earlier one."""
        rows = tuple(meld.tokens for meld in position.table)
        return Turn(position, position.rack, rows, _still_held(aside, position.rack))

    @property
    def loose(self) -> tuple[Tile, ...]:
        """The rack tiles that are not set aside."""
        return without(self.rack, (tile for group in self.aside for tile in group))

    @property
    def table(self) -> tuple[Row, ...]:
        """The rows, each laid out in order."""
        wrap = self.position.rules.wrap
        return tuple([in_order(row, wrap) for row in self.rows])

    def draw(self) -> Move:
        """End the turn by drawing a tile."""
        began = sorted(meld.key for meld in self.position.table)
        if sorted(tuple(sorted(token.tile for token in row)) for row in self.rows if row) != began:
            raise IllegalMoveError("you cannot draw after changing the table: undo that first")
        return DRAW

    def place(self, meld: Tiles) -> "Turn":
        """Lay a whole meld from the rack."""
        row = read_row(meld, self.position.rules.wrap)
        return self.apply(Operation("place", row, len(self.rows)))

    def put(self, tile: str, meld: int | None = None) -> "Turn":
        """Put a rack tile on a row of the table, or start a new row with it."""
        return self.apply(
            Operation("put", self._one(tile), len(self.rows) if meld is None else meld)
        )

    def pick(self, tile: str, meld: int) -> "Turn":
        """Take a tile from a row of the table to the rack."""
        return self.apply(Operation("pick", self._one(tile), meld))

    def pass_(self) -> Move:
        """End the turn. Refused, with all that is still wrong, unless it is a legal one."""
        if problems := self.problems():
            raise IllegalMoveError("; ".join(problems))
        return Move(self._melds())

    def organize(self, groups: Melds) -> "Turn":
        """Set groups of rack tiles aside, in place of those before. The game does not change."""
        rows = read_rows(groups, self.position.rules.wrap)
        aside = tuple(tuple(token.tile for token in row) for row in rows)
        _check_held([tile for group in aside for tile in group], self.rack)
        return replace(self, aside=aside, previous=self)

    def undo(self) -> "Turn":
        if self.previous is None:
            raise KibitzError("there is nothing to undo in this turn")
        return self.previous

    def problems(self) -> list[str]:
        """What stands in the way of `pass_`."""
        wrap = self.position.rules.wrap
        broken = [
            f"{write_row(in_order(row, wrap))} is not a meld: {why_no_meld(row, wrap)}"
            for row in self.rows
            if row and not settled(row, wrap)
        ]
        if broken:
            return broken
        return [fault] if (fault := why_illegal(self.position, self._melds())) else []

    def apply(self, *operations: Operation) -> "Turn":
        """The turn after some operations, which one `undo` takes back together."""
        rack, rows, aside = self.rack, list(self.rows), self.aside
        for operation in operations:
            rack = _carry_out(operation, rack, rows, self.position.rules.wrap)
            aside = aside and _still_held(aside, rack)
        return Turn(self.position, rack, tuple(rows), aside, self)

    def _melds(self) -> Table:
        melds = (settled(row, self.position.rules.wrap) for row in self.rows)
        return tuple(meld for meld in melds if meld)

    def _one(self, tile: str) -> Row:
        return read_row(tile, self.position.rules.wrap)

    def __str__(self) -> str:
        rack = " | ".join(filter(None, map(write_tiles, (*self.aside, self.loose))))
        table = ", ".join(write_row(row) for row in self.table if row)
        return f"Rack:  {rack or 'empty'}\nTable: {table or 'empty'}"

    def __repr__(self) -> str:
        return f"<Turn {' '.join(str(self).split())}>"


def _carry_out(
    operation: Operation, rack: tuple[Tile, ...], rows: list[Row], wrap: bool
) -> tuple[Tile, ...]:
    """Change the rows, and return the new rack."""
    index, tokens = operation.meld, operation.tokens
    if not 0 <= index <= len(rows) - (operation.operator == "pick"):
        raise IllegalMoveError(f"the table has no meld at index {quote(index)}")
    if operation.operator != "place" and len(tokens) != 1:
        raise IllegalMoveError(f"{operation.operator} moves one tile, not {len(tokens)}")
    if operation.operator == "pick":
        rows[index] = _without(rows[index], tokens[0])
        return tuple(sorted((*rack, tokens[0].tile)))
    tiles = [token.tile for token in tokens]
    _check_held(tiles, rack)
    if index == len(rows):
        rows.append(())
    if operation.operator == "place":
        if rows[index]:
            raise IllegalMoveError(f"a whole meld cannot be placed on {write_row(rows[index])}")
        tokens = read_meld(tuple(tokens), wrap).tokens
    rows[index] += tokens
    return without(rack, tiles)


def _check_held(tiles: Sequence[Tile], rack: tuple[Tile, ...]) -> None:
    if lacking := without(tiles, rack):
        raise IllegalMoveError(f"your rack lacks {write_tiles(lacking)}")


def _without(row: Row, token: Token) -> Row:
    """Of two jokers, the one of that name goes."""
    places = [place for place, other in enumerate(row) if other.tile == token.tile]
    if not places:
        raise IllegalMoveError(f"there is no {name(token.tile)} in {write_row(row) or 'that row'}")
    place = row.index(token) if token in row else places[-1]
    return row[:place] + row[place + 1 :]


def _still_held(
    aside: tuple[tuple[Tile, ...], ...], rack: tuple[Tile, ...]
) -> tuple[tuple[Tile, ...], ...]:
    """A loose tile is played before an equal one that was set aside."""
    groups = []
    for group in aside:
        groups.append(without(group, without(group, rack)))
        rack = without(rack, group)
    return tuple(filter(None, groups))
