"""What was read, checked against the rules and against the game so far."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from kibitz.rummikub.rules.presets import Rules, surplus
from kibitz.rummikub.rules.rows import as_meld, row_of, why_no_meld
from kibitz.rummikub.rules.tiles import NAMES, Tile, without, write_tiles
from kibitz.rummikub.vision.scans import Part, Scan, ScannedTile, Unread, rows_of


class Known(NamedTuple):
    """What is known before a photo is read."""

    rules: Rules
    previous: Sequence[Sequence[Tile]] = ()  # last turn's table
    held: Sequence[Tile] = ()  # the rack, as the followed game has it


def numbered(
    rows: Sequence[Sequence[ScannedTile | Unread]], zone: Part
) -> tuple[tuple[ScannedTile, ...], tuple[Unread, ...]]:
    """The tiles and the unread places of some rows. A blank that lies alone is just face down."""
    tiles, unread = list[ScannedTile](), list[Unread]()
    named = (row for row in rows if any(isinstance(item, ScannedTile) for item in row))
    for number, row in enumerate(named):
        first = len(tiles)
        for item in row:
            if isinstance(item, ScannedTile):
                tiles.append(replace(item, row=number))
            else:
                unread.append(replace(item, zone=zone, row=number, index=len(tiles) - first))
    return tuple(tiles), tuple(unread)


def checked(scan: Scan, known: Known) -> Scan:
    """The scan with its wrong rows, its new and missing tiles, and the warnings about them."""
    wrap = known.rules.wrap
    laid = [] if scan.subject == "rack" else [tiles_named(row) for row in scan.rows]
    wrong = {number: row for number, row in enumerate(laid) if not as_meld(row_of(row), wrap)}
    everything = tiles_named([*chain(*scan.rows), *scan.rack])
    before, table = [*chain(*known.previous)], [*chain(*laid)]
    off_table = without(before, table)
    off_rack = without(known.held, without(everything, without(before, off_table)))
    warnings = [
        *(
            f"{write_tiles(row)} is not a meld: {why_no_meld(row_of(row), wrap)}."
            for row in wrong.values()
        ),
        *(
            f"{complaint[0].upper()}{complaint[1:]}."
            for complaint in surplus(everything, known.rules)
        ),
        *_unread(scan),
        *scan.warnings,
    ]
    if off_table:
        warnings.append(f"On last turn's table, but not seen now: {write_tiles(off_table)}.")
    if off_rack:
        warnings.append(f"On your rack in this game, but not seen now: {write_tiles(off_rack)}.")
    return replace(
        scan,
        tiles=_with_news(scan.tiles, laid, known.previous) if before else scan.tiles,
        not_melds=tuple(wrong),
        missing=tuple(NAMES[tile] for tile in (*off_table, *off_rack)),
        warnings=tuple(warnings),
    )


def tiles_named(names: Sequence[str]) -> list[Tile]:
    return [NAMES.index(name) for name in names]


def _unread(scan: Scan) -> Iterator[str]:
    for place in scan.unread:
        on_rack = scan.subject == "both" and place.zone == "rack"
        row = rows_of(scan.rack_tiles if on_rack else scan.tiles)[place.row]
        shown = " ".join([*row[: place.index], "?", *row[place.index :]])
        yield f"A tile on the {place.zone} could not be read: {shown}."


def _with_news(
    tiles: Sequence[ScannedTile], rows: Sequence[Sequence[Tile]], previous: Sequence[Sequence[Tile]]
) -> tuple[ScannedTile, ...]:
    """Of two copies of a tile, the old one is taken to be in the row that has changed least."""

    def change(tile: ScannedTile) -> int:
        return min(len(without(rows[tile.row], old)) for old in previous)

    left, old = Counter(NAMES[tile] for tile in chain(*previous)), set()
    for index, tile in sorted(enumerate(tiles), key=lambda pair: change(pair[1])):
        if left[tile.tile]:
            left[tile.tile] -= 1
            old.add(index)
    return tuple(replace(tile, new=index not in old) for index, tile in enumerate(tiles))
