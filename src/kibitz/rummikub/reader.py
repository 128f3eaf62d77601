"""The one reader: racks, melds, tables and positions, from text or from lists of it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from kibitz.core.errors import KibitzError, TooLargeError, quote
from kibitz.rummikub.melds import Meld, Table
from kibitz.rummikub.position import Position
from kibitz.rummikub.rows import UNNAMED, Row, as_meld, readings, why_no_meld, write_row
from kibitz.rummikub.rules import PRESETS, Rules
from kibitz.rummikub.tiles import JOKER, KINDS, NAMES, Tile, Token
from kibitz.rummikub.words import clean, read_words

Tiles = str | Sequence[str]
Melds = str | Sequence[Tiles]

MOST_TILES = 500  # the largest set has 162

_BY_NAME = {name: tile for tile, name in enumerate(NAMES)}
_BETWEEN_MELDS = re.compile(r"[;|/\[\](){}<>\r\n]")


def read_position(
    rack: Tiles, table: Melds = "", opened: bool = True, rules: str | Rules | None = None
) -> Position:
    """A position as a person types it.

    >>> print(read_position("red 4, 9b, Joker", "r1-3 | 9♣ 9♦ 9♥"))
    Rack:  b9 r4 j
    Table: r1 r2 r3, k9 o9 r9
    """
    rules = PRESETS.parse(rules)
    position = Position(read_tiles(rack, rules), read_table(table, rules), opened, rules)
    check_supply(position)
    return position


def check_supply(position: Position) -> None:
    counts = [0] * KINDS
    for tile in position.rack:
        counts[tile] += 1
    for meld in position.table:
        for tile in meld.tiles:
            counts[tile] += 1
    rules = position.rules
    if counts[JOKER] > rules.jokers or max(counts[:JOKER]) > rules.copies:
        raise KibitzError(surplus(counts, rules)[0])


def surplus(counts: Sequence[int], rules: Rules) -> list[str]:
    """A complaint for each tile that there are too many of."""
    return [
        f"too many jokers ('j'): {count}, but these rules have jokers={rules.jokers}"
        if tile == JOKER
        else f"too many copies of {NAMES[tile]!r}: {count}, but the set has {rules.copies}"
        for tile, count in enumerate(counts)
        if count > rules.supply[tile]
    ]


def read_tiles(tiles: Tiles, rules: Rules) -> tuple[Tile, ...]:
    """Loose tiles, sorted."""
    if not isinstance(tiles, str) and _BY_NAME.keys() >= set(tiles):  # as programs write them
        return tuple(sorted(map(_BY_NAME.__getitem__, tiles)))
    return tuple(sorted(token.tile for token in read_row(tiles, rules.wrap)))


def read_row(tiles: Tiles, wrap: bool) -> Row:
    """Tiles in the order written, whatever parts them."""
    texts = [tiles] if isinstance(tiles, str) else tiles
    _check_size(texts)
    row: list[Token] = []
    for text in texts:
        if not isinstance(text, str):
            raise KibitzError(f"a tile is written as text, such as 'r7', not {quote(text)}")
        for part in _BETWEEN_MELDS.split(clean(text)):
            row += chain(*read_words(part, wrap))
        _check_size(row)
    return tuple(row)


def read_rows(table: Melds, wrap: bool) -> list[Row]:
    """A table's rows, which need not be melds."""
    if not isinstance(table, str):
        _check_size(table)
        return [row for item in table for row in _rows(item, wrap)]
    rows: list[Row] = []
    for text in _BETWEEN_MELDS.split(clean(table)):
        parts = [part for part in read_words(text, wrap) if part]
        # Commas part melds, unless they part single tiles, as in [r1, r2, r3].
        rows += [tuple(chain(*parts))] if parts and max(map(len, parts)) == 1 else parts
    return rows


def read_table(table: Melds, rules: Rules) -> Table:
    wrap, locked = rules.wrap, rules.locked_jokers
    if isinstance(table, str):
        return _melds(table, wrap, locked)
    _check_size(table)
    melds: list[Meld] = []
    for item in table:
        melds += _melds(item if isinstance(item, str) else tuple(item), wrap, locked)
    return tuple(melds)


def meld_of(row: Row, wrap: bool, locked: bool) -> Meld:
    """The meld that a row is. When jokers are locked, what they stand for must be beyond doubt."""
    meld = as_meld(row, wrap)
    if meld is None:
        raise KibitzError(f"{quote(write_row(row))} is not a meld: {why_no_meld(row, wrap)}")
    if locked and UNNAMED in row:
        few = len(meld) - len(meld.jokers) < 2
        if few or (meld.is_run and len({frozenset(m.faces) for m in readings(row, wrap)}) > 1):
            raise KibitzError(
                f"with locked_jokers, {quote(write_row(row))} must name its jokers, as in {meld}"
            )
    return meld


@lru_cache(maxsize=2**14)
def _melds(item: str | tuple[str, ...], wrap: bool, locked: bool) -> Table:
    """Cached, since a batch names the same melds line after line."""
    return tuple(meld_of(row, wrap, locked) for row in _rows(item, wrap))


def _rows(item: Tiles, wrap: bool) -> Iterable[Row]:
    return read_rows(item, wrap) if isinstance(item, str) else [read_row(item, wrap)]


def _check_size(items: Sequence[object]) -> None:
    if len(items) > MOST_TILES:
        raise TooLargeError(f"that is over {MOST_TILES} tiles, far more than any set holds")
