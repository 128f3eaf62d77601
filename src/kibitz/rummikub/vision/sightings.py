"""Each tile of a picture by its looks alone, or a refusal that says why none can be read."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from kibitz.core.errors import KibitzError
from kibitz.rummikub.rules.tiles import KINDS, RANKS
from kibitz.rummikub.vision.colours import hues_of, inks_among, white_of
from kibitz.rummikub.vision.decoding import Chances, normalised
from kibitz.rummikub.vision.detection import Detection
from kibitz.rummikub.vision.filtering import SURE, detect_tiles
from kibitz.rummikub.vision.networks import Networks
from kibitz.rummikub.vision.poses import Pose, Pyramid
from kibitz.rummikub.vision.rows import PARTING_GAP, gap
from kibitz.rummikub.vision.scans import Subject
from kibitz.rummikub.vision.unread import unread_places
from kibitz.rummikub.vision.zones import is_screenshot, zones_of

EVIDENT = 0.995  # a photo is refused unless something is so surely a tile
LEGIBLE = 0.75  # and it is refused if few of its tiles are read so surely
FEW = 0.3
SMALL = 11  # pixels to a tile's width
LOW = 0.42  # the slant of a tile seen from 24° above the table
GREY = 6  # the most that a pixel's red, green and blue differ in a photo with no colour
SAME_WHITE = 0.04  # the most that the logarithms of two tiles' whites differ on a screen
NEAR = 3.5  # tile widths
UP_IS_UP: dict[Subject, float] = {"table": 0.5, "both": 1.5, "rack": 3}
SAME_WAY_UP = 2.0  # the most log-odds that a tile stands as those around it do
HABIT = 0.8  # the power of the odds that it stands as the whole photo's tiles do
PLACE_TRUST = 0.75  # that of the classifier's odds for a 6 or a 9, which go by its place alone


class Sighting(NamedTuple):
    pose: Pose
    presence: float  # the chance that it is a tile
    looks: Chances  # of each name
    zones: Chances  # that it is on the table, on the rack, or aside
    hue: Chances  # of its ink
    blank: bool = False  # a tile whose numeral cannot be seen


def look_at(image: Image.Image, networks: Networks, subject: Subject) -> list[Sighting]:
    pyramid = Pyramid(image)
    detections = detect_tiles(pyramid, networks)
    _check_legible(detections)
    _check_coloured(pyramid)
    detections = stood_alike(detections, UP_IS_UP[subject])
    plain = [seen for seen in detections if seen.odds > SURE]
    alone = np.array([_looks(seen, seen.colours.astype(float)) for seen in plain])
    on_screen = is_screenshot(pyramid, [seen.pose for seen in plain], alone)
    if on_screen and 2 * len(plain) > len(detections):  # or else it has been made small
        detections = [seen for seen in detections if _is_an_apps_tile(pyramid, seen, plain)]
    poses = [seen.pose for seen in detections]
    hues = hues_of(pyramid, poses)
    numbered = np.array([seen.presence * (1 - seen.ranks[0, RANKS]) for seen in detections])
    inks = inks_among(hues, np.array([seen.colours for seen in detections], float), numbered)
    looks = np.array(list(map(_looks, detections, inks)))
    zones = zones_of(pyramid, networks, poses, looks, subject != "table", on_screen)
    presences = (seen.presence for seen in detections)
    sightings = list(map(Sighting, poses, presences, looks, zones, hues))
    for place in unread_places(pyramid, networks, poses, on_screen):
        # Each is in the zone of the tile beside it.
        beside = min(sightings, key=lambda seen: abs(place.locate(seen.pose.centre)))
        sightings.append(beside._replace(pose=place, looks=normalised(np.ones(KINDS)), blank=True))
    return sightings


def stood_alike(detections: Sequence[Detection], up_is_up: float = 0) -> list[Detection]:
    """Tiles mostly stand as their neighbours do. That tells 6 from 9 when a rack hides the foot.

    A numeral that can be read only one way up stands that way. `up_is_up` is the log-odds that a
    tile's top is towards the picture's.
    """
    centres = np.array([seen.pose.centre for seen in detections])
    across = np.array([seen.pose.across for seen in detections])
    upright = np.clip([seen.upright for seen in detections], 1e-3, 1 - 1e-3)
    ranks = np.array([seen.ranks for seen in detections])
    legible, six_or_nine = ranks.max(axis=2), ranks[..., [5, 8]].sum(axis=2).prod(axis=1)
    odds = (upright / (1 - upright)) ** (1 - (1 - PLACE_TRUST) * six_or_nine)
    odds *= (legible[:, 0] / legible[:, 1]) ** 3 * np.exp(up_is_up * np.cos(np.angle(across)))

    alike = np.cos(np.angle(across / across[:, None]))
    parallel = (np.abs(alike) > 0.95) & ~np.eye(len(across), dtype=bool)
    near = parallel & (np.abs((centres - centres[:, None]) / across[:, None]) < NEAR)
    votes = alike * (odds - 1) / (odds + 1)  # each other tile's, for the way that this one stands
    odds *= np.exp(SAME_WAY_UP * (near * votes).sum(axis=1) / (near.sum(axis=1) + 1))
    agreed, opposed = ((parallel * (1 + way * votes) / 2).sum(axis=1) for way in (1, -1))
    odds *= ((agreed + 1) / (opposed + 1)) ** HABIT
    return [
        seen._replace(upright=chance)
        if chance >= 0.5
        else seen._replace(pose=seen.pose.turned(-1), upright=1 - chance, ranks=seen.ranks[::-1])
        for seen, chance in zip(detections, (odds / (odds + 1)).tolist(), strict=True)
    ]


def _is_an_apps_tile(pyramid: Pyramid, seen: Detection, plain: Sequence[Detection]) -> bool:
    """An app draws its tiles sharply, so what is less than plain is mostly a word or an icon.

    A strange joker is not: it lies beside a plain tile, and has the same white.
    """
    beside = (other.pose for other in plain if gap(seen.pose, other.pose) < PARTING_GAP)
    tints = (np.log(white_of(pyramid, seen.pose) / white_of(pyramid, pose)) for pose in beside)
    return seen.odds > SURE or any(np.abs(tint).max() < SAME_WHITE for tint in tints)


def _looks(seen: Detection, colours: Chances) -> Chances:
    ranks = np.array([seen.upright, 1 - seen.upright]) @ seen.ranks
    return normalised(np.append(np.outer(colours, ranks[:RANKS]), ranks[RANKS]))


def _check_legible(detections: Sequence[Detection]) -> None:
    evident = any(seen.presence > EVIDENT for seen in detections)
    legible = sum(float(seen.ranks[0].max()) * seen.presence > LEGIBLE for seen in detections)
    width = median([seen.pose.longer for seen in detections] or [0])
    if evident and width >= SMALL and legible >= FEW * len(detections):
        return
    if len(detections) > 3 and median(abs(seen.pose.slant) for seen in detections) > LOW:
        raise KibitzError("the photo was taken from too low to read; hold the camera higher")
    if not evident:
        raise KibitzError(
            "found no tiles in the photo; if there are some, they are too blurred, too far away "
            "or seen from too low: move closer, hold still, and hold the camera higher"
        )
    if width < 1.6 * SMALL:
        raise KibitzError("the tiles are too far away to read; move closer, or take two photos")
    raise KibitzError("the photo is too blurred to read; add light, hold still, and try again")


def _check_coloured(pyramid: Pyramid) -> None:
    if np.ptp(np.asarray(pyramid.level(2)), axis=2).max() <= GREY:
        raise KibitzError(
            "the photo is in black and white, so the tiles' colours cannot be told; "
            "take it in colour"
        )
