"""What one player faces on their turn."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from kibitz.core.errors import IllegalMoveError
from kibitz.rummikub import notebook
from kibitz.rummikub.melds import Meld, Table, tiles_on, write_table
from kibitz.rummikub.rules import STANDARD, Rules
from kibitz.rummikub.tiles import Tile, counts_of, name, tiles_of, write_tiles

Goal = Literal["tiles", "points"]


@dataclass(frozen=True)
class Position:
    """A sorted rack, the table, and whether the player has opened. `read_position` makes one."""

    rack: tuple[Tile, ...]
    table: Table = ()
    opened: bool = True
    rules: Rules = STANDARD

    def rack_after(self, table: Iterable[Meld]) -> tuple[Tile, ...]:
        """The rack that is left when a turn ends with this table."""
        counts = counts_of((*self.rack, *tiles_on(self.table)))
        for tile in tiles_on(table):
            counts[tile] -= 1
            if counts[tile] < 0:
                raise IllegalMoveError(
                    f"that needs one more {name(tile)} than the rack and the table hold"
                )
        return tiles_of(counts)

    def unseen(self) -> list[int]:
        """How many of each tile are in the pool or on other racks."""
        counts = list(self.rules.supply)
        for tile in (*self.rack, *tiles_on(self.table)):
            counts[tile] -= 1
        return counts

    def cost(self, rack: tuple[Tile, ...], goal: Goal) -> tuple[int, int]:
        """How bad it is to be left with a rack: the best move has the least cost."""
        points = self.rules.points(rack)
        return (len(rack), points) if goal == "tiles" else (points, len(rack))

    def to_json(self) -> dict[str, Any]:
        """The arguments that `read_position` would make this of."""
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
            f"Rack:  {write_tiles(self.rack) or 'empty'}{'' if self.opened else ' (not opened)'}\n"
            f"Table: {write_table(self.table) or 'empty'}"
        )
