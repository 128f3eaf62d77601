"""Tiles tapped in one after another, split into the melds that were most likely meant."""

from typing import NamedTuple

from kibitz.rummikub.rules.rows import UNNAMED, Row, settled
from kibitz.rummikub.rules.tiles import RANKS


class Split(NamedTuple):
    """A way to split the tiles; the least is the likeliest. The fields are compared in order."""

    strays: int = 0  # tiles in rows that are no melds
    unfinished: int = 0  # tiles in a last row that more taps can make a meld
    rows: int = 0
    sizes: tuple[int, ...] = ()  # of the rows, so that a tile in doubt starts the later meld


def split(tapped: Row, wrap: bool) -> list[Row]:
    """The rows, in the order tapped.

    >>> from kibitz.rummikub.rules.reader import read_row
    >>> [len(row) for row in split(read_row("r1 r2 r3 r4 k4 b4 o9 o10", False), False)]
    [3, 3, 2]
    """
    best = {len(tapped): Split()}  # for the tiles from each place on
    for start in reversed(range(len(tapped))):
        ends = range(start + 1, min(start + RANKS, len(tapped)) + 1)
        best[start] = min(_with_row(tapped[start:end], best[end], wrap) for end in ends)
    rows = []
    for size in best[0].sizes:
        rows.append(tapped[:size])
        tapped = tapped[size:]
    return rows


def is_doubtful(before: Row, row: Row, wrap: bool) -> bool:
    """Whether a meld's first tile could as well end the meld before it."""
    return all(settled(tiles, wrap) for tiles in (before, row, before + row[:1], row[1:]))


def _with_row(row: Row, rest: Split, wrap: bool) -> Split:
    joined = rest._replace(rows=rest.rows + 1, sizes=(len(row), *rest.sizes))
    if settled(row, wrap):
        return joined
    if not rest.rows and (len(row) == 1 or settled((*row, UNNAMED), wrap)):
        return joined._replace(unfinished=len(row))
    return joined._replace(strays=rest.strays + len(row))
