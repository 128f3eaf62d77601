"""Heaps: tables that were typed with no melds marked."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kibitz.rummikub.rules.melds import SHORTEST, Meld, Table, make_meld, tiles_on
from kibitz.rummikub.rules.packing import most_melded
from kibitz.rummikub.rules.rows import Row, as_meld, row_of
from kibitz.rummikub.rules.splitting import split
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
    rows, doubts = split(row, wrap)
    if len(melds := tuple(filter(None, (as_meld(each, wrap) for each in rows)))) == len(rows):
        note = "The table had no melds marked, so it was split in the order typed."
        return Heap(melds, " ".join([note, *map(str, doubts)]))
    faces = [token.face for token in row]  # a named joker is packed as the tile it stands for
    found = list(most_melded(faces, wrap, list(_side_by_side(row_of(faces), wrap))))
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


def _side_by_side(row: Row, wrap: bool) -> Iterator[Meld]:
    """Each stretch of the row that is a meld."""
    for start in range(len(row)):
        for end in range(start + SHORTEST, min(start + RANKS, len(row)) + 1):
            if meld := as_meld(row[start:end], wrap):
                yield meld
