"""The good moves of many positions at once, found by compiled searches over a table."""

import numpy as np

from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import in_threads
from kibitz.shed.exact.null_window import flat_table, moves_scoring, new_memo
from kibitz.shed.exact.solver import Masks
from kibitz.shed.exact.table import Table
from kibitz.shed.exact.value import Value
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Position

POSITIONS_PER_CALL = 2**13


class MoveFinder:
    """Holds in memory the layers of a table whose talon lies within `talon`."""

    def __init__(self, table: Table, talon: int) -> None:
        self._deck, self._table = table.deck, flat_table(table, talon)
        self._memo = new_memo(table.deck)

    def scoring(self, hands: Masks, piles: Masks, talons: Masks, goals: Masks) -> Masks:
        """For each position, the moves that score its goal or more, as a mask.

        The bit after the last card's stands for the pick-up.
        """
        positions, found = np.stack([hands, piles, talons], axis=1), np.empty_like(hands)

        def work(start: int) -> int:
            rows = slice(start, start + POSITIONS_PER_CALL)
            memo = new_memo(self._deck)
            moves_scoring(self._table, positions[rows], goals[rows], memo, found[rows])
            return len(found[rows])

        with progress.task("Finding the best moves", len(hands)) as advance:
            for count in in_threads(work, range(0, len(hands), POSITIONS_PER_CALL)):
                advance(count)
        return found

    def drawing(self, position: Position) -> list[tuple[int, Value]]:
        """The moves that hold a drawn position, as `Table.moves` gives them, but far quicker."""
        rows = np.array([[position.hand, position.pile, position.talon]])
        moves_scoring(
            self._table, rows, np.zeros(1, np.int64), self._memo, found := np.zeros(1, np.int64)
        )
        bits = {move: self._deck.size if move == PICK_UP else move for move in position.moves()}
        return [(move, Value("draw")) for move, bit in bits.items() if found[0] >> bit & 1]
