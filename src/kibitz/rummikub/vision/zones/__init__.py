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
from typing import Literal, get_args

import numpy as np

from kibitz.rummikub.vision.decoding import Chances, normalised
from kibitz.rummikub.vision.networks import Networks
from kibitz.rummikub.vision.poses import Pose, Pyramid
from kibitz.rummikub.vision.rows import find_lines, find_rows
from kibitz.rummikub.vision.zones import racks, screens
from kibitz.rummikub.vision.zones.strips import Strip, strip_of

# A tile is aside if it is neither in play nor the player's: in the box, on another's rack, or on
# an app's button.
Zone = Literal["table", "rack", "aside"]
ZONES: tuple[Zone, ...] = get_args(Zone)

# The weights of the zoner's evidence and of the rules', for which rows are the rack. The zoner has
# seen real photos but no real app, and apps keep to the rules more closely than photos do.
SAYS_IN_A_PHOTO, SAYS_ON_A_SCREEN = (0.7, 0.25), (0.4, 1.0)
# What adds to the zoner's evidence that a row is aside. That must be plain, since it is worse to
# leave out a meld than to take in a tile that will be flagged as no meld.
ON_A_SCREEN, BUTTON = -4.0, 8.0
IN_A_PHOTO, MELD, JUMBLE, LOGO = -3.0, -3.0, 2.0, 7.5


def is_screenshot(pyramid: Pyramid, poses: Sequence[Pose], looks: Chances) -> bool:
    return bool(poses) and screens.is_screen(_strips(pyramid, poses, looks)[1])


def zones_of(
    pyramid: Pyramid,
    networks: Networks,
    poses: Sequence[Pose],
    looks: Chances,
    asked_for: bool,
    on_screen: bool,
) -> Chances:
    """For each tile, the chances of the `ZONES`. A rack is likelier if one was `asked_for`."""
    (rows, strips), size = _strips(pyramid, poses, looks), pyramid.level(0).size
    scores = np.log(networks.zones(pyramid, poses, looks.argmax(axis=1).tolist(), asked_for))
    table, rack, aside = np.array([scores[row].mean(axis=0) for row in rows], float).T
    astray, for_rack = aside - np.logaddexp(table, rack), rack - np.logaddexp(table, aside)
    if on_screen:
        astray += ON_A_SCREEN
        astray[screens.buttons(strips)] += BUTTON
        weighed = dict(screens.racks(strips, _positive(astray), size, asked_for))
    else:
        astray = _shared_along_lines(astray + _astray_in_a_photo(strips, poses), rows, poses)
        weighed = dict(racks.racks(strips, size, asked_for, _positive(for_rack)))
    weighed[frozenset()] = 0
    zoners_say, rules_say = SAYS_ON_A_SCREEN if on_screen else SAYS_IN_A_PHOTO
    # The zoner errs alike on the tiles of a row, so a long row says little more than a short one.
    says = zoners_say * np.sqrt([len(row) for row in rows]) * for_rack
    evidence = np.array([rules_say * own + says[[*group]].sum() for group, own in weighed.items()])
    weights = normalised(np.exp(evidence - evidence.max()))
    zones = np.empty((len(poses), len(ZONES)))
    for number, (row, is_aside) in enumerate(zip(rows, 1 / (1 + np.exp(-astray)), strict=True)):
        on_rack = weights @ [number in group for group in weighed]
        zones[row] = (1 - on_rack) * (1 - is_aside), on_rack, (1 - on_rack) * is_aside
    return normalised(zones + 1e-4)


def _strips(
    pyramid: Pyramid, poses: Sequence[Pose], looks: Chances
) -> tuple[list[list[int]], list[Strip]]:
    rows = find_rows(poses)
    return rows, [strip_of(pyramid, [poses[i] for i in row], looks[row], poses) for row in rows]


def _positive(evidence: Chances) -> frozenset[int]:
    return frozenset(np.flatnonzero(evidence > 0).tolist())


def _astray_in_a_photo(strips: Sequence[Strip], poses: Sequence[Pose]) -> list[float]:
    """Among melds, a lone tile that cannot be read is most likely the logo on a tile's back."""
    among_melds = sum(strip.meld for strip in strips) > 2
    return [
        IN_A_PHOTO
        + MELD * strip.meld
        + JUMBLE * (among_melds and strip.legible and not strip.meld and len(strip.poses) > 2)
        + LOGO * (among_melds and not strip.legible and _is_alone(strip.poses[0], poses))
        for strip in strips
    ]


def _shared_along_lines(
    astray: Chances, rows: Sequence[Sequence[int]], poses: Sequence[Pose]
) -> Chances:
    """A far meld may seem to have a gap in it, and neither part is aside unless both are."""
    line_of = {index: n for n, line in enumerate(find_lines(poses)) for index in line}
    lines = np.array([line_of[row[0]] for row in rows])
    return np.array([astray[lines == line].min() for line in lines])


def _is_alone(pose: Pose, poses: Sequence[Pose]) -> bool:
    return all(other is pose or abs(pose.locate(other.centre)) > 1.5 for other in poses)
