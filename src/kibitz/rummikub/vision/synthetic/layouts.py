"""Where tiles lie on a table or a rack, in tile widths from the middle of the view."""

import cmath
from random import Random
from typing import NamedTuple

from kibitz.rummikub.rules.melds import shapes
from kibitz.rummikub.rules.tiles import JOKER, KINDS, RANKS, Tile
from kibitz.rummikub.vision.synthetic.paint import direction, scatter

MELDS = {size: [faces for faces in shapes(False) if len(faces) == size] for size in range(3, 14)}
KEPT_BACK = 30  # tiles that a table leaves for the rack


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

    def meld(self, longest: int = RANKS) -> list[Tile]:
        """A run or a group, or nothing if none turns up."""
        rng = self.rng
        for _ in range(20):
            length = min(longest, rng.choice((3, 3, 3, 3, 4, 4, 4, 5, 6, rng.randint(7, RANKS))))
            tiles = list(rng.choice(MELDS[length]))
            if tiles[1] != tiles[0] + 1:
                rng.shuffle(tiles)
            if self.left[JOKER] and rng.random() < 0.2:
                tiles[rng.randrange(length)] = JOKER
            if self._take(tiles):
                return tiles
        return []

    def run(self, first: Tile, length: int) -> list[Tile]:
        """That run, or nothing if one of its tiles is gone."""
        return self._take(list(range(first, first + length)))

    def _take(self, tiles: list[Tile]) -> list[Tile]:
        if not all(self.left[tile] for tile in tiles):
            return []
        for tile in tiles:
            self.left[tile] -= 1
        return tiles

    def put_back(self, tiles: list[Tile]) -> None:
        for tile in tiles:
            self.left[tile] += 1


def table(rng: Random, bag: Bag, reach: complex, height: float) -> list[Row]:
    """Melds, square to each other or anyhow, some pushed together, and some tiles face down."""
    square, untidiness = rng.random() < 0.6, rng.triangular(0, 1, 0)
    upside_down, crowding = rng.choice((0, 0, 0.1, 0.3)), rng.choice((0, 0.2, 0.6))
    rows: list[Row] = []
    for _ in range(rng.randint(8, 60)):
        if sum(bag.left) < KEPT_BACK:
            break
        across = cmath.rect(1, rng.gauss(0, 0.08)) if square else direction(rng)
        if rng.random() < 0.1:
            across *= rng.choice((1j, -1, -1j))
        tiles, middle, room = bag.meld(), _anywhere(rng, reach), (height + 0.1, 1.8)
        if rows and rng.random() < crowding:
            last, room = rng.choice(rows)[-1], (height - 0.02, 0.98)
            beyond = complex(len(tiles) / 2 + rng.uniform(0.52, 1.1), rng.gauss(0, 0.4))
            under = complex(rng.uniform(-3, 1), height + rng.uniform(0.02, 0.3))
            middle = last.centre + last.across * rng.choice((beyond, under))
            across = last.across * cmath.rect(1, rng.gauss(0, 0.04))
        row = _row(rng, tiles, middle, across, untidiness, upside_down)
        if row and _fits(row, rows, reach, *room):
            rows.append(row)
        else:
            bag.put_back(tiles)
    for _ in range(rng.choice((0, 0, 10, 40))):
        back = [Laid(None, _anywhere(rng, 1.2 * reach), direction(rng))]
        if _fits(back, rows, 2 * reach, height + 0.1, 1.5):
            rows.append(back)
    return rows


def packed(rng: Random, bag: Bag, reach: complex, height: float) -> list[Row]:
    """Tiles as they are put away: in close rows, many of them face down."""
    hidden, columns = rng.choice((0, 0.3, 0.7)), int(2 * reach.real / 1.03)
    rows = []
    for line in range(int(2 * reach.imag / height)):
        middle = 1j * ((line + 0.5) * height - reach.imag)
        row = _row(rng, bag.tiles(rng.randint(columns // 2, columns)), middle, 1, 0.1, 0.2)
        rows.append([laid._replace(tile=None) if rng.random() < hidden else laid for laid in row])
    return rows


def lines(rng: Random, bag: Bag, reach: complex, height: float) -> list[Row]:
    """Tiles set out in a block, as a hand is without a rack, or as a whole set is to count it."""
    spacing, pitch = (rng.choice((1.02, rng.uniform(1, 1.8))) for _ in range(2))
    columns = min(RANKS, max(2, int(2 * reach.real / spacing * rng.uniform(0.6, 1.1))))
    count = rng.randint(1, max(1, min(8, int(2 * reach.imag / pitch / height))))
    in_order, rows = rng.random() < 0.5, []
    for line in range(count):
        first = line % 4 * RANKS
        tiles = list(range(first, first + columns)) if in_order else bag.tiles(columns)
        middle = 1j * (line - (count - 1) / 2) * pitch * height
        row = _row(rng, tiles, 0, 1, rng.choice((0.05, 0.3)), 0)
        rows.append([laid._replace(centre=middle + laid.centre * spacing) for laid in row])
    return rows


def heap(rng: Random, bag: Bag, reach: complex, height: float) -> list[Row]:
    """Single tiles, close together or far apart."""
    square = rng.random() < 0.3
    rows: list[Row] = []
    for _ in range(rng.choice((3, 30, 80, 150))):
        across = 1j ** rng.choice((0, 0, 0, 1, 2, 3)) if square else direction(rng)
        spot = Laid(None, _anywhere(rng, reach), across)
        if sum(bag.left) > KEPT_BACK and _fits([spot], rows, reach, height, 1.05):
            tiles = bag.tiles(1) if rng.random() < 0.92 else []
            rows.append([spot._replace(tile=tiles[0]) if tiles else spot])
    return rows


def tier(rng: Random, bag: Bag, half: float, upside_down: float, melds: float) -> list[Row]:
    """One tier of a rack, from -`half` to `half`. About the share `melds` of its rows are melds."""
    rows, left = [], -half + rng.choice((0, rng.uniform(0, min(3, half))))
    while room := int((half - left) / 1.06):
        tiles = bag.meld(room) if room > 2 and rng.random() < melds else []
        if tiles and rng.random() < 0.15:
            first = rng.randrange(4) * RANKS
            tiles = bag.run(first, min(room, RANKS)) or tiles
        if not (tiles := tiles or bag.tiles(rng.randint(1, room))):
            break
        if rng.random() < 0.4:
            tiles.sort()
        untidy = rng.choice((0.05, 0.1, 0.4))
        rows.append(_row(rng, tiles, complex(left + len(tiles) * 0.53), 1, untidy, upside_down))
        left = min(half, rows[-1][-1].centre.real + 0.5 + rng.expovariate(0.6) + 0.7)
    return rows


def moved(rows: list[Row], by: complex) -> list[Row]:
    return [[laid._replace(centre=laid.centre + by) for laid in row] for row in rows]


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
