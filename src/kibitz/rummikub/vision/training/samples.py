"""What the networks learn from, cut from scenes just as it is cut from a photo that is read."""

import cmath
import io
import math
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kibitz.rummikub.rules.tiles import JOKER, KINDS, colour, rank
from kibitz.rummikub.vision import networks
from kibitz.rummikub.vision.networks import CELL, FOUND_WIDTHS, NO_TILE, Floats
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright
from kibitz.rummikub.vision.synthetic.paint import direction, log_uniform, scatter
from kibitz.rummikub.vision.synthetic.scenes import Scene
from kibitz.rummikub.vision.zones import ZONES

Sample = tuple[NDArray[np.uint8], NDArray[Any]]  # pixels, and the numbers that go with them

WINDOW = 128  # pixels each way that the detector is shown
UNKNOWN = -1  # a target that is not scored
ANY_RANK = -2  # that of a tile whose numeral is hidden
WINDOWS_PER_SCENE = 7
CROPS_PER_SCENE = 40
MOST_TILES = 80  # that the zoner is shown at once
NARROWEST = 4.5  # pixels; no numeral on a tile so thin can be read

_STEPS = (np.arange(WINDOW // CELL) + 0.5) * CELL
_CELLS = _STEPS[None, :] + 1j * _STEPS[:, None]


def samples_of(rng: Random, scene: Scene, asked_for: bool) -> dict[str, list[Sample]]:
    """For each network. `asked_for` is whether the person would have asked for a rack."""
    pyramid = Pyramid(Image.open(io.BytesIO(scene.jpeg)))
    return {
        "detector": [_for_detector(rng, scene, pyramid) for _ in range(WINDOWS_PER_SCENE)],
        "classifier": _for_classifier(rng, scene, pyramid),
        "zoner": _for_zoner(rng, scene, pyramid, asked_for),
    }


def _for_detector(rng: Random, scene: Scene, pyramid: Pyramid) -> Sample:
    size = pyramid.level(0).size
    window = _window(rng, scene, size)
    pixel = window.outer(upright(-WINDOW / 2 * (1 + 1j), 1))
    return np.asarray(pyramid.crop(window, WINDOW, WINDOW)), _cell_targets(scene, pixel, size)


def _for_classifier(rng: Random, scene: Scene, pyramid: Pyramid) -> list[Sample]:
    """Each target is an orientation, a rank, a colour, and six numbers that correct the pose."""
    size, poses, targets = pyramid.level(0).size, [], []
    read_rows = {label.row for label in scene.labels if label.tile is not None}
    in_rows = [label for label in scene.labels if label.row in read_rows]
    whole = [
        (tile, pose)
        for tile, pose, *_ in in_rows
        for _ in range(4 if tile is None else 1)  # hidden numerals are rare
        if _inside(pose, size, 0.1 if tile is None else 0.2) and _thinnest(pose) > NARROWEST
    ]
    for tile, true in rng.sample(whole, min(len(whole), CROPS_PER_SCENE)):
        orientation = rng.choices(range(4), (76, 3, 18, 3))[0]
        poses.append(_roughly(rng, true.turned((-1j) ** orientation)))
        if tile is None:
            face = ANY_RANK, UNKNOWN
        else:
            face = (
                (networks.JOKER_RANK, UNKNOWN) if tile == JOKER else (rank(tile) - 1, colour(tile))
            )
        correction = np.subtract(poses[-1].inner(true), upright(0, 1)) * networks.POSE_SCALE
        targets.append(
            [orientation, UNKNOWN if orientation else face[0], face[1], *correction.view(float)]
        )
    tiles = [label.pose for label in in_rows]
    wide = [pose for tile, pose in whole if tile is not None and tile != JOKER and rank(tile) > 9]
    wrong = [_one_digit(rng, pose) for pose in rng.sample(wide, min(len(wide), 2))]
    wrong += [_no_tile(rng, scene, size, tiles) for _ in range(5 + len(poses) // 4)]
    poses += wrong
    targets += [[NO_TILE, UNKNOWN, UNKNOWN, *[0] * 6]] * len(wrong)
    return list(zip(networks.crops_at(pyramid, poses), np.array(targets, np.float32), strict=True))


def _for_zoner(rng: Random, scene: Scene, pyramid: Pyramid, asked_for: bool) -> list[Sample]:
    """The facts of `MOST_TILES` tiles, each followed by its zone. Those to spare are not present.

    Some buttons, print and backs of tiles are among them, as if they had been taken for tiles.
    """
    size = pyramid.level(0).size
    labels = [label for label in scene.labels if _thinnest(label.pose) > NARROWEST]
    tiles = [(tile, pose, zone) for tile, pose, zone, *_ in labels if tile is not None]
    if not tiles:
        return []
    gullible = rng.choice((0, 0.1, 0.5))
    for spot in scene.decoys:
        near = min((pose for _, pose, _ in tiles), key=lambda pose: abs(pose.centre - spot))
        pose = near._replace(centre=spot).turned(log_uniform(rng, 0.7, 1.35))
        bare = not any(label.pose.covers(spot) for label in labels)
        if rng.random() < gullible and bare and _inside(pose, size, 0.2):
            tiles.append((rng.randrange(KINDS), pose, "aside"))
    rows = [label.row for label in labels]
    for label in labels:
        if label.tile is None and rng.random() < gullible / 5 and rows.count(label.row) == 1:
            tiles.append((rng.randrange(KINDS), label.pose, "aside"))
    names, poses, zones = zip(*rng.sample(tiles, min(len(tiles), MOST_TILES)), strict=True)
    facts, glimpses = networks.zoner_input(pyramid, poses, names, asked_for)
    padded = np.arange(MOST_TILES) % len(names)
    numbers = np.column_stack([facts, [ZONES.index(zone) for zone in zones]])[padded]
    numbers[len(names) :, networks.PRESENT] = 0
    return [(glimpses[padded], numbers.astype(np.float32))]


def _thinnest(pose: Pose) -> float:
    return pose.size**2 / pose.longer


def _inside(pose: Pose, size: tuple[int, int], margin: float) -> bool:
    x, y, edge = pose.centre.real, pose.centre.imag, margin * pose.width
    return edge < x < size[0] - edge and edge < y < size[1] - edge


def _some_pose(rng: Random, scene: Scene, size: tuple[int, int]) -> Pose:
    """A decoy or any spot, at about the size of the scene's tiles."""
    labels = scene.labels
    width = rng.choice(labels).pose.width if labels else size[0] / log_uniform(rng, 6, 16)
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
    pixels = log_uniform(rng, *((58, 150) if too_near else FOUND_WIDTHS))
    step = focus.width / pixels
    turn = direction(rng) if rng.random() < 0.4 else 1j ** rng.choice((0, 0, 0, 1, 2, 3))
    if rng.random() < 0.2:  # as when a low photo is warped to look straight down on the table
        return focus.outer(upright(scatter(rng, 22 / pixels), turn / pixels))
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
        inside = _inside(pose, size, 0.2) and _inside(seen, (WINDOW,) * 2, 0.2)
        if inside and 12 < seen.width < 48 and _thinnest(pose) > NARROWEST:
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


def _one_digit(rng: Random, tile: Pose) -> Pose:
    """Half of a number from 10 to 13, as if it were a narrow tile of its own."""
    across = rng.uniform(0.38, 0.62)
    half = Pose(rng.choice((-1, 1)) * rng.uniform(0.13, 0.27), across, 1j * rng.uniform(across, 1))
    return tile.outer(half).turned(rng.choice((1, 1, -1)) * cmath.rect(1, rng.gauss(0, 0.1)))


def _no_tile(rng: Random, scene: Scene, size: tuple[int, int], tiles: list[Pose]) -> Pose:
    """A pose with none of the `tiles` in its middle, or with one at quite the wrong size."""
    while True:
        pose = _some_pose(rng, scene, size).turned(log_uniform(rng, 0.35, 1.4))
        if tiles and rng.random() < 0.15:  # a dot or a heart under a numeral is like a 6 or a 9
            foot = complex(rng.gauss(0, 0.05), rng.uniform(0.42, 0.8))
            turn = rng.choice((1, -1)) * cmath.exp(scatter(rng, 0.12))
            pose = rng.choice(tiles).outer(upright(foot, turn))
        elif tiles and rng.random() < 0.4:  # only those past the end of a row will be kept
            pose = _roughly(rng, rng.choice(tiles).outer(upright(rng.choice((-1.03, 1.03)), 1)))
        elif tiles and rng.random() < 0.45:
            tile, turn = rng.choice(tiles), 1j ** rng.choice((0, 0, 1, 2, 3))
            if rng.random() < 0.4:
                zoom = rng.uniform(0.25, 0.55) if rng.random() < 0.8 else rng.uniform(1.9, 2.6)
                return tile.outer(upright(scatter(rng, 0.17), turn * zoom))
            aside = 0.6j + scatter(rng, 0.12) if rng.random() < 0.5 else direction(rng) * 0.55
            pose = tile.outer(upright(aside, turn * log_uniform(rng, 0.35, 1.2)))
        if all(abs(tile.locate(pose.centre)) > 0.4 for tile in tiles):
            return pose
