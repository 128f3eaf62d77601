"""How the chances of one stage against another lie in a stored part.

square   the mover's chances, by streak, their row and the opponent's, both counted within a stage
tile     a part of a square that is stored in one piece. The solver reads rows as well as columns
panel    a row or a column of tiles
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.runtime.machine import in_threads

TILE = 256
TILES_A_TASK = 32


class Piece(NamedTuple):
    """The rows from `top` to `bottom` and the columns from `left` to `right`, within a panel."""

    panel: NDArray[Any]
    row: int  # where the panel begins
    column: int
    top: int
    bottom: int
    left: int
    right: int


class Square:
    def __init__(self, part: Part, shape: tuple[int, int, int], tile: int = TILE) -> None:
        self.part, (self.streaks, self.height, self.width) = part, shape
        self._tile = min(tile, self.height), min(tile, self.width)
        self._across = -(-self.width // self._tile[1])
        self._panels: dict[bool, tuple[int, NDArray[Any]]] = {}

    def entry(self, streak: Any, row: Any, column: Any) -> Any:
        """Where a chance lies in the part, or where each of an array of them does."""
        high, wide = self._tile
        tile = row // high * self._across + column // wide
        return ((tile * self.streaks + streak) * high + row % high) * wide + column % wide

    def rows(self, streak: int, start: int, stop: int) -> Iterator[Piece]:
        """Whole rows. The last panel is kept, so rows are best asked for in their order."""
        high = self._tile[0]
        for row in range(start - start % high, stop, high):
            panel, top, bottom = self._panel(row, True), max(start, row), min(stop, row + high)
            yield Piece(panel[streak], row, 0, top, bottom, 0, self.width)

    def columns(self, streak: int, start: int, stop: int) -> Iterator[Piece]:
        wide = self._tile[1]
        for column in range(start - start % wide, stop, wide):
            panel = self._panel(column, False)
            left, right = max(start, column), min(stop, column + wide)
            yield Piece(panel[streak], 0, column, 0, self.height, left, right)

    def _panel(self, first: int, of_rows: bool) -> NDArray[Any]:
        if self._panels.get(of_rows, (None,))[0] != first:
            self._panels.pop(of_rows, None)
            self._panels[of_rows] = first, self._read_panel(first, of_rows)
        return self._panels[of_rows][1]

    def _read_panel(self, first: int, of_rows: bool) -> NDArray[Any]:
        high, wide = self._tile
        down, across = (1, self._across) if of_rows else (-(-self.height // high), 1)
        panel = np.empty((self.streaks, down, high, across, wide), self.part.dtype)

        def read(numbers: range) -> None:
            for number in numbers:
                i, j = divmod(number, across)
                start = (
                    self.entry(0, first, j * wide) if of_rows else self.entry(0, i * high, first)
                )
                tile = self.part.read(start, start + self.streaks * high * wide)
                panel[:, i, :, j] = tile.reshape(-1, high, wide)

        numbers = range(down * across)
        list(in_threads(read, [numbers[at : at + TILES_A_TASK] for at in numbers[::TILES_A_TASK]]))
        return panel.reshape(self.streaks, down * high, across * wide)


def tiled(
    rows: Iterable[NDArray[Any]], shape: tuple[int, int, int], dtype: Any
) -> Iterator[NDArray[Any]]:
    """The tiles of a square, from each of its rows by streak and column."""
    streaks, height, width = shape
    high, wide = min(TILE, height), min(TILE, width)
    panel = np.zeros((streaks, high, -(-width // wide) * wide), dtype)
    for number, row in enumerate(rows):
        panel[:, number % high, :width] = row
        if number % high == high - 1 or number == height - 1:
            yield from (tile.copy() for tile in np.split(panel, panel.shape[2] // wide, axis=2))
