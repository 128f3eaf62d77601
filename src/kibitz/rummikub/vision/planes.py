"""A flat surface seen in perspective: the table, or a tier of a rack."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from kibitz.rummikub.vision.poses import Pose

STIFFNESS = 0.02  # how firmly a few tiles, which say little of perspective, are held to none


class Homography:
    """A map from one view of a plane to another."""

    def __init__(self, matrix: ArrayLike) -> None:
        self.matrix = np.array(matrix, float)
        self._rows: list[list[float]] = self.matrix.tolist()

    def __call__(self, point: complex) -> complex:
        x, y, depth = (a * point.real + b * point.imag + c for a, b, c in self._rows)
        return complex(x, y) / depth

    def __matmul__(self, first: "Homography") -> "Homography":
        return Homography(self.matrix @ first.matrix)

    @classmethod
    def of(cls, pose: Pose) -> "Homography":
        """The same map as `pose.at`."""
        columns = pose.across, pose.down, pose.centre
        return cls([[z.real for z in columns], [z.imag for z in columns], [0.0, 0.0, 1.0]])

    def inverse(self) -> "Homography":
        return Homography(np.linalg.inv(self.matrix))

    def depth(self, point: complex) -> float:
        """How far a point is from the camera, in some unit. It is negative behind the camera."""
        a, b, c = self._rows[2]
        return a * point.real + b * point.imag + c

    def pose(self, pose: Pose) -> Pose:
        right, foot, left, top = (self(pose.at(1j**side / 2)) for side in range(4))
        return Pose(self(pose.centre), right - left, foot - top)


def warped(picture: Image.Image, source: Homography, size: tuple[int, int]) -> Image.Image:
    """A new picture, each of whose pixels is taken from `source` of it in the old."""
    terms = (source.matrix / source.matrix[2, 2]).ravel()[:8].tolist()
    return picture.transform(size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR)


def from_above(poses: Sequence[Pose]) -> Homography:
    """The map from a picture to the plane that its tiles lie on, in tile widths.

    A tile's area in a picture falls with the cube of its depth, which gives the horizon. What is
    left is one stretch, which is the one that makes the tiles square on average.
    """
    centres = np.array([pose.centre for pose in poses])
    sizes = np.array([pose.size for pose in poses])
    middle, unit = complex(centres.mean()), 10 * float(np.median(sizes))
    offsets = (centres - middle) / unit
    nearness = sizes ** (2 / 3) / np.mean(sizes ** (2 / 3))
    places = np.stack([offsets.real, offsets.imag], axis=1)
    tilt = np.linalg.solve(places.T @ places + STIFFNESS * np.eye(2), places.T @ (nearness - 1))
    tilt /= max(1, (-places @ tilt).max() / 0.7)  # no tile lies near the horizon
    centred = Homography.of(Pose(middle, unit, unit * 1j)).inverse()
    level = Homography([[1, 0, 0], [0, 1, 0], [*tilt, 1]]) @ centred

    steps = np.array([level.pose(pose)[1:] for pose in poses]).ravel()
    vectors = np.stack([steps.real, steps.imag])
    spreads, axes = np.linalg.eigh(vectors @ vectors.T / len(poses))
    square = np.eye(3)
    square[:2, :2] = axes / np.sqrt(spreads) @ axes.T
    return Homography(square) @ level
