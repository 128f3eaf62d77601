"""Where a tile lies in a picture. A point is a complex number, x + y·i, with y downwards."""

import math
from typing import NamedTuple

from PIL import Image

# A typical tile, in widths from the middle of its numeral.
TOP = -0.5
BOTTOM = 0.88


class Pose(NamedTuple):
    """The middle of a numeral, and a step of one tile's width to its right and towards its foot.

    Seen at a slant, the two steps differ in length and are not at right angles.
    """

    centre: complex
    across: complex
    down: complex

    @property
    def width(self) -> float:
        return abs(self.across)

    @property
    def size(self) -> float:
        """The side of a square of the same area as the two steps span."""
        return math.sqrt(abs(_cross(self.across, self.down)))

    @property
    def longer(self) -> float:
        """A width in the direction that the slant does not shorten, which tells how near it is."""
        return (abs(self.across - 1j * self.down) + abs(self.across + 1j * self.down)) / 2

    @property
    def slant(self) -> complex:
        """How the view squashes a tile, whichever way the tile is turned.

        It is 0 from straight above, and 1/3 from 30° above the table with the camera level.

        >>> round(Pose(0, 2, 1j).slant.real, 3), round(Pose(0, 1j, -2).slant.real, 3)
        (0.333, 0.333)
        """
        return (self.across + 1j * self.down) / (self.across - 1j * self.down).conjugate()

    def at(self, point: complex) -> complex:
        """Where a point of the tile is in the picture."""
        return self.centre + point.real * self.across + point.imag * self.down

    def locate(self, point: complex) -> complex:
        """The inverse of `at`.

        >>> Pose(10 + 10j, 2j, -2).locate(10 + 14j)
        (2+0j)
        """
        offset, area = point - self.centre, _cross(self.across, self.down)
        return complex(_cross(offset, self.down) / area, _cross(self.across, offset) / area)

    def covers(self, point: complex, bottom: float = BOTTOM) -> bool:
        """Whether a point of the picture is on the tile, or very nearly."""
        at = self.locate(point)
        return abs(at.real) < 0.58 and TOP < at.imag < bottom

    def outer(self, inner: "Pose") -> "Pose":
        """A pose given in this one's terms, in the picture's."""
        centre, across, down = map(self.at, inner)
        return Pose(centre, across - self.centre, down - self.centre)

    def inner(self, outer: "Pose") -> "Pose":
        """The inverse of `outer`."""
        points = outer.centre, self.centre + outer.across, self.centre + outer.down
        return Pose(*map(self.locate, points))

    def turned(self, by: complex) -> "Pose":
        """Multiplied about its centre: by -1 it is upside down, and by 2 twice the size."""
        return self.outer(upright(0, by))

    def corners(self, bottom: float = BOTTOM) -> list[complex]:
        """Clockwise from the top left, if the tile has the typical shape."""
        sides = (-0.5, TOP), (0.5, TOP), (0.5, bottom), (-0.5, bottom)
        return [self.at(complex(x, y)) for x, y in sides]


def upright(centre: complex, across: complex) -> Pose:
    """A pose seen from straight above."""
    return Pose(centre, across, across * 1j)


def pairs(points: list[complex]) -> list[tuple[float, float]]:
    """Points as Pillow takes them."""
    return [(point.real, point.imag) for point in points]


def resample(picture: Image.Image, pixel: Pose, size: tuple[int, int]) -> Image.Image:
    """A new picture, whose top left corner and steps of one pixel lie at `pixel` in the old."""
    origin, right, down = pixel
    matrix = right.real, down.real, origin.real, right.imag, down.imag, origin.imag
    return picture.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)


class Pyramid:
    """A picture at its full size, a half, a quarter and so on."""

    def __init__(self, picture: Image.Image) -> None:
        self._levels = [picture]

    def level(self, halvings: int) -> Image.Image:
        while len(self._levels) <= halvings:
            self._levels.append(self._levels[-1].reduce(2))
        return self._levels[halvings]

    def crop(self, pose: Pose, span: float, pixels: int) -> Image.Image:
        """The square of `span` widths around a pose, upright, from a level that will not alias."""
        step = span / pixels
        halvings = int(pose.size * step / 0.75 / 2).bit_length()
        pixel = pose.outer(upright(-span / 2 * (1 + 1j), step))
        shrunk = Pose(*(part / 2**halvings for part in pixel))
        return resample(self.level(halvings), shrunk, (pixels, pixels))


def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real
