"""Where tiles lie on a table or a rack, in tile widths from the middle of the view."""

import cmath
from random import Random
from typing import NamedTuple

from kibitz.rummikub.rules.melds import shapes
from kibitz.rummikub.rules.tiles import JOKER, KINDS, Tile
from kibitz.rummikub.vision.synthetic.paint import direction, scatter

MELDS = {size: [faces for faces in shapes(False) if len(faces) == size] for size in range(3, 9)}


class Laid(NamedTuple):
    tile: Tile | None  # None if it lies face down
    centre: complex
    across: complex  # of length 1


Row = list[Laid]


class Bag:
    """A set of tiles, so that no scene holds more of one than there are."""

    def __init__(self, rng: Random, jokers: int) -> None:
        self.rng, self.left = rng, [2] * JOKER + [jokers]

    def tiles(self, count: int) -> list[Tile]:
        """Any tiles, or fewer as the bag empties."""
        drawn = []
        for _ in range(min(count, sum(self.left))):
            drawn += self.rng.choices(range(KINDS), self.left)
            self.left[drawn[-1]] -= 1
        return drawn

    def meld(self) -> list[Tile]:
        """A run or a group, or nothing if none turns up."""
        rng = self.rng
        for _ in range(20):
            length = rng.choice((3, 3, 3, 3, 4, 4, 4, 5, 6, 8))
            tiles = list(rng.choice(MELDS[length]))
            if tiles[1] != tiles[0] + 1:
                rng.shuffle(tiles)
            if self.left[JOKER] and rng.random() < 0.2:
                tiles[rng.randrange(length)] = JOKER
            if all(self.left[tile] for tile in tiles):
                for tile in tiles:
                    self.left[tile] -= 1
                return tiles
        return []

    def put_back(self, tiles: list[Tile]) -> None:
        for tile in tiles:
            self.left[tile] += 1


def table(rng: Random, bag: Bag, reach: complex, height: float) -> list[Row]:
    """Melds, square to each other or anyhow, and some tiles face down."""
    square, untidiness = rng.random() < 0.55, rng.triangular(0, 1, 0)
    upside_down = rng.choice((0, 0, 0.1, 0.3))
    rows: list[Row] = []
    for _ in range(rng.randint(20, 70)):
        across = cmath.rect(1, rng.gauss(0, 0.06)) if square else direction(rng)
        if rng.random() < 0.1:
            across *= rng.choice((1j, -1, -1j))
        tiles = bag.meld()
        row = _row(rng, tiles, _anywhere(rng, reach), across, untidiness, upside_down)
        if row and _fits(row, rows, reach, height + 0.1, 1.8):
            rows.append(row)
        else:
            bag.put_back(tiles)
    for _ in range(rng.choice((0, 0, 10, 40))):
        back = [Laid(None, _anywhere(rng, reach), direction(rng))]
        if _fits(back, rows, 2 * reach, height + 0.1, 1.5):
            rows.append(back)
    return rows


def heap(rng: Random, bag: Bag, reach: complex, height: float) -> list[Row]:
    """Single tiles, close together or far apart."""
    square = rng.random() < 0.3
    rows: list[Row] = []
    for _ in range(rng.choice((3, 30, 80, 150))):
        across = 1j ** rng.choice((0, 0, 0, 1, 2, 3)) if square else direction(rng)
        spot = Laid(None, _anywhere(rng, reach), across)
        if _fits([spot], rows, reach, height, 1.05):
            tiles = bag.tiles(1) if rng.random() < 0.92 else []
            rows.append([spot._replace(tile=tiles[0]) if tiles else spot])
    return rows


def tier(rng: Random, bag: Bag, level: float, half: float, upside_down: float) -> list[Row]:
    """One tier of a rack, which runs from -`half` to `half`."""
    rows, left = [], -half + rng.uniform(0, 2)
    while (room := int((half - left) / 1.06)) and (tiles := bag.tiles(rng.randint(1, room))):
        middle = complex(left + len(tiles) * 0.53, level)
        rows.append(_row(rng, tiles, middle, 1, 0.1, upside_down))
        left = min(half, rows[-1][-1].centre.real + 0.5 + rng.uniform(0.7, 2.5))
    return rows


def _row(
    rng: Random,
    tiles: list[Tile],
    middle: complex,
    across: complex,
    untidy: float,
    upside_down: float,
) -> Row:
    row, along = [], -(len(tiles) - 1) / 2
    for tile in tiles:
        centre = middle + across * complex(along, scatter(rng, 0.07 * untidy).imag)
        turn = cmath.rect(-1 if rng.random() < upside_down else 1, rng.gauss(0, 0.06 * untidy))
        row.append(Laid(tile, centre, across * turn))
        along += 1.005 + abs(rng.gauss(0, 0.01 + 0.15 * untidy))
    return row


def _anywhere(rng: Random, reach: complex) -> complex:
    return complex(rng.uniform(-1, 1) * reach.real, rng.uniform(-1, 1) * reach.imag)


def _fits(row: Row, rows: list[Row], reach: complex, tall: float, wide: float) -> bool:
    """Whether it is in reach, with a space `wide` by `tall` around each tile free of others."""
    if any(abs(a.centre.real) > reach.real or abs(a.centre.imag) > reach.imag for a in row):
        return False
    near = ((a, b) for a in row for other in rows for b in other if abs(a.centre - b.centre) < 2.4)
    return all(_apart(a, b, tall, wide) or _apart(b, a, tall, wide) for a, b in near)


def _apart(a: Laid, b: Laid, tall: float, wide: float) -> bool:
    """Whether a side of `a` separates it from `b`."""
    offset, turn = (b.centre - a.centre) / a.across, b.across / a.across
    cos, sin = abs(turn.real), abs(turn.imag)
    return (
        2 * abs(offset.real) > wide + wide * cos + tall * sin
        or 2 * abs(offset.imag) > tall + tall * cos + sin
    )
