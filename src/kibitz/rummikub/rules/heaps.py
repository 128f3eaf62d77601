"""Heaps: tables that were typed with no melds marked."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kibitz.rummikub.rules.melds import SHORTEST, Meld, Table, make_meld, tiles_on
from kibitz.rummikub.rules.packing import most_melded
from kibitz.rummikub.rules.rows import Row, as_meld, row_of
from kibitz.rummikub.rules.tiles import JOKER, RANKS, ImpossibleTilesError, without, write_tiles


class Heap(NamedTuple):
    melds: Table
    note: str  # how it was read


@lru_cache(maxsize=2**8)
def arrange(row: Row, wrap: bool) -> Heap:
    """The tiles as melds, in the order typed wherever that makes melds.

    >>> arrange(row_of([39, 40, 41, 8, 34, 47]), wrap=False).melds
    (<Meld r1 r2 r3>, <Meld k9 o9 r9>)
    """
    if (melds := _split(row, wrap)) is not None:
        return Heap(melds, "The table had no melds marked, so it was split in the order typed.")
    faces = [token.face for token in row]  # a named joker is packed as the tile it stands for
    stretches = [meld for _, _, meld in _stretches(row_of(faces), wrap)]
    found = list(most_melded(faces, wrap, stretches))
    if left := without(faces, tiles_on(found)):
        raise ImpossibleTilesError(
            "the table has no melds marked, and its tiles cannot all be arranged into melds: "
            f"'{write_tiles(left)}' would be left over"
        )
    for face in (token.face for token in row if token.tile == JOKER != token.face):
        place, meld = next((i, meld) for i, meld in enumerate(found) if face in meld.tiles)
        found[place] = make_meld(meld.faces, (*meld.jokers, face))
    note = "The table had no melds marked, so its tiles were arranged into melds; yours may differ."
    return Heap(tuple(found), note)


def _split(row: Row, wrap: bool) -> Table | None:
    """The row cut into melds: the fewest runs out of order, and then the fewest melds."""
    best: dict[int, tuple[int, int, Table]] = {0: (0, 0, ())}
    for start, end, meld in _stretches(row, wrap):
        if start in best:
            shuffled, number, melds = best[start]
            tiles = tuple(token.tile for token in row[start:end])
            shuffled += meld.is_run and meld.tiles not in (tiles, tiles[::-1])
            if end not in best or (shuffled, number + 1) <= best[end][:2]:
                best[end] = shuffled, number + 1, (*melds, meld)
    return best[len(row)][2] if len(row) in best else None


def _stretches(row: Row, wrap: bool) -> Iterator[tuple[int, int, Meld]]:
    """Each stretch of the row that is a meld, by where it starts."""
    for start in range(len(row)):
        for end in range(start + SHORTEST, min(start + RANKS, len(row)) + 1):
            if meld := as_meld(row[start:end], wrap):
                yield start, end, meld
