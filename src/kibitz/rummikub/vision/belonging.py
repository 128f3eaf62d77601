"""Which of a photo's tiles are on the table, which are on the rack, and which are neither."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kibitz.rummikub.rules.tiles import NAMES
from kibitz.rummikub.vision.decoding import no_meld_cost, normalised
from kibitz.rummikub.vision.rows import find_rows
from kibitz.rummikub.vision.scans import Subject
from kibitz.rummikub.vision.sightings import Sighting

TABLE, RACK, ASIDE = range(3)
# What the person's word does to the odds of the zones.
ASKED_FOR: dict[Subject, tuple[float, ...]] = {
    "table": (8, 1, 1),
    "rack": (1, 3, 1),
    "both": (1, 2, 0.5),
}
MELD_ON_TABLE = 4  # what it does to a row's odds of being on the table that it is a meld
PLAINLY_OUT = 0.85  # a tile that is left out with less certainty is mentioned


class Sorted(NamedTuple):
    table: list[Sighting]
    rack: list[Sighting]
    others: list[Sighting]
    warnings: list[str]


def sort_out(sightings: Sequence[Sighting], subject: Subject, wrap: bool) -> Sorted:
    """A tile that may be in the wrong zone loses presence, and so is doubted."""
    zones = np.array([sighting.zones for sighting in sightings])
    read = np.array([not sighting.blank for sighting in sightings])
    for row in find_rows([sighting.pose for sighting in sightings]):
        if named := [index for index in row if read[index]]:
            # Tiles that lie side by side are in one zone, unless they plainly are not.
            together = np.exp(np.log(zones[named]).mean(axis=0))
            zones[row] = zones[row] ** 0.3 * together ** np.where(read[row], 0.7, 1)[:, None]
            if no_meld_cost(np.array([sightings[index].looks for index in row]), wrap) < 1:
                zones[row, TABLE] *= MELD_ON_TABLE
    zones = normalised(zones * ASKED_FOR[subject])

    warnings, found = [], set(zones[read].argmax(axis=1).tolist())
    if subject == "both" and RACK not in found:
        warnings.append("Found no rack in the photo; take it from behind your rack.")
    if subject == "table" and TABLE not in found and RACK in found:
        warnings.append("These tiles seem to be on a rack, and not on the table.")
    # With no rack in the picture, the player's tiles are those that lie on the table.
    if subject != "both" and (wanted := ["table", "rack"].index(subject)) not in found:
        zones[:, [wanted, min(found)]] = zones[:, [min(found), wanted]]
        zones[:, wanted] += zones[:, 1 - wanted]
        zones[:, 1 - wanted] = 0

    kept = {"table": [TABLE], "rack": [RACK], "both": [TABLE, RACK]}[subject]
    parts, unsure = Sorted([], [], [], warnings), []
    for sighting, chances in zip(sightings, zones, strict=True):
        if (zone := int(chances.argmax())) in kept:
            placed = sighting._replace(presence=sighting.presence * min(1, 1.1 * chances[zone]))
            (parts.table if zone == TABLE else parts.rack).append(placed)
        elif not sighting.blank:
            parts.others.append(sighting)
            if 1 - chances[kept].sum() * sighting.presence < PLAINLY_OUT:
                unsure.append(NAMES[sighting.looks.argmax()])
    if unsure:
        where = "table or the rack" if subject == "both" else subject
        warnings.append(f"Left out, but perhaps on the {where}: {' '.join(unsure)}.")
    return parts
