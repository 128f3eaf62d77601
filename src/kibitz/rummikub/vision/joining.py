"""Several photos of one table as one scan, by where their tiles lie."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from kibitz.core.errors import KibitzError
from kibitz.rummikub.rules.presets import surplus
from kibitz.rummikub.rules.tiles import KINDS, NAMES
from kibitz.rummikub.vision.aligning import Alignment, Layer, Spot, alignments
from kibitz.rummikub.vision.checks import Known, checked, numbered, tiles_named
from kibitz.rummikub.vision.decoding import no_meld_cost, normalised
from kibitz.rummikub.vision.planes import Homography, from_above
from kibitz.rummikub.vision.poses import BOTTOM, TOP, Pose, upright
from kibitz.rummikub.vision.rows import find_rows
from kibitz.rummikub.vision.scans import (
    Choice,
    Corners,
    JoinQuestion,
    Part,
    Scan,
    ScannedTile,
    Subject,
    Unread,
)

Item = ScannedTile | Unread

WAYS = 4  # of fitting the photos together, that are kept in mind
APART = 1000j  # where a photo is put that has no tile in common with the others
# What the result does to the log-odds of a way: for each row that is no meld, each tile that the
# set has no more of, and each tile that last turn's table had or did not have.
NO_MELD, TOO_MANY, MISSING, NEW = -1.5, -3.0, -1.5, -0.6
ASK_WITHIN = 5.0  # a person is asked if another way is so nearly as likely


class Mosaic(NamedTuple):
    """Some of the photos, laid on one plane."""

    layer: Layer
    readings: list[list[Item]]  # for each spot of the layer, what each photo has there
    photos: frozenset[int]
    evidence: float = 0
    apart: bool = False  # whether some photo has no tile in common with the rest


def join(scans: Sequence[Scan], subject: Subject, known: Known) -> Scan:
    """The rows are found again from the tiles' corners, so one scan will do, after corrections."""
    parts = [_mosaic(scan, n, subject) for n, scan in enumerate(scans) if scan.tiles]
    ways = parts[:1]
    for _ in parts[1:]:
        grown = (more for way in ways for more in _with_next(way, parts))
        ways = sorted(grown, key=lambda way: -way.evidence)[:WAYS]
    if not ways:
        return checked(_together(scans, subject), known)
    results = [(way, checked(_laid_out(way, scans, subject, known), known)) for way in ways]
    rated = sorted(
        ((way.evidence + _plausibility(scan, known), scan) for way, scan in results),
        key=lambda pair: -pair[0],
    )
    most, best = rated[0]
    rivals: dict[tuple[str, ...], Scan] = {}
    for odds, scan in rated:
        if odds > most - ASK_WITHIN:
            rivals.setdefault(tuple(sorted(chain(*scan.rows))), scan)
    return replace(best, question=_question(list(rivals.values()))) if len(rivals) > 1 else best


def _mosaic(scan: Scan, number: int, subject: Subject) -> Mosaic:
    items: list[Item] = [
        replace(tile, photo=number, seen=((number, index),))
        for index, tile in enumerate(scan.tiles)
    ]
    own = (place for place in scan.unread if subject != "both" or place.zone == "table")
    items += [replace(place, photo=number) for place in own]
    poses = [_pose(item.corners, subject) for item in items]
    above = from_above(poses)
    square = Homography.of(Pose(0, 1 / scan.size[0], 1j / scan.size[1]))
    rows = {index: n for n, row in enumerate(find_rows(poses)) for index in row}
    spots = [
        Spot(above.pose(pose), item.tile, not item.doubtful, (number, rows[index]))
        if isinstance(item, ScannedTile)
        else Spot(above.pose(pose), None, False, (number, rows[index]))
        for index, (pose, item) in enumerate(zip(poses, items, strict=True))
    ]
    layer = Layer(spots, [square @ above.inverse()])
    return Mosaic(layer, [[item] for item in items], frozenset([number]))


def _pose(corners: Corners, subject: Subject) -> Pose:
    first, second, _, last = (complex(*corner) for corner in corners)
    across, down = second - first, (last - first) / (BOTTOM - TOP)
    if (down * across.conjugate()).imag < 1:
        raise KibitzError("a tile's corners must go clockwise around it, from its top left")
    if subject == "rack":  # the corners stop at the next tier
        down *= abs(across / down)
    return Pose(first + across / 2 - TOP * down, across, down)


def _with_next(way: Mosaic, parts: Sequence[Mosaic]) -> Iterator[Mosaic]:
    """With the photo that fits best of those left, in each of its likeliest places."""
    fits = [
        (part, alignments(way.layer, part.layer)) for part in parts if not part.photos & way.photos
    ]
    part, found = max(fits, key=lambda fit: fit[1][0].evidence if fit[1] else -np.inf)
    for alignment in found[:WAYS]:
        yield _merged(way, part, alignment)
    far = Homography.of(upright(APART * len(way.photos), 1))
    yield _merged(way, part, Alignment(0, (), far))._replace(apart=True)


def _merged(way: Mosaic, part: Mosaic, alignment: Alignment) -> Mosaic:
    spots, readings = [*way.layer.spots], [*way.readings]
    old_of = {new: old for old, new in alignment.pairs}
    for index, spot in enumerate(part.layer.spots):
        moved = spot._replace(pose=alignment.onto.pose(spot.pose))
        if (old := old_of.get(index)) is None:
            spots.append(moved)
            readings.append(part.readings[index])
        else:
            spots[old] = moved if spot.sure and not spots[old].sure else spots[old]
            readings[old] = readings[old] + part.readings[index]
    frames = [*way.layer.frames, part.layer.frames[0] @ alignment.onto.inverse()]
    evidence = way.evidence + alignment.evidence
    return Mosaic(Layer(spots, frames), readings, way.photos | part.photos, evidence, way.apart)


def _settled(spot: Sequence[Item]) -> Item:
    """The surest reading of a place. It is doubted if another photo is sure of something else."""
    if not (tiles := [item for item in spot if isinstance(item, ScannedTile)]):
        return spot[0]
    best = max(tiles, key=lambda tile: (not tile.doubtful, tile.confidence))
    best = replace(best, seen=tuple(sorted(chain(*(tile.seen for tile in tiles)))))
    rivals = [tile.tile for tile in tiles if tile.tile != best.tile and not tile.doubtful]
    if rivals and best.confidence < 1:  # only a person's word is certain
        others = tuple(dict.fromkeys([*rivals, *best.alternatives]))[:3]
        return replace(best, confidence=0.5, doubtful=True, stray=False, alternatives=others)
    return best


def _laid_out(way: Mosaic, scans: Sequence[Scan], subject: Subject, known: Known) -> Scan:
    items = [_settled(spot) for spot in way.readings]
    looks = np.full((len(items), KINDS), 1e-6)
    for row, item in zip(looks, items, strict=True):
        if isinstance(item, ScannedTile):
            row += 1e-3 * item.doubtful
            row[NAMES.index(item.tile)] = 1
    looks = normalised(looks)

    def cost(row: list[int]) -> float:
        return no_meld_cost(looks[row], known.rules.wrap)

    rows = find_rows([spot.pose for spot in way.layer.spots], None if subject == "rack" else cost)
    zone: Part = "rack" if subject == "rack" else "table"
    tiles, unread = numbered([[items[index] for index in row] for row in rows], zone)
    scan = _together(scans, subject)
    apart = "The photos seem to have no tile in common, so all their rows are counted."
    warnings = (apart,) * way.apart + scan.warnings
    return replace(scan, tiles=tiles, unread=unread + scan.unread, warnings=warnings)


def _together(scans: Sequence[Scan], subject: Subject) -> Scan:
    """All but the joined tiles. The rack is that of the photo which shows most of it."""
    number, fullest = max(enumerate(scans), key=lambda pair: len(pair[1].rack_tiles))
    on_rack = (place for place in fullest.unread if subject == "both" and place.zone == "rack")
    return Scan(
        subject,
        scans[0].size,
        (),
        rack_tiles=tuple(replace(tile, photo=number) for tile in fullest.rack_tiles),
        left_out=tuple(
            replace(tile, photo=n) for n, scan in enumerate(scans) for tile in scan.left_out
        ),
        unread=tuple(replace(place, photo=number) for place in on_rack),
        warnings=tuple(dict.fromkeys(chain(*(scan.warnings for scan in scans)))),
        pictures=tuple(chain(*(scan.pictures for scan in scans))),
    )


def _plausibility(scan: Scan, known: Known) -> float:
    too_many = surplus(tiles_named([*chain(*scan.rows), *scan.rack]), known.rules)
    return (
        NO_MELD * len(scan.not_melds)
        + TOO_MANY * len(too_many)
        + MISSING * len(scan.missing)
        + NEW * sum(tile.new for tile in scan.tiles)
    )


def _question(rivals: Sequence[Scan]) -> JoinQuestion:
    """Each choice names only the rows that the choices do not all have."""
    counts = [Counter(map(tuple, scan.rows)) for scan in rivals]
    differing = {row for count in counts for row in count if len({c[row] for c in counts}) > 1}

    def named(row: tuple[str, ...], times: int) -> str:
        if all(count[row] < 2 for count in counts):
            return " ".join(row)
        return " ".join([*row, {1: "once", 2: "twice"}.get(times, f"{times} times")])

    choices = []
    for scan, count in zip(rivals, counts, strict=True):
        rows = [named(row, times) for row, times in count.items() if row in differing]
        choices.append(Choice(f"{', '.join(rows) or 'None of those'}.", scan))
    text = "The photos fit together in more than one way. Which of these is there?"
    return JoinQuestion(text, tuple(choices))
