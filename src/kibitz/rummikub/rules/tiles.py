"""Tiles as small integers, and how they are written.

tile    colour * 13 + rank - 1, with the colours in the order k b o r; or JOKER
face    the real tile that a tile stands for; only a joker's differs from itself
token   a tile as it is written or laid: a joker may be named, as in j=r7
counts  a list with how many there are of each tile, jokers last
tally   counts as one number, with a byte for each tile, so that they add up quickly
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from kibitz.core.errors import KibitzError

Tile = int
Tally = int

COLOURS = "kbor"
COLOUR_NAMES = ("black", "blue", "orange", "red")
RANKS = 13
JOKER = 52
KINDS = 53

NAMES = (*(f"{letter}{n}" for letter in COLOURS for n in range(1, RANKS + 1)), "j")
NAME_PATTERN = re.compile(r"\b(?:[kbor](?:1[0-3]|[1-9])|j)\b")

_ONE = tuple(1 << 8 * tile for tile in range(KINDS))


class ImpossibleTilesError(KibitzError):
    """Tiles that are spelt right, but make no meld, or are more than the set holds."""


class Token(NamedTuple):
    """A tile and its face. The face of a joker that is not named is JOKER."""

    tile: Tile
    face: Tile

    def __str__(self) -> str:
        return NAMES[self.tile] if self.tile == self.face else f"j={NAMES[self.face]}"


def tile_of(colour: int, rank: int) -> Tile:
    """The tile of a colour from 0 to 3. Ranks past 1 to 13 go round: 14 is 1."""
    return colour * RANKS + (rank - 1) % RANKS


def colour(tile: Tile) -> int:
    return tile // RANKS


def rank(tile: Tile) -> int:
    return tile % RANKS + 1


def name(tile: Tile) -> str:
    return NAMES[tile]


def write_tiles(tiles: Iterable[Tile]) -> str:
    """Tiles by name, as `Position` reads them."""
    return " ".join(map(name, tiles))


def counts_of(tiles: Iterable[Tile]) -> list[int]:
    counts = [0] * KINDS
    for tile in tiles:
        counts[tile] += 1
    return counts


def tiles_of(counts: Iterable[int]) -> tuple[Tile, ...]:
    """The inverse of `counts_of`, in order."""
    return tuple([tile for tile, count in enumerate(counts) if count for _ in range(count)])


def tally_of(tiles: Iterable[Tile]) -> Tally:
    return sum(map(_ONE.__getitem__, tiles))


@lru_cache(maxsize=2**8)  # the solver and the judge both ask what a turn leaves
def tallied(tally: Tally) -> tuple[Tile, ...]:
    """The inverse of `tally_of`, in order."""
    tiles = []
    while tally:
        tiles.append(tile := tally.bit_length() - 1 >> 3)
        tally -= _ONE[tile]
    tiles.reverse()
    return tuple(tiles)


def without(tiles: Iterable[Tile], gone: Iterable[Tile]) -> tuple[Tile, ...]:
    """The tiles left when one is taken out for each of `gone` that is there."""
    left = list(tiles)
    for tile in gone:
        if tile in left:
            left.remove(tile)
    return tuple(left)


def counted(number: int, noun: str) -> str:
    """A number of things, as in `1 tile` and `2 tiles`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
