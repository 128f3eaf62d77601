"""Runs and groups.

run    3 to 13 consecutive ranks of one colour
group  3 or 4 tiles of one rank, in different colours
worth  the sum of a meld's ranks, a joker counting as the tile it stands for
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, permutations, product

from kibitz.core.errors import IllegalMoveError
from kibitz.rummikub.rules.bags import Bag, bag_of, tiles_in
from kibitz.rummikub.rules.tiles import (
    JOKER,
    RANKS,
    Tile,
    Token,
    colour,
    name,
    rank,
    tile_of,
    without,
)

Faces = tuple[Tile, ...]  # a meld's shape

SHORTEST = 3
LONGEST_NEEDED = 5  # any longer run splits into two


@dataclass(frozen=True)
class Meld:
    """Tiles as they lie, a run upwards and a group by colour, and the face of each."""

    tiles: tuple[Tile, ...]
    faces: tuple[Tile, ...]

    @cached_property
    def key(self) -> tuple[Tile, ...]:
        """Equal for melds of the same tiles, whatever their jokers stand for."""
        return tuple(sorted(self.tiles))

    @cached_property
    def jokers(self) -> tuple[Tile, ...]:
        """What its jokers stand for."""
        return tuple(f for tile, f in zip(self.tiles, self.faces, strict=True) if tile == JOKER)

    @cached_property
    def is_run(self) -> bool:
        return colour(self.faces[0]) == colour(self.faces[-1])

    @cached_property
    def _is_meld(self) -> tuple[bool, bool]:
        """Without and with runs that wrap."""
        pairs = zip(self.tiles, self.faces, strict=False)
        true = len(self.tiles) == len(self.faces) and all(t in (f, JOKER) for t, f in pairs)
        return true and self.faces in _masks(False), true and self.faces in _masks(True)

    @cached_property
    def worth(self) -> int:
        return sum(map(rank, self.faces))

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return tuple(map(Token, self.tiles, self.faces))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each tile's name, with every joker named."""
        return tuple(map(str, self.tokens))

    @cached_property
    def bag(self) -> Bag:
        return bag_of(self.tiles)

    def __len__(self) -> int:
        return len(self.tiles)

    def __str__(self) -> str:
        return " ".join(self.names)

    def __repr__(self) -> str:
        return f"<Meld {self}>"


Table = tuple[Meld, ...]


def make_meld(faces: Iterable[Tile], jokers: Iterable[Tile] = ()) -> Meld:
    """The meld with these faces, in order; jokers stand for the faces in `jokers`.

    >>> print(make_meld([39, 40, 41], jokers=[40]))
    r1 j=r2 r3
    """
    return _shared(tuple(faces), tuple(jokers))


@lru_cache(maxsize=2**15)
def _shared(faces: tuple[Tile, ...], jokers: tuple[Tile, ...]) -> Meld:
    """The same few melds come up all the time, and sharing them shares what they have cached."""
    return Meld(tuple(JOKER if face in jokers else face for face in faces), faces)


def with_tiles(faces: Faces, real: list[Tile], jokers: Faces = ()) -> Meld:
    """A meld with these faces. Those not in `jokers` take tiles out of `real` while they last."""
    lacking: Faces = ()
    for face in faces:
        if face in real and face not in jokers:
            real.remove(face)
        else:
            lacking += (face,)
    return _shared(faces, lacking)


def run_faces(first: Tile, length: int) -> tuple[Tile, ...]:
    """The faces of a run from `first` upwards, passing from 13 to 1 if it gets there."""
    return tuple(tile_of(colour(first), rank(first) + step) for step in range(length))


@cache
def shapes(wrap: bool) -> tuple[tuple[Tile, ...], ...]:
    """The faces of every meld there is."""
    groups = (
        tuple(tile_of(c, number) for c in colours)
        for number, size in product(range(1, RANKS + 1), (3, 4))
        for colours in combinations(range(4), size)
    )
    runs = (
        run_faces(first, length)
        for length, first in product(range(SHORTEST, RANKS + 1), range(JOKER))
        if wrap or rank(first) + length - 1 <= RANKS
    )
    return (*groups, *runs)


@cache
def shapes_through(face: Tile, wrap: bool, longest: int) -> tuple[tuple[Tile, ...], ...]:
    return tuple(faces for faces in shapes(wrap) if face in faces and len(faces) <= longest)


@cache
def _masks(wrap: bool) -> dict[Faces, int]:
    return {faces: sum(1 << face for face in faces) for faces in shapes(wrap)}


def shapes_within_reach(tiles: Sequence[Tile], wrap: bool) -> dict[Faces, None]:
    """The shapes that these tiles can make, as an ordered set."""
    missing, jokers = ~bag_of(tiles)[0], tiles.count(JOKER)
    return {f: None for f, mask in _masks(wrap).items() if (mask & missing).bit_count() <= jokers}


def shapes_sharing(tiles: Faces, number: int, wrap: bool) -> list[Faces]:
    """The shapes with at least so many of these tiles among their faces."""
    held = sum(1 << tile for tile in set(tiles))
    return [faces for faces, mask in _masks(wrap).items() if (mask & held).bit_count() >= number]


def is_meld(meld: Meld, wrap: bool) -> bool:
    """Whether it is a run or group, lying in order, with each real tile as its own face."""
    return meld._is_meld[wrap]


def melds_in(tiles: tuple[Tile, ...], wrap: bool) -> Iterator[Meld]:
    """Every meld that these tiles can make, with jokers only where a real tile is missing."""
    for faces in shapes_within_reach(tiles, wrap):
        yield make_meld(faces, [face for face in faces if face not in tiles])


def melds_with(tile: Tile, have: Bag, wrap: bool, longest: int = RANKS) -> Iterator[Meld]:
    """Every meld that holds a real `tile` and can be made from `have`, which includes it."""
    for faces in shapes_through(tile, wrap, longest):
        yield from melds_shaped(faces, have, real=(tile,))


def melds_shaped(faces: Faces, have: Bag, real: Container[Tile] = ()) -> Iterator[Meld]:
    """Every meld with these faces that `have` can make. No joker displaces a tile of `real`."""
    missing = [face for face in faces if not have[0] >> face & 1]
    if (spare := have[3] - len(missing)) >= 0:
        present = [face for face in faces if face not in missing and face not in real]
        for number in range(spare + 1):
            for replaced in combinations(present, number):
                yield make_meld(faces, (*missing, *replaced))


def jokers_alone(number: int) -> Meld:
    """The meld of most worth that so many jokers make by themselves."""
    if number <= 4:
        faces = tuple(tile_of(c, RANKS) for c in range(number))
    else:
        faces = run_faces(tile_of(0, RANKS + 1 - number), number)
    return make_meld(faces, faces)


def joined(melds: list[Meld]) -> list[Meld]:
    """The melds with runs that meet made one: the solvers lay long runs in parts."""
    for low, high in permutations([meld for meld in melds if meld.is_run], 2):
        meet = high.faces[0] == low.faces[-1] + 1 and rank(high.faces[0]) > 1
        if meet and len(low) + len(high) <= RANKS:
            melds[melds.index(low)] = make_meld(low.faces + high.faces, low.jokers + high.jokers)
            melds.remove(high)
            return joined(melds)
    return melds


def tiles_on(table: Iterable[Meld]) -> list[Tile]:
    tiles: list[Tile] = []
    for meld in table:
        tiles += meld.tiles
    return tiles


def together(rack: Sequence[Tile], table: Iterable[Meld]) -> tuple[Bag, bool]:
    """All these tiles as a bag, and whether it could hold every copy."""
    (once, twice, thrice, jokers), total = bag_of(rack), len(rack)
    for meld in table:  # this is `plus`, written out as in `left_over`
        real, _, _, wild = meld.bag
        once, twice, thrice = once | real, twice | once & real, thrice | twice & real
        jokers += wild
        total += len(meld.tiles)
    held = once.bit_count() + twice.bit_count() + thrice.bit_count() + jokers
    return (once, twice, thrice, jokers), held == total


def left_over(have: Bag, table: Iterable[Meld]) -> Bag:
    """The tiles that are left when these melds have been made."""
    once, twice, thrice, jokers = have
    for meld in table:
        real, _, _, wild = meld.bag
        if real & ~once or wild > jokers:
            tile = without(meld.tiles, tiles_in((once, twice, thrice, jokers)))[0]
            raise IllegalMoveError(
                f"that needs one more {name(tile)} than the rack and the table hold"
            )
        # This is `take`, written out because every solve comes here for every meld.
        once, twice, thrice = once & ~real | twice, twice & ~real | thrice, thrice & ~real
        jokers -= wild
    return once, twice, thrice, jokers


def unmatched(melds: Iterable[Meld], others: Iterable[Meld]) -> list[Meld]:
    """Those of `melds` left when each of `others` takes out one with exactly its tiles."""
    spare: dict[tuple[Tile, ...], int] = {}
    for meld in others:
        spare[meld.key] = spare.get(meld.key, 0) + 1
    left = []
    for meld in melds:
        if spare.get(meld.key):
            spare[meld.key] -= 1
        else:
            left.append(meld)
    return left


def kept(before: Sequence[Meld], after: Iterable[Meld]) -> int:
    """How many melds are left with exactly the tiles they had."""
    return len(before) - len(unmatched(before, after))


def write_table(table: Iterable[Meld]) -> str:
    return ", ".join(map(str, table))
