"""Which of a photo's tiles belong to what was asked for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kibitz.rummikub.rules.tiles import write_tiles
from kibitz.rummikub.vision.scans import Subject
from kibitz.rummikub.vision.sightings import Sighting

TABLE, RACK, ASIDE = range(3)
WANTED: dict[Subject, list[int]] = {"table": [TABLE], "rack": [RACK], "both": [TABLE, RACK]}
PERHAPS = 0.3  # a tile that is so likely on the rack that was asked for is taken, and flagged
PLAINLY = 0.85  # a tile that is taken or left out with less certainty is mentioned


class Sorted(NamedTuple):
    table: list[Sighting]
    rack: list[Sighting]
    others: list[Sighting]
    warnings: list[str]


def sort_out(sightings: Sequence[Sighting], subject: Subject) -> Sorted:
    """A tile that may be in the wrong zone loses presence, and so is doubted."""
    zones, wanted = np.array([sighting.zones for sighting in sightings]), WANTED[subject]
    parts, found = Sorted([], [], [], []), zones.argmax(axis=1)
    if (found == ASIDE).all():  # tiles in a box are meant, if the photo shows no others
        zones[:, wanted[0]] += zones[:, ASIDE]
        zones[:, ASIDE], found = 0, np.full_like(found, wanted[0])
    if subject == "both" and RACK not in found:
        parts.warnings.append("Found no rack in the photo; take it from behind your rack.")
    elif subject != "both":
        # With no rack in the picture, the player's tiles are those that lie on the table.
        # A tile is then out of place only if there is a rack after all, and it is not on it.
        mine, other = wanted[0], 1 - wanted[0]
        zones[:, other] = zones[:, mine].max() - zones[:, mine]
        zones[:, mine] = 1 - zones[:, ASIDE] - zones[:, other]

    unsure = []
    for sighting, chances in zip(sightings, zones, strict=True):
        zone = max(wanted, key=lambda zone: chances[zone])
        if zone == chances.argmax() or (subject == "rack" and chances[zone] > PERHAPS):
            presence = sighting.presence * (1 if chances[zone] > PLAINLY else chances[zone])
            (parts.table if zone == TABLE else parts.rack).append(
                sighting._replace(presence=presence)
            )
        elif not sighting.blank:
            parts.others.append(sighting)
            if chances[wanted].sum() * sighting.presence > 1 - PLAINLY:
                unsure.append(int(sighting.looks.argmax()))
    if unsure:
        where = "table or the rack" if subject == "both" else subject
        parts.warnings.append(
            f"Left out, but perhaps on the {where}: {write_tiles(sorted(unsure))}."
        )
    return parts
