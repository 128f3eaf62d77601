"""The one reader: racks, melds and tables, from text or from lists of it."""

import re
from collections.abc import Sequence, Sized
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from kibitz.core.errors import KibitzError, TooLargeError, quote
from kibitz.rummikub.rules import pasted
from kibitz.rummikub.rules.heaps import Heap, arrange
from kibitz.rummikub.rules.melds import SHORTEST, Meld, Table, is_meld
from kibitz.rummikub.rules.presets import Rules, check_supply
from kibitz.rummikub.rules.rows import UNNAMED, Row, as_meld, readings, why_no_meld, write_row
from kibitz.rummikub.rules.spelling import clean, read_words
from kibitz.rummikub.rules.tiles import KINDS, NAMES, ImpossibleTilesError, Tile, Token

Tiles = str | Sequence[str | tuple[int | str, int | str]]
Melds = str | Sequence[Tiles]

MOST_TILES = 500  # the largest set has 162

_KNOWN: dict[object, Tile] = {key: n for n in range(KINDS) for key in (n, NAMES[n])}
_BETWEEN_MELDS = re.compile(r"[;|/\[\](){}<>\n]")
_GAP = re.compile(r"\t|[ ,] +")


def read_tiles(tiles: Tiles | Sequence[Tile], rules: Rules) -> tuple[Tile, ...]:
    """Loose tiles, sorted."""
    if not isinstance(tiles, str):
        with suppress(KeyError, TypeError):  # as programs write them
            return tuple(sorted(map(_KNOWN.__getitem__, tiles)))
    return tuple(sorted(token.tile for token in read_row(tiles, rules.wrap)))


def read_row(tiles: Tiles | Sequence[Tile], wrap: bool) -> Row:
    """Tiles in the order written, whatever parts them."""
    texts = [tiles] if isinstance(tiles, str) else tiles
    _check_size(texts)
    row: list[Token] = []
    for text in texts:
        if isinstance(text, tuple | list) and len(text) == 2:  # as in (4, "red")
            text = f"({text[0]}, {text[1]})"
        if not isinstance(text, str):
            raise KibitzError(f"a tile is written as text, such as 'r7', not {quote(text)}")
        row += _tokens(text, wrap)
        _check_size(row)
    return tuple(row)


def read_rows(table: Melds, wrap: bool) -> list[Row]:
    """A table's rows, which need not be melds."""
    if isinstance(table, str):
        lines = _BETWEEN_MELDS.split(pasted.unnumbered(pasted.section(clean(table), "table")))
        rows = [row for line in lines for row in _between_gaps(line.strip(), wrap)]
    else:
        _check_size(table)
        rows = [row for item in table for row in _rows(item, wrap)]
    _check_size(list(chain(*rows)))
    return rows


def read_table(table: Melds | Sequence[Meld], rules: Rules) -> Table:
    wrap, locked = rules.wrap, rules.locked_jokers
    if isinstance(table, str):
        heap = read_heap(table, rules)
        return heap.melds if heap else _melds(table, wrap, locked)
    _check_size(table)
    melds: list[Meld] = []
    for item in table:
        if not isinstance(item, Meld):
            melds += _melds(item if isinstance(item, str) else tuple(item), wrap, locked)
        else:
            melds.append(item if is_meld(item, wrap) else read_meld(item.tokens, wrap))
    return tuple(melds)


def read_heap(table: object, rules: Rules) -> Heap | None:
    """How a table is arranged, if it is text with several melds' tiles and no melds marked."""
    if not isinstance(table, str):
        return None
    rows = _rows(table, rules.wrap)
    if len(rows) > 1 and max(map(len, rows)) > 1:
        return None
    tiles = tuple(chain(*rows))
    if not tiles or (len(rows) == 1 and as_meld(tiles, rules.wrap)):
        return None
    if len(tiles) < 2 * SHORTEST and not as_meld(tiles, rules.wrap):
        return None  # one meld was meant, and `read_meld` says what is wrong with it
    check_supply((token.tile for token in tiles), rules)
    return arrange(tiles, rules.wrap)


def read_meld(row: Row, wrap: bool, locked: bool = False) -> Meld:
    """The meld that a row is. When jokers are locked, what they stand for must be beyond doubt."""
    meld = as_meld(row, wrap)
    if meld is None:
        raise ImpossibleTilesError(
            f"{quote(write_row(row))} is not a meld: {why_no_meld(row, wrap)}"
        )
    if locked and UNNAMED in row:
        few = len(meld) - len(meld.jokers) < 2
        if few or (meld.is_run and len({frozenset(m.faces) for m in readings(row, wrap)}) > 1):
            raise ImpossibleTilesError(
                f"jokers are locked, so {quote(write_row(row))} must name its jokers, as in {meld}"
            )
    return meld


@lru_cache(maxsize=2**8)
def _tokens(text: str, wrap: bool) -> Row:
    """Cached, since lists of tiles are made of the same few words."""
    parts = _BETWEEN_MELDS.split(pasted.section(clean(text), "rack"))
    return tuple(token for part in parts for row in read_words(part, wrap) for token in row)


@lru_cache(maxsize=2**14)
def _melds(item: Tiles, wrap: bool, locked: bool) -> Table:
    """Cached, since a batch names the same melds line after line."""
    return tuple(read_meld(row, wrap, locked) for row in _rows(item, wrap))


@lru_cache(maxsize=2**12)
def _text_rows(text: str, wrap: bool) -> Sequence[Row]:
    """Cached, since a table is read to see if it is a heap, and then for its melds."""
    return read_rows(text, wrap)


def _rows(item: Tiles, wrap: bool) -> Sequence[Row]:
    return _text_rows(item, wrap) if isinstance(item, str) else [read_row(item, wrap)]


def _between_gaps(text: str, wrap: bool) -> list[Row]:
    """A wide gap parts melds if each side could be one, as in `r1,r2,r3, r4,r5,r6`."""
    with suppress(KibitzError):
        rows = [row for piece in _GAP.split(text) for row in _between_commas(piece, wrap)]
        if all(len(row) >= SHORTEST for row in rows):
            return rows
    return _between_commas(text, wrap)


def _between_commas(text: str, wrap: bool) -> list[Row]:
    """Commas part melds, unless they part single tiles, as in `[r1, r2, r3]`."""
    parts = [part for part in read_words(text, wrap) if part]
    return [tuple(chain(*parts))] if parts and max(map(len, parts)) == 1 else parts


def _check_size(items: Sized) -> None:
    if len(items) > MOST_TILES:
        raise TooLargeError(f"that is over {MOST_TILES} tiles, far more than any set holds")
