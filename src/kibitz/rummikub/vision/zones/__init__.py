"""Which of a picture's tiles are on the table, which are on the rack, and which are neither.

strips    a row of tiles, with its size, its slant and the ground that it lies on
racks     in a photo, the rack is the tiers of like tiles that stand out from the rest
screens   in a screenshot, it is the last lines; and buttons are no tiles

Each weighs every set of rows that might be the rack against the others, and against there being
none. Evidence is in log-odds, and its weights come from drawn scenes.
"""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from kibitz.rummikub.vision.decoding import Chances, normalised
from kibitz.rummikub.vision.poses import Pose, Pyramid
from kibitz.rummikub.vision.rows import find_rows
from kibitz.rummikub.vision.zones import racks, screens
from kibitz.rummikub.vision.zones.strips import strip_of

# A tile is aside if it is neither in play nor the player's, as on an app's button.
Zone = Literal["table", "rack", "aside"]
ZONES: tuple[Zone, ...] = get_args(Zone)


def zones_of(pyramid: Pyramid, poses: Sequence[Pose], looks: Chances, asked_for: bool) -> Chances:
    """For each tile, the chances of the `ZONES`. A rack is likelier if one was `asked_for`."""
    rows, size = find_rows(poses), pyramid.level(0).size
    strips = [strip_of(pyramid, [poses[i] for i in row], looks[row], poses) for row in rows]
    if screens.is_screen(strips):
        buttons = screens.buttons(strips)
        weighed = dict(screens.racks(strips, set(buttons), size, asked_for))
    else:
        buttons, weighed = {}, dict(racks.racks(strips, size, asked_for))
    weighed[frozenset()] = 0
    weights = normalised(np.exp(np.array([*weighed.values()]) - max(weighed.values())))
    among_melds = sum(strip.meld for strip in strips) > 2
    zones = np.empty((len(poses), len(ZONES)))
    for number, row in enumerate(rows):
        on_rack = weights @ [number in rack for rack in weighed]
        if number in buttons:
            zones[row] = 0, 1 - buttons[number], buttons[number]
        elif among_melds and not strips[number].legible and _is_alone(poses[row[0]], poses):
            zones[row] = 0, on_rack, 1 - on_rack  # it is most likely the logo on a tile's back
        else:
            zones[row] = 1 - on_rack, on_rack, 0
    return normalised(zones + 1e-4)


def _is_alone(pose: Pose, poses: Sequence[Pose]) -> bool:
    return all(other is pose or abs(pose.locate(other.centre)) > 1.5 for other in poses)
