"""Tiles as small integers, and how they are written.

tile    colour * 13 + rank - 1, with the colours in the order k b o r; or JOKER
face    the real tile that a tile stands for; only a joker's differs from itself
token   a tile as it is written or laid: a joker may be named, as in j=r7
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kibitz.core.errors import KibitzError

Tile = int

COLOURS = "kbor"
COLOUR_NAMES = ("black", "blue", "orange", "red")
RANKS = 13
JOKER = 52
KINDS = 53

NAMES = (*(f"{letter}{n}" for letter in COLOURS for n in range(1, RANKS + 1)), "j")
NAME_PATTERN = re.compile(r"\b(?:[kbor](?:1[0-3]|[1-9])|j)\b")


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
