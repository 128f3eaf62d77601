"""The three networks: what goes in, what comes out, and running them.

The detector looks at each level of a pyramid, and marks the numerals of tiles that are about
`FOUND_WIDTHS` pixels wide there. It tells a tile's axis, but not which end is up.
The classifier looks at one upright crop. It says whether that is a tile and which way up, its rank
and colour, and exactly where it lies, so that a second crop can be better than the first.
The zoner looks at all the tiles together: how each lies beside the others, and a glimpse of what is
around it. It says which are on the table, which are on the player's rack, and which are neither.
"""

import cmath
import math
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import KibitzError
from kibitz.core.runtime.machine import cores
from kibitz.rummikub.rules.tiles import JOKER, RANKS, Tile
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright

Floats = NDArray[np.float32]

SHIPPED = Path(__file__).with_name("weights")

CELL = 8  # pixels to one output of the detector
FOUND_WIDTHS = 15, 44
TYPICAL_WIDTH = 26

CROP_PIXELS = 48
CROP_SPAN = 1.7  # tile widths
# The classifier's outputs. An orientation is the quarter turns to set a crop upright, or NO_TILE.
ORIENTATION, RANK, COLOUR, POSE = slice(0, 5), slice(5, 19), slice(19, 23), slice(23, 29)
NO_TILE = 4
JOKER_RANK = RANKS
POSE_SCALE = 5  # brings corrections to about the size of the other outputs

GLIMPSE_PIXELS = 16
GLIMPSE_SPAN = 5  # tile widths
# What the zoner is told of each tile. Lengths are in shares of the picture's longer side.
PRESENT, ASKED_FOR, PICTURE, CENTRE, STEPS = 0, 1, slice(2, 4), slice(4, 6), slice(6, 10)
NUMBER, INK = 10, slice(11, 15)


class Classified(NamedTuple):
    """What the classifier makes of some crops: each array has a row of chances for each."""

    orientations: Floats
    ranks: Floats
    colours: Floats
    poses: list[Pose]


def detector_input(pixels: NDArray[np.uint8]) -> Floats:
    """From pictures by row, column and channel."""
    pictures = pixels.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    pictures /= 64  # in place, since a photo takes 40 MB
    pictures -= 2
    return pictures


def whitened(crops: NDArray[Any]) -> Floats:
    """Crops as shares of the tile's own colour, which takes out the light's tint and strength."""
    edge = CROP_PIXELS // 4
    middle = crops[:, edge:-edge:2, edge:-edge:2].reshape(len(crops), -1, 3)
    plastic = np.sort(middle, axis=1)[:, middle.shape[1] * 4 // 5].astype(np.float32)
    shares: Floats = np.minimum(crops / (plastic[:, None, None] + 4), 1.5)
    return shares


def classifier_input(crops: NDArray[Any]) -> Floats:
    return (whitened(crops) * 3 - 2.2).transpose(0, 3, 1, 2)


def crops_at(
    pyramid: Pyramid, poses: Sequence[Pose], span: float = CROP_SPAN, pixels: int = CROP_PIXELS
) -> NDArray[np.uint8]:
    return np.stack([np.asarray(pyramid.crop(pose, span, pixels)) for pose in poses])


def zoner_input(
    pyramid: Pyramid, poses: Sequence[Pose], names: Sequence[Tile], asked_for: bool
) -> tuple[Floats, NDArray[np.uint8]]:
    """The facts of each tile, and its glimpse. A rack is likelier if one was `asked_for`."""
    size = pyramid.level(0).size
    facts = np.zeros((len(poses), INK.stop), np.float32)
    lying = (np.array(poses) - [complex(*size) / 2, 0, 0]) / max(size)
    facts[:, PRESENT], facts[:, ASKED_FOR] = 1, asked_for
    facts[:, PICTURE] = np.divide(size, max(size))
    facts[:, CENTRE.start : STEPS.stop] = lying.view(float)
    for row, name in zip(facts, names, strict=True):
        if name != JOKER:
            row[NUMBER], row[INK.start + name // RANKS] = 1 + name % RANKS, 1
    return facts, crops_at(pyramid, poses, GLIMPSE_SPAN, GLIMPSE_PIXELS)


class Networks:
    def __init__(self, folder: Path) -> None:
        onnxruntime = _runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(cores(), 4)
        options.enable_cpu_mem_arena = False  # a server should not keep a photo's worth of memory
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        zoner = folder / "zoner.onnx"  # weights from before there was one have none
        self._detector, self._classifier, self._zoner = (
            onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            for path in (
                folder / "detector.onnx",
                folder / "classifier.onnx",
                zoner if zoner.exists() else SHIPPED / zoner.name,
            )
        )

    def detect(self, pixels: NDArray[np.uint8], least: float) -> list[tuple[float, Pose]]:
        """The numeral near each cell, with its chance, if that is at least `least`."""
        cells = self._detector.run(None, {"pictures": detector_input(pixels[None])})[0][0]
        proposals = []
        for row, column in np.argwhere(cells[0] > math.log(least / (1 - least))).tolist():
            odds, x, y, size, cos, sin = cells[:, row, column].tolist()
            centre = complex(column + 0.5 + x, row + 0.5 + y) * CELL
            across = cmath.rect(TYPICAL_WIDTH * math.exp(size), math.atan2(sin, cos) / 2)
            proposals.append((1 / (1 + math.exp(-odds)), upright(centre, across)))
        return proposals

    def classify(self, pyramid: Pyramid, poses: Sequence[Pose]) -> Classified:
        outputs = self._classifier.run(
            None, {"pictures": classifier_input(crops_at(pyramid, poses))}
        )[0]
        corrections = np.ascontiguousarray(outputs[:, POSE]).view(np.complex64) / POSE_SCALE
        better = [
            pose.outer(Pose(*(correction + upright(0, 1)).tolist()))
            for pose, correction in zip(poses, corrections, strict=True)
        ]
        orientations, ranks, colours = (
            _softmax(outputs[:, part]) for part in (ORIENTATION, RANK, COLOUR)
        )
        return Classified(orientations, ranks, colours, better)

    def zones(
        self, pyramid: Pyramid, poses: Sequence[Pose], names: Sequence[Tile], asked_for: bool
    ) -> Floats:
        """For each tile, the chances that it is on the table, on the rack, and aside."""
        facts, glimpses = zoner_input(pyramid, poses, names, asked_for)
        inputs = {"facts": facts[None], "pictures": detector_input(glimpses)[None]}
        return _softmax(self._zoner.run(None, inputs)[0][0])


@cache
def load_networks(folder: Path = SHIPPED) -> Networks:
    return Networks(folder)


def _runtime() -> Any:
    # By default, onnxruntime makes a lasting device id and sends events to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError as error:
        raise KibitzError(
            f"reading a photo needs onnxruntime, which does not load here ({error}). Install "
            "Kibitz with Python 3.11 to 3.14 (3.13 at most on macOS 13), or type the tiles"
        ) from None
    onnxruntime.disable_telemetry_events()  # Windows has a second channel
    return onnxruntime


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances
