"""A row of tiles, with what tells where it lies."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from kibitz.rummikub.vision.colours import colours_at, white_of
from kibitz.rummikub.vision.decoding import Chances, is_meld, no_meld_cost
from kibitz.rummikub.vision.poses import Pose, Pyramid
from kibitz.rummikub.vision.rows import find_rows

# Where the ground shows, under a tile's foot and beside the end of a row.
UNDER = [complex(x, y) for x in (-0.25, 0.25) for y in (1.1, 1.25)]
BESIDE = [complex(x, y) for x in (-0.95, -0.75, 0.75, 0.95) for y in (0.2, 0.6)]


class Strip(NamedTuple):
    poses: list[Pose]
    frame: Pose  # in its middle, and along it, the way up that most of its tiles are
    slant: complex
    size: float
    whites: Chances  # for each tile, the logarithms of its plastic's red, green and blue
    ground: list[Chances]  # the same, for each spot around it that is no tile
    meld: bool  # or several that touch
    legible: bool


def strip_of(
    pyramid: Pyramid, poses: list[Pose], looks: Chances, everything: Sequence[Pose]
) -> Strip:
    ground: list[Chances] = []
    for index, pose in enumerate(poses):
        near = [other for other in everything if abs(other.centre - pose.centre) < 3 * pose.longer]
        spots = UNDER * (index % 2 == 0) + BESIDE * (index in (0, len(poses) - 1))
        bare = [at for at in spots if not any(other.covers(pose.at(at)) for other in near)]
        ground += [
            np.log(colour + 15) for colour in colours_at(pyramid, pose, bare) if colour.max() > 8
        ]
    slants = np.array([pose.slant for pose in poses])
    parts = find_rows(poses, lambda part: no_meld_cost(looks[part], wrap=False))
    return Strip(
        poses,
        _frame(poses),
        complex(np.median(slants.real), np.median(slants.imag)),
        float(np.median([pose.longer for pose in poses])),
        np.log([white_of(pyramid, pose) for pose in poses]),
        ground,
        meld=all(is_meld(looks[part], wrap=False) for part in parts),
        legible=bool(np.median(looks.max(axis=1)) > 0.8),
    )


def count(strips: Iterable[Strip]) -> int:
    return sum(len(strip.poses) for strip in strips)


def mean(values: Iterable[float], strips: Sequence[Strip]) -> float:
    """Of one value for each strip, over their tiles."""
    return sum(value * len(s.poses) for value, s in zip(values, strips, strict=True)) / count(
        strips
    )


def ground_contrast(some: Iterable[Strip], others: Iterable[Strip]) -> float:
    """How unlike their grounds are. Shade counts for less than tint, since light varies."""
    spots = [[spot for strip in strips for spot in strip.ground] for strips in (some, others)]
    if not all(spots):
        return 0
    difference = np.median(spots[0], axis=0) - np.median(spots[1], axis=0)
    return math.hypot(difference.mean() / 2, np.linalg.norm(difference - difference.mean()))


def _frame(poses: Sequence[Pose]) -> Pose:
    ways = np.sign([(pose.across / poses[0].across).real for pose in poses])
    ways *= 1 if ways.sum() >= 0 else -1
    turned = [pose.turned(way) for pose, way in zip(poses, ways.tolist(), strict=True)]
    centre, across, down = np.mean(turned, axis=0).tolist()
    if len(poses) > 2:
        along = poses[-1].centre - poses[0].centre
        across = along * abs(across / along) * (1 if (along / across).real > 0 else -1)
    return Pose(centre, across, down)
