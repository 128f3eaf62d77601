"""Each tile of a picture by its looks alone, or a refusal that says why none can be read."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from kibitz.core.errors import KibitzError
from kibitz.rummikub.rules.tiles import RANKS
from kibitz.rummikub.vision.decoding import Chances, normalised
from kibitz.rummikub.vision.detection import Detection
from kibitz.rummikub.vision.filtering import detect_tiles
from kibitz.rummikub.vision.neighbours import _hues, inked_alike, stood_alike
from kibitz.rummikub.vision.networks import Networks
from kibitz.rummikub.vision.poses import Pose, Pyramid

EVIDENT = 0.995  # a photo is refused unless something is so surely a tile
LEGIBLE = 0.75  # a photo is refused if most of its tiles are under this
SMALL = 13  # pixels to a tile


class Sighting(NamedTuple):
    pose: Pose
    presence: float  # the chance that it is a tile
    looks: Chances  # of each name
    zones: Chances  # that it is on the table, on the rack, or aside
    hue: Chances  # of its ink
    blank: bool = False  # a tile whose numeral cannot be seen


def look_at(image: Image.Image, networks: Networks) -> list[Sighting]:
    pyramid = Pyramid(image)
    detections = detect_tiles(pyramid, networks)
    _check_legible(detections)
    detections = stood_alike(detections)
    colours, hues = inked_alike(pyramid, detections), _hues(pyramid, detections)
    zones = np.array([0.98, 0.01, 0.01])  # these networks do not tell a rack from the table
    return [
        Sighting(seen.pose, seen.presence, _looks(seen, its_colours), zones, hue)
        for seen, its_colours, hue in zip(detections, colours, hues, strict=True)
    ]


def _looks(detection: Detection, colours: Chances) -> Chances:
    """The chance of each name, by the tile's looks alone."""
    ranks = np.array([detection.upright, 1 - detection.upright]) @ detection.ranks
    return normalised(np.append(np.outer(colours, ranks[:RANKS]), ranks[RANKS]))


def _check_legible(detections: Sequence[Detection]) -> None:
    if not any(detection.presence > EVIDENT for detection in detections):
        raise KibitzError(
            "found no tiles in the photo; if there are some, they are too blurred or far away: "
            "move closer, hold still, and take it from above"
        )
    if median(detection.pose.width for detection in detections) < SMALL:
        raise KibitzError("the tiles are too far away to read; move closer, or take two photos")
    if (
        median(float(detection.ranks[0].max()) * detection.presence for detection in detections)
        < LEGIBLE
    ):
        raise KibitzError("the photo is too blurred to read; add light, hold still, and try again")
