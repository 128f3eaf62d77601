"""From a picture to its rows of named tiles."""

from collections.abc import Iterator, Sequence
from statistics import median

import numpy as np

from kibitz.core.errors import KibitzError
from kibitz.rummikub.rules.presets import Rules, surplus
from kibitz.rummikub.rules.rows import as_meld, row_of, why_no_meld
from kibitz.rummikub.rules.tiles import NAMES, RANKS, Tile, without, write_tiles
from kibitz.rummikub.vision.networks import Networks
from kibitz.rummikub.vision.pictures import Picture
from kibitz.rummikub.vision.places import Place, Pyramid, pairs
from kibitz.rummikub.vision.rows import find_rows
from kibitz.rummikub.vision.scans import Scan, ScannedTile, Subject
from kibitz.rummikub.vision.settling import Chances, no_meld_cost, normalised, settle
from kibitz.rummikub.vision.spotting import Sighting, spot

CLEAR = 0.95  # the rules never rename a tile that the eye is so sure of
SURE = 0.9  # a tile under this is doubtful
LEGIBLE = 0.75  # a photo is refused if most of its tiles are under this
SMALL = 16  # pixels to a tile
ALTERNATIVES = 3


def read_picture(
    picture: Picture, networks: Networks, subject: Subject, rules: Rules, before: Sequence[Tile]
) -> Scan:
    pyramid = Pyramid(picture.image)
    sightings = spot(pyramid, networks)
    seen = np.array([_looks(sighting) for sighting in sightings])
    _check_legible(sightings, seen)

    places = [sighting.place for sighting in sightings]
    if subject == "table":
        rows = find_rows(places, lambda row: no_meld_cost(seen[row], rules.wrap))
    else:
        rows = find_rows(places)
    chances = settle(seen, rows if subject == "table" else [], rules, before)
    names = np.where(seen.max(axis=1) < CLEAR, chances.argmax(axis=1), seen.argmax(axis=1)).tolist()

    tiles = []
    for number, row in enumerate(rows):
        for index in row:
            name, place = names[index], places[index]
            confidence = float(chances[index, name]) * sightings[index].presence
            doubtful = confidence < SURE or seen[index, name] < 0.5 or _cut_off(place, picture)
            others = [NAMES[other] for other in np.argsort(-chances[index]) if other != name]
            tiles.append(
                ScannedTile(
                    NAMES[name],
                    round(confidence, 3),
                    bool(doubtful),
                    tuple(others[:ALTERNATIVES]),
                    number,
                    _corners(place, picture),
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


def _looks(sighting: Sighting) -> Chances:
    """The chance of each name, by the tile's looks alone."""
    ranks = np.array([sighting.upright, 1 - sighting.upright]) @ sighting.ranks
    return normalised(np.append(np.outer(sighting.colours, ranks[:RANKS]), ranks[RANKS]))


def _check_legible(sightings: Sequence[Sighting], seen: Chances) -> None:
    if not any(sighting.presence > CLEAR for sighting in sightings):
        raise KibitzError(
            "found no tiles in the photo; if there are some, they are too blurred or far away: "
            "move closer, hold still, and take it from above"
        )
    if median(sighting.place.width for sighting in sightings) < SMALL:
        raise KibitzError("the tiles are too far away to read; move closer, or take two photos")
    if np.median(seen.max(axis=1) * [sighting.presence for sighting in sightings]) < LEGIBLE:
        raise KibitzError("the photo is too blurred to read; add light, hold still, and try again")


def _cut_off(place: Place, picture: Picture) -> bool:
    """Whether the photo's edge might hide a part of the numeral, and so make a 1 of a 12."""
    (width, height), ends = picture.image.size, map(place.at, (0.36, -0.36, 0.25j, -0.25j))
    return not all(0 < end.real < width and 0 < end.imag < height for end in ends)


def _corners(place: Place, picture: Picture) -> tuple[tuple[float, float], ...]:
    scale = picture.size[0] / picture.image.width
    return tuple((round(x * scale, 1), round(y * scale, 1)) for x, y in pairs(place.corners))


def _warnings(
    tiles: Sequence[Tile], wrong: Sequence[Sequence[Tile]], missing: Sequence[Tile], rules: Rules
) -> Iterator[str]:
    for row in wrong:
        yield f"{write_tiles(row)} is not a meld: {why_no_meld(row_of(row), rules.wrap)}."
    for complaint in surplus(tiles, rules):
        yield f"{complaint[0].upper()}{complaint[1:]}."
    if missing:
        yield f"On last turn's table, but not in this photo: {write_tiles(missing)}."
