"""Real photos as scenes. Their labels outline each tile, and training needs its numeral's pose."""

import io
import math
import re
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from kibitz.rummikub.vision.dataset import read_labelled
from kibitz.rummikub.vision.planes import Homography
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright
from kibitz.rummikub.vision.synthetic.camera import photograph
from kibitz.rummikub.vision.synthetic.editions import INKS, Edition
from kibitz.rummikub.vision.synthetic.paint import SYMBOLS
from kibitz.rummikub.vision.synthetic.scenes import Scene, compressed
from kibitz.rummikub.vision.synthetic.stage import Eye, Label, Stage, leaning
from kibitz.rummikub.vision.synthetic.surfaces import surface
from kibitz.rummikub.vision.zones import Zone

SIDES = 0.94  # an outline takes in the tile's sides, so its face is this much of it
TALL = 1.4  # the widths to a height of the data set's tiles
PIXELS = 32
# The data set does not say which of its photos show a rack. This list is model-labelled.
RACKS = re.compile(r"rummy3-(1?\d|20)|rummy4-(8[6-9]|9\d)")


def real_scenes(folder: Path, part: str) -> list[Scene]:
    scenes = []
    for path, tiles in read_labelled(folder, part).items():
        with Image.open(path) as photo:
            pyramid = Pyramid(photo.convert("RGB"))
        zone: Zone = "rack" if RACKS.fullmatch(path.stem) else "table"
        labels = [
            Label(tile, _numeral(pyramid, _parallelogram(outline)), zone, row)
            for row, (tile, outline) in enumerate(tiles)
        ]
        scenes.append(Scene(path.read_bytes(), labels, []))
    return scenes


def seen_again(rng: Random, scene: Scene, eye: Eye, tile_width: float, relit: bool) -> Scene:
    """A real photo, laid flat on a table and photographed, with its far side out of focus."""
    photo = Image.open(io.BytesIO(scene.jpeg)).convert("RGB")
    unit = float(np.median([label.pose.size for label in scene.labels] or [80]))
    width, height = (max(64, round(side * tile_width / unit)) for side in photo.size)
    size = width, round(height * (0.3 + 0.7 * math.sin(eye.elevation)))
    stage = Stage(rng, Edition(rng, [SYMBOLS], INKS, 24), size, tile_width, eye)
    stage.picture = surface(rng, 128).resize(size)
    view = stage.view(leaning())
    stage.cover(photo.resize((width, height), Image.Resampling.BILINEAR), view, tile_width)
    if eye.elevation < 1:
        stage.defocus(tile_width * rng.uniform(0.01, 0.06), stage.distance * 0.85)
    picture = photograph(rng, stage.picture, tile_width * 0.6) if relit else stage.picture
    moved = view @ Homography.of(upright(complex(*photo.size) / 2, unit)).inverse()
    labels = [label._replace(pose=moved.pose(label.pose)) for label in scene.labels]
    inside = [label for label in labels if _inside(label.pose, size)]
    cut = [label._replace(shown=0) for label in labels if not _inside(label.pose, size)]
    return Scene(compressed(rng, picture), inside + cut, [])


def _inside(pose: Pose, size: tuple[int, int]) -> bool:
    ends = map(pose.at, (0.25, -0.25, 0.2j, -0.2j))
    return all(0 < end.real < size[0] and 0 < end.imag < size[1] for end in ends)


def _parallelogram(outline: list[complex]) -> Pose:
    """The smallest around an outline: its middle, its short side, and its long side."""
    normals = np.exp(1j * np.radians(np.arange(180)))
    along = np.outer(1 / normals, outline).real
    widths, middles = np.ptp(along, axis=1), (along.max(axis=1) + along.min(axis=1)) / 2
    sines = np.abs(np.outer(normals, 1 / normals).imag)
    areas = np.where(sines > 0.85, np.outer(widths, widths) / np.maximum(sines, 0.85), np.inf)
    pair = sorted(np.unravel_index(areas.argmin(), areas.shape), key=lambda side: widths[side])
    dual = np.linalg.inv([[normals[side].real, normals[side].imag] for side in pair])
    steps = dual[0] + 1j * dual[1]
    short, long = (steps * widths[pair]).tolist()
    return Pose(complex(steps @ middles[pair]), short, long if (long / short).imag > 0 else -long)


def _numeral(pyramid: Pyramid, tile: Pose) -> Pose:
    """The middle of the ink, with the tile's top at the end that the ink is nearer."""
    span = 0.76
    darkest = np.asarray(pyramid.crop(tile, span, PIXELS)).min(axis=2).astype(float)
    ink = np.clip(np.median(darkest) - darkest, 0, None)
    rows, columns = np.nonzero(ink >= ink.max() / 2)
    x, y = ((np.percentile(at, (8, 92)).mean() + 0.5) / PIXELS - 0.5 for at in (columns, rows))
    way_up = SIDES * (1 if y < 0 else -1)
    return Pose(tile.at(complex(x, y) * span), tile.across * way_up, tile.down / TALL * way_up)
