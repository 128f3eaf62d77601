"""Jokers' faces: moons, suns, jesters and smiles."""

import cmath
import math
from collections.abc import Sequence
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw

from kibitz.rummikub.vision.poses import pairs
from kibitz.rummikub.vision.synthetic.paint import SYMBOLS, lettering

SIDE = 160
READY_MADE = "☺☻😀😁😃😄😉😊😋😎😏😈😺☼♛♚★☆✪"


def joker(rng: Random, fonts: Sequence[Path]) -> Image.Image:
    """The mask of a new design."""
    if rng.random() < 0.17:
        return lettering(SYMBOLS, rng.choice(READY_MADE), rng.randint(0, 1))
    if rng.random() < 0.04:
        return lettering(rng.choice(fonts), "J")
    mask = Image.new("L", (SIDE, SIDE))
    pen = _Pen(mask, rng.randint(3, 10))
    kind = rng.choices(("moon", "sun", "jester", "bare"), (6, 1, 2, 1))[0]
    if kind == "sun":
        _rays(rng, pen)
    if kind == "jester":
        _hat(rng, pen)
    solid = kind != "bare" and rng.random() < 0.12
    if kind != "bare":
        pen.oval(0, 1, rng.uniform(0.95, 1.1), solid)
    if solid:
        pen.ink = 0
    _features(rng, pen)
    return mask.crop(mask.getbbox())


class _Pen:
    """Draws in radii of the head, from its middle."""

    RADIUS = 44

    def __init__(self, mask: Image.Image, width: int) -> None:
        self.draw, self.width, self.ink = ImageDraw.Draw(mask), width, 255

    def oval(self, centre: complex, wide: float, high: float, solid: bool) -> None:
        fill = self.ink if solid else None
        self.draw.ellipse(self._box(centre, wide, high), fill, self.ink, self.width)

    def arc(self, centre: complex, wide: float, high: float, start: float, end: float) -> None:
        self.draw.arc(self._box(centre, wide, high), start, end, self.ink, self.width)

    def shape(self, points: list[complex], solid: bool) -> None:
        if solid:
            self.draw.polygon(self._pixels(points), self.ink)
        self.draw.line(self._pixels(points), self.ink, self.width)

    def _box(self, centre: complex, wide: float, high: float) -> list[tuple[float, float]]:
        return self._pixels([centre - complex(wide, high), centre + complex(wide, high)])

    def _pixels(self, points: list[complex]) -> list[tuple[float, float]]:
        return pairs([SIDE / 2 * (1 + 1j) + self.RADIUS * point for point in points])


def _rays(rng: Random, pen: _Pen) -> None:
    count, reach, solid = rng.randint(8, 16), rng.uniform(1.25, 1.6), rng.random() < 0.6
    for ray in range(count):
        angles = [math.tau * (ray + part) / count for part in (0, 0.5, 1)]
        pen.shape(list(map(cmath.rect, (1, reach, 1), angles)), solid)


def _hat(rng: Random, pen: _Pen) -> None:
    solid = rng.random() < 0.7
    for side in (-1, 0, 1):
        tip = complex(side * rng.uniform(0.9, 1.4), -1.6 + abs(side) * rng.uniform(0, 0.6))
        pen.shape([side * 0.55 - 0.35 - 0.7j, tip, side * 0.55 + 0.35 - 0.7j], solid)
        pen.oval(tip, 0.14, 0.14, True)
    if rng.random() < 0.5:  # a ruff
        pen.shape([complex(x / 4, 1 + x % 2 * 0.45) for x in range(-4, 5)], solid)


def _features(rng: Random, pen: _Pen) -> None:
    apart, level, eye = rng.uniform(0.3, 0.45), rng.uniform(-0.35, -0.15), rng.uniform(0.1, 0.24)
    open_eyes, brows, cheeks, nose, lips = (rng.random() < 0.65 for _ in range(5))
    smile = rng.uniform(0.4, 0.68)
    for side in (-1, 1):
        centre = complex(side * apart, level)
        pen.oval(centre, eye, 0.12, not open_eyes)
        pen.oval(centre, 0.07, 0.09, True)
        if brows:
            pen.arc(centre - 0.08j, 0.3, 0.26, 205, 335)
        if cheeks:
            pen.arc(complex(side * smile, 0.36), 0.18, 0.18, 200, 340)
    if nose:
        pen.shape([-0.08 + level * 1j, -0.17 + 0.17j, 0.24j, 0.17 + 0.17j], rng.random() < 0.2)
    pen.arc(0.22j, smile, rng.uniform(0.35, 0.55), 10, 170)
    if lips:
        pen.arc(0.25j, smile, rng.uniform(0.15, 0.25), 10, 170)
