"""From the tiles seen in a picture to rows of named tiles."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from kibitz.rummikub.rules.tiles import JOKER, NAMES, RANKS, Tile
from kibitz.rummikub.vision.belonging import sort_out
from kibitz.rummikub.vision.checks import Known, numbered
from kibitz.rummikub.vision.decoding import Chances, decode, no_meld_cost
from kibitz.rummikub.vision.pictures import Picture
from kibitz.rummikub.vision.poses import BOTTOM, Pose, pairs
from kibitz.rummikub.vision.rows import find_rows
from kibitz.rummikub.vision.scans import Corners, Part, Scan, ScannedTile, Subject, Unread
from kibitz.rummikub.vision.sightings import Sighting

CLEAR = 0.95  # the rules never rename a tile that the eye is so sure of
SURE = 0.9  # a tile under this is doubtful
ALTERNATIVES = 3
SAME_INK = 0.09  # how far apart two tiles' hues are at most, if they have one ink


def read_sightings(
    sightings: Sequence[Sighting], picture: Picture, subject: Subject, known: Known
) -> Scan:
    table, rack, others, warnings = sort_out(sightings, subject)
    seen = [*table, *rack]
    looks = np.array([sighting.looks for sighting in seen]).reshape(-1, len(NAMES))
    poses = [sighting.pose for sighting in seen]
    melds = find_rows(poses[: len(table)], lambda row: no_meld_cost(looks[row], known.rules.wrap))
    tiers = [[len(table) + index for index in row] for row in find_rows(poses[len(table) :])]
    chances = decode(looks, melds, known.rules, [*chain(*known.previous), *known.held])

    inks = _Inks()
    items = [
        _item(sighting, its_chances, picture, poses[len(table) :] * (index >= len(table)), inks)
        for index, (sighting, its_chances) in enumerate(zip(seen, chances, strict=True))
    ]
    parts: dict[Part, list[list[int]]] = {"table": melds, "rack": tiers}
    (on_table, unread_table), (on_rack, unread_rack) = (
        numbered([[items[index] for index in row] for row in rows], zone)
        for zone, rows in parts.items()
    )
    outside = [_item(other, other.looks, picture, [], inks) for other in others]
    outside_rows = find_rows([other.pose for other in others])
    return Scan(
        subject,
        picture.size,
        tiles=on_rack if subject == "rack" else on_table,
        rack_tiles=on_rack if subject == "both" else (),
        left_out=numbered([[outside[index] for index in row] for row in outside_rows], "table")[0],
        unread=unread_table + unread_rack,
        warnings=tuple(warnings),
        pictures=(picture,),
    )


class _Inks:
    """Numbers the inks of a photo, so that one correction can be made to all the like tiles.

    A tile whose colour is in doubt is unlike one whose colour is plain, whatever their hues.
    """

    def __init__(self) -> None:
        self._firsts: list[tuple[tuple[int, bool], Chances]] = []

    def number(self, sighting: Sighting, name: Tile) -> int | None:
        if name == JOKER:
            return None
        colours = sighting.looks[:JOKER].reshape(-1, RANKS).sum(axis=1)
        kind = name // RANKS, bool(colours[name // RANKS] < CLEAR * colours.sum())
        for number, (first_kind, hue) in enumerate(self._firsts):
            if kind == first_kind and np.linalg.norm(hue - sighting.hue) < SAME_INK:
                return number
        self._firsts.append((kind, sighting.hue))
        return len(self._firsts) - 1


def _item(
    sighting: Sighting, chances: Chances, picture: Picture, rack: Sequence[Pose], inks: _Inks
) -> ScannedTile | Unread:
    corners, looks = _corners(sighting.pose, rack, picture), sighting.looks
    if sighting.blank:
        return Unread(corners, "table", 0, 0)
    name = int((chances if looks.max() < CLEAR else looks).argmax())
    confidence = float(chances[name]) * sighting.presence
    misread = chances[name] < SURE or looks[name] < 0.5 or _cut_off(sighting.pose, picture)
    doubtful = bool(misread or confidence < SURE)
    others = [NAMES[other] for other in np.argsort(-chances) if other != name][:ALTERNATIVES]
    ink, stray = inks.number(sighting, name), bool(sighting.presence < SURE and not misread)
    return ScannedTile(
        NAMES[name], round(confidence, 3), doubtful, tuple(others), 0, corners, ink, stray
    )


def _cut_off(pose: Pose, picture: Picture) -> bool:
    """Whether the photo's edge might hide a part of the numeral, and so make a 1 of a 12."""
    (width, height), ends = picture.image.size, map(pose.at, (0.36, -0.36, 0.12j, -0.12j))
    return not all(0 < end.real < width and 0 < end.imag < height for end in ends)


def _corners(pose: Pose, rack: Sequence[Pose], picture: Picture) -> Corners:
    """Of the part that shows: a rack's next tier hides a tile's foot."""
    below = (pose.locate(other.centre) for other in rack)
    tops = [at.imag - 0.4 for at in below if abs(at.real) < 0.6 and at.imag > 0.45]
    corners = pose.corners(max(0.3, min([BOTTOM, *tops])))
    scale = picture.size[0] / picture.image.width
    return tuple((round(x * scale, 1), round(y * scale, 1)) for x, y in pairs(corners))
