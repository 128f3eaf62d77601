"""Which of a picture's tiles are on the table, which are on the rack, and which are neither.

strips    a row of tiles, with its size, its slant and the ground that it lies on
racks     in a photo, the rack is the tiers of like tiles that stand out from the rest
screens   in a screenshot, it is the last lines; and buttons are no tiles

Those weigh every set of rows that might be the rack against the others, and against there being
none. The zoner, a network, adds what it makes of each row. By itself it may split a rack, and by
themselves they know nothing of boxes. Evidence is in log-odds, and its weights come from drawn
scenes.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from kibitz.rummikub.vision.decoding import Chances, normalised
from kibitz.rummikub.vision.networks import Networks
from kibitz.rummikub.vision.poses import Pose, Pyramid
from kibitz.rummikub.vision.rows import find_rows
from kibitz.rummikub.vision.zones import racks, screens
from kibitz.rummikub.vision.zones.strips import Strip, strip_of

# A tile is aside if it is neither in play nor the player's: in the box, on another's rack, or on
# an app's button.
Zone = Literal["table", "rack", "aside"]
ZONES: tuple[Zone, ...] = get_args(Zone)

ZONERS_SAY = 0.4  # in which rows are the rack
# What adds to the zoner's evidence that a row is aside. In a photo that must be plain, since it is
# worse to leave out a meld than to take in a tile that will be flagged as no meld.
BUTTON, IN_A_PHOTO, MELD, LOGO = 3.0, -3.0, -3.0, 7.5


class Zoning(NamedTuple):
    zones: Chances  # for each tile, the chances of the `ZONES`
    on_screen: bool


def zones_of(
    pyramid: Pyramid, networks: Networks, poses: Sequence[Pose], looks: Chances, asked_for: bool
) -> Zoning:
    """A rack is likelier if one was `asked_for`."""
    rows, size = find_rows(poses), pyramid.level(0).size
    strips = [strip_of(pyramid, [poses[i] for i in row], looks[row], poses) for row in rows]
    scores = np.log(networks.zones(pyramid, poses, looks.argmax(axis=1).tolist(), asked_for))
    table, rack, aside = np.array([scores[row].mean(axis=0) for row in rows], float).T
    astray = aside - np.logaddexp(table, rack)
    if on_screen := screens.is_screen(strips):
        astray[screens.buttons(strips)] += BUTTON
        buttons = set(np.flatnonzero(astray > 0).tolist())
        weighed = dict(screens.racks(strips, buttons, size, asked_for))
    else:
        astray += _astray_in_a_photo(strips, poses)
        weighed = dict(racks.racks(strips, size, asked_for))
    weighed[frozenset()] = 0
    # The zoner errs alike on the tiles of a row, so a long row says little more than a short one.
    says = ZONERS_SAY * np.sqrt([len(row) for row in rows]) * (rack - np.logaddexp(table, aside))
    evidence = np.array([own + says[[*group]].sum() for group, own in weighed.items()])
    weights = normalised(np.exp(evidence - evidence.max()))
    zones = np.empty((len(poses), len(ZONES)))
    for number, (row, is_aside) in enumerate(zip(rows, 1 / (1 + np.exp(-astray)), strict=True)):
        on_rack = weights @ [number in group for group in weighed]
        zones[row] = (1 - on_rack) * (1 - is_aside), on_rack, (1 - on_rack) * is_aside
    return Zoning(normalised(zones + 1e-4), on_screen)


def _astray_in_a_photo(strips: Sequence[Strip], poses: Sequence[Pose]) -> list[float]:
    """Among melds, a lone tile that cannot be read is most likely the logo on a tile's back."""
    among_melds = sum(strip.meld for strip in strips) > 2
    return [
        IN_A_PHOTO
        + MELD * strip.meld
        + LOGO * (among_melds and not strip.legible and _is_alone(strip.poses[0], poses))
        for strip in strips
    ]


def _is_alone(pose: Pose, poses: Sequence[Pose]) -> bool:
    return all(other is pose or abs(pose.locate(other.centre)) > 1.5 for other in poses)
