"""From a picture to its rows of named tiles."""

from collections.abc import Iterator, Sequence
from statistics import median

import numpy as np

from kibitz.core.errors import KibitzError
from kibitz.rummikub.rules.presets import Rules, surplus
from kibitz.rummikub.rules.rows import as_meld, row_of, why_no_meld
from kibitz.rummikub.rules.tiles import NAMES, RANKS, Tile, without, write_tiles
from kibitz.rummikub.vision.decoding import Chances, decode, no_meld_cost, normalised
from kibitz.rummikub.vision.detection import Detection
from kibitz.rummikub.vision.filtering import detect_tiles
from kibitz.rummikub.vision.neighbours import inked_alike, stood_alike
from kibitz.rummikub.vision.networks import Networks
from kibitz.rummikub.vision.pictures import Picture
from kibitz.rummikub.vision.poses import BOTTOM, Pose, Pyramid, pairs
from kibitz.rummikub.vision.rows import find_rows
from kibitz.rummikub.vision.scans import Scan, ScannedTile, Subject

CLEAR = 0.95  # the rules never rename a tile that the eye is so sure of
SURE = 0.9  # a tile under this is doubtful
EVIDENT = 0.995  # a photo is refused unless something is so surely a tile
LEGIBLE = 0.75  # a photo is refused if most of its tiles are under this
SMALL = 13  # pixels to a tile
ALTERNATIVES = 3


def read_picture(
    picture: Picture, networks: Networks, subject: Subject, rules: Rules, before: Sequence[Tile]
) -> Scan:
    pyramid = Pyramid(picture.image)
    detections = detect_tiles(pyramid, networks)
    _check_legible(detections)
    detections = stood_alike(detections)
    seen = np.array(list(map(_looks, detections, inked_alike(pyramid, detections))))

    poses = [detection.pose for detection in detections]
    if subject == "table":
        rows = find_rows(poses, lambda row: no_meld_cost(seen[row], rules.wrap))
    else:
        rows = find_rows(poses)
    chances = decode(seen, rows if subject == "table" else [], rules, before)
    names = np.where(seen.max(axis=1) < CLEAR, chances.argmax(axis=1), seen.argmax(axis=1)).tolist()

    tiles = []
    for number, row in enumerate(rows):
        for index in row:
            name, pose = names[index], poses[index]
            confidence = float(chances[index, name]) * detections[index].presence
            doubtful = confidence < SURE or seen[index, name] < 0.5 or _cut_off(pose, picture)
            others = [NAMES[other] for other in np.argsort(-chances[index]) if other != name]
            tiles.append(
                ScannedTile(
                    NAMES[name],
                    round(confidence, 3),
                    bool(doubtful),
                    tuple(others[:ALTERNATIVES]),
                    number,
                    _corners(pose, poses, picture),
                )
            )
    laid = [[names[index] for index in row] for row in rows if subject == "table"]
    wrong = {n: row for n, row in enumerate(laid) if not as_meld(row_of(row), rules.wrap)}
    missing = without(before, names)
    return Scan(
        subject,
        tuple(tiles),
        tuple(wrong),
        tuple(NAMES[tile] for tile in missing),
        tuple(_warnings(names, list(wrong.values()), missing, rules)),
        picture.size,
        picture.image,
    )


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


def _cut_off(pose: Pose, picture: Picture) -> bool:
    """Whether the photo's edge might hide a part of the numeral, and so make a 1 of a 12."""
    (width, height), ends = picture.image.size, map(pose.at, (0.36, -0.36, 0.25j, -0.25j))
    return not all(0 < end.real < width and 0 < end.imag < height for end in ends)


def _corners(
    pose: Pose, others: Sequence[Pose], picture: Picture
) -> tuple[tuple[float, float], ...]:
    """Of the part that shows: a rack's next tier hides a tile's foot."""
    below = (pose.locate(other.centre) for other in others)
    tops = [at.imag - 0.4 for at in below if abs(at.real) < 0.6 and at.imag > 0.45]
    corners = pose.corners(max(0.3, min([BOTTOM, *tops])))
    scale = picture.size[0] / picture.image.width
    return tuple((round(x * scale, 1), round(y * scale, 1)) for x, y in pairs(corners))


def _warnings(
    tiles: Sequence[Tile], wrong: Sequence[Sequence[Tile]], missing: Sequence[Tile], rules: Rules
) -> Iterator[str]:
    for row in wrong:
        yield f"{write_tiles(row)} is not a meld: {why_no_meld(row_of(row), rules.wrap)}."
    for complaint in surplus(tiles, rules):
        yield f"{complaint[0].upper()}{complaint[1:]}."
    if missing:
        yield f"On last turn's table, but not in this photo: {write_tiles(missing)}."
