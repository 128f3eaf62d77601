"""Real photos as scenes. Their labels outline each tile, and training needs its numeral's pose."""

from pathlib import Path

import numpy as np
from PIL import Image

from kibitz.rummikub.vision.dataset import read_labelled
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright
from kibitz.rummikub.vision.synthetic.scenes import Scene

SIDES = 0.94  # an outline takes in the tile's sides, so its face is this much of it
PIXELS = 32


def real_scenes(folder: Path) -> list[Scene]:
    scenes = []
    for path, tiles in read_labelled(folder, "train").items():
        with Image.open(path) as photo:
            pyramid = Pyramid(photo.convert("RGB"))
        rows = [[(tile, _numeral(pyramid, _rectangle(outline)))] for tile, outline in tiles]
        scenes.append(Scene(path.read_bytes(), rows, []))
    return scenes


def _rectangle(outline: list[complex]) -> Pose:
    """The smallest around an outline: its middle, its short side, and its long side."""
    turns = np.exp(1j * np.radians(np.arange(180)))
    points = np.outer(1 / turns, outline)
    wide, tall = np.ptp(points.real, axis=1), np.ptp(points.imag, axis=1)
    best = np.argmin(np.where(wide <= tall, wide * tall, np.inf))
    middle = complex(points[best].real.min(), points[best].imag.min())
    middle += complex(wide[best], tall[best]) / 2
    return Pose(*(complex(part * turns[best]) for part in (middle, wide[best], tall[best] * 1j)))


def _numeral(pyramid: Pyramid, tile: Pose) -> Pose:
    """The middle of the ink, with the tile's top at the end that the ink is nearer."""
    span = 0.76
    darkest = np.asarray(pyramid.crop(tile, span, PIXELS)).min(axis=2).astype(float)
    ink = np.clip(np.median(darkest) - darkest, 0, None)
    rows, columns = np.nonzero(ink >= ink.max() / 2)
    x, y = ((np.percentile(at, (8, 92)).mean() + 0.5) / PIXELS - 0.5 for at in (columns, rows))
    centre = tile.at(complex(x, y) * span)
    return upright(centre, tile.across * SIDES * (1 if y < 0 else -1))
