"""Tiles as small integers, and how they are written.

tile    colour * 13 + rank - 1, with the colours in the order k b o r; or JOKER
face    the real tile that a tile stands for; only a joker's differs from itself
counts  a list with how many there are of each tile, jokers last
"""

from collections.abc import Iterable
from typing import Literal

Tile = int
Notation = Literal["tiles", "cards"]

COLOURS = "kbor"
COLOUR_NAMES = ("black", "blue", "orange", "red")
SUITS = "♣♠♦♥"
RANKS = 13
JOKER = 52
KINDS = 53

CARD_RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
NAMES: dict[Notation, tuple[str, ...]] = {
    "tiles": (*(f"{letter}{n}" for letter in COLOURS for n in range(1, RANKS + 1)), "j"),
    "cards": (*(f"{n}{suit}" for suit in SUITS for n in CARD_RANKS), "joker"),
}


def tile_of(colour: int, rank: int) -> Tile:
    """The tile of a colour from 0 to 3. Ranks past 1 to 13 go round: 14 is 1."""
    return colour * RANKS + (rank - 1) % RANKS


def colour(tile: Tile) -> int:
    return tile // RANKS


def rank(tile: Tile) -> int:
    return tile % RANKS + 1


def name(tile: Tile, notation: Notation = "tiles") -> str:
    """A tile as it is written.

    >>> name(tile_of(3, 12)), name(tile_of(3, 12), "cards")
    ('r12', 'Q♥')
    """
    return NAMES[notation][tile]


def write_tiles(tiles: Iterable[Tile], notation: Notation = "tiles") -> str:
    return " ".join(NAMES[notation][tile] for tile in tiles)


def counts_of(tiles: Iterable[Tile]) -> list[int]:
    counts = [0] * KINDS
    for tile in tiles:
        counts[tile] += 1
    return counts


def tiles_of(counts: Iterable[int]) -> tuple[Tile, ...]:
    """The inverse of `counts_of`, in order."""
    return tuple([tile for tile, count in enumerate(counts) if count for _ in range(count)])


def without(tiles: Iterable[Tile], gone: Iterable[Tile]) -> tuple[Tile, ...]:
    """The tiles left when one is taken out for each of `gone` that is there."""
    left = list(tiles)
    for tile in gone:
        if tile in left:
            left.remove(tile)
    return tuple(left)
