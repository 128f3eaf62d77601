"""Batches for the two networks, cut from scenes."""

import cmath
import io
import math
from collections.abc import Iterable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kibitz.rummikub.rules.tiles import JOKER, colour, rank
from kibitz.rummikub.vision import networks
from kibitz.rummikub.vision.networks import CELL, FOUND_WIDTHS, NO_TILE, Floats
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright
from kibitz.rummikub.vision.synthetic.paint import direction, log_uniform, scatter
from kibitz.rummikub.vision.synthetic.scenes import Scene

WINDOW = 128  # pixels each way that the detector is shown
UNKNOWN = -1  # a target that is not scored
CROPS_PER_SCENE = 6

_STEPS = (np.arange(WINDOW // CELL) + 0.5) * CELL
_CELLS = _STEPS[None, :] + 1j * _STEPS[:, None]


def detector_batch(rng: Random, scenes: Iterable[Scene]) -> tuple[Floats, Floats]:
    windows, targets = [], []
    for scene in scenes:
        pyramid = _open(scene)
        window = _window(rng, scene, pyramid.level(0).size)
        windows.append(np.asarray(pyramid.crop(window, WINDOW, WINDOW)))
        pixel = window.outer(upright(-WINDOW / 2 * (1 + 1j), 1))
        targets.append(_cell_targets(scene, pixel, pyramid.level(0).size))
    pixels = _augmented(rng, np.stack(windows)).astype(np.uint8)
    return networks.detector_input(pixels), np.stack(targets)


def classifier_batch(rng: Random, scenes: Iterable[Scene]) -> tuple[Floats, Floats]:
    """Each target is a orientation, a rank, a colour, and six numbers that correct the pose."""
    crops, targets = [], []
    for scene in scenes:
        pyramid = _open(scene)
        size = pyramid.level(0).size
        whole = [(tile, pose) for tile, pose in scene.tiles if _inside(pose, size, 0.3)]
        poses = []
        for tile, true in rng.sample(whole, min(len(whole), CROPS_PER_SCENE)):
            orientation = rng.choices(range(4), (76, 3, 18, 3))[0]
            poses.append(_roughly(rng, true.turned((-1j) ** orientation)))
            face = (
                (networks.JOKER_RANK, UNKNOWN) if tile == JOKER else (rank(tile) - 1, colour(tile))
            )
            correction = np.subtract(poses[-1].inner(true), upright(0, 1)) * networks.POSE_SCALE
            targets.append(
                [orientation, UNKNOWN if orientation else face[0], face[1], *correction.view(float)]
            )
        for _ in range(2 if whole else 4):
            poses.append(_no_tile(rng, scene, size))
            targets.append([NO_TILE, UNKNOWN, UNKNOWN, *[0] * 6])
        crops.append(networks.crops_at(pyramid, poses))
    pixels = _augmented(rng, np.concatenate(crops))
    return networks.classifier_input(pixels), np.array(targets, np.float32)


def _open(scene: Scene) -> Pyramid:
    return Pyramid(Image.open(io.BytesIO(scene.jpeg)))


def _inside(pose: Pose, size: tuple[int, int], margin: float) -> bool:
    x, y, edge = pose.centre.real, pose.centre.imag, margin * pose.width
    return edge < x < size[0] - edge and edge < y < size[1] - edge


def _some_pose(rng: Random, scene: Scene, size: tuple[int, int]) -> Pose:
    """A decoy or any spot, at about the size of the scene's tiles."""
    width = rng.choice(scene.tiles)[1].width if scene.tiles else size[0] / log_uniform(rng, 6, 16)
    spot = complex(rng.random() * size[0], rng.random() * size[1])
    if scene.decoys and rng.random() < 0.7:
        spot = rng.choice(scene.decoys)
    return upright(spot, direction(rng) * width)


def _window(rng: Random, scene: Scene, size: tuple[int, int]) -> Pose:
    """The middle of a window, and the steps of one of its pixels."""
    on_tile = scene.tiles and rng.random() < 0.78
    focus = rng.choice(scene.tiles)[1] if on_tile else _some_pose(rng, scene, size)
    # The finer levels of a pyramid see large tiles, whose logos and single digits are no tiles.
    too_near = rng.random() < (0.35 if focus.width > 45 else 0.08)
    step = focus.width / log_uniform(rng, *((58, 150) if too_near else FOUND_WIDTHS))
    turn = direction(rng) if rng.random() < 0.4 else 1j ** rng.choice((0, 0, 0, 1, 2, 3))
    return upright(focus.centre + scatter(rng, 22 * step), step * turn)


def _cell_targets(scene: Scene, pixel: Pose, size: tuple[int, int]) -> Floats:
    """For each cell, whether a numeral is near, and then what `Networks.detect` reads."""
    targets = np.zeros((6, *_CELLS.shape), np.float32)
    for _, pose in scene.tiles:
        seen = pixel.inner(pose)
        if seen.width > 57 or abs(seen.centre - WINDOW / 2 * (1 + 1j)) > WINDOW:
            continue
        offsets = seen.centre - _CELLS
        distances, radius = np.abs(offsets), max(0.25 * seen.width, 0.72 * CELL)
        targets[0, (distances < 1.5 * radius) & (targets[0] == 0)] = UNKNOWN
        if 12 < seen.width < 48 and _inside(pose, size, 0.2) and _inside(seen, (WINDOW,) * 2, 0.2):
            near, axis = distances < radius, (seen.across / seen.width) ** 2
            scale = math.log(seen.width / networks.TYPICAL_WIDTH)
            targets[:, near] = np.array([[1, 0, 0, scale, axis.real, axis.imag]]).T
            targets[1:3, near] = offsets[near].real / CELL, offsets[near].imag / CELL
    return targets


def _roughly(rng: Random, pose: Pose) -> Pose:
    """A pose as the detector might give it, or as the classifier might have corrected it."""
    error = 1.0 if rng.random() < 0.5 else 0.45
    if error == 1:
        pose = upright(pose.centre, pose.across)
    across = cmath.exp(complex(rng.gauss(0, 0.12), rng.gauss(0, 0.16)) * error)
    down = across * (1j + scatter(rng, 0.05))
    return pose.outer(Pose(scatter(rng, 0.07 * error), across, down))


def _no_tile(rng: Random, scene: Scene, size: tuple[int, int]) -> Pose:
    """A pose with no numeral in its middle, or with one at quite the wrong size."""
    while True:
        pose = _some_pose(rng, scene, size).turned(log_uniform(rng, 0.35, 1.4))
        if scene.tiles and rng.random() < 0.45:
            tile, turn = rng.choice(scene.tiles)[1], 1j ** rng.choice((0, 0, 1, 2, 3))
            if rng.random() < 0.4:
                zoom = rng.uniform(0.25, 0.55) if rng.random() < 0.8 else rng.uniform(1.9, 2.6)
                return tile.outer(upright(scatter(rng, 0.17), turn * zoom))
            aside = 0.6j + scatter(rng, 0.12) if rng.random() < 0.5 else direction(rng) * 0.55
            pose = tile.outer(upright(aside, turn * log_uniform(rng, 0.35, 1.2)))
        if all(abs(tile.locate(pose.centre)) > 0.4 for _, tile in scene.tiles):
            return pose


def _augmented(rng: Random, pixels: NDArray[Any]) -> Floats:
    """Each picture with its own change of saturation, tint and haze."""
    draws, count = np.random.default_rng(rng.getrandbits(64)), len(pixels)
    saturation = draws.uniform(0.8, 1.2, (count, 1, 1))
    mix = saturation * np.eye(3) + (1 - saturation) / 3 + draws.normal(0, 0.025, (count, 3, 3))
    mix *= draws.uniform(0.75, 1.12, (count, 1, 1))
    haze = draws.uniform(-12, 20, (count, 1, 1)).astype(np.float32)
    mixed = pixels.reshape(count, -1, 3).astype(np.float32) @ mix.astype(np.float32) + haze
    retouched: Floats = np.clip(mixed, 0, 255).reshape(pixels.shape)
    return retouched
