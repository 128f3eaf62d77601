"""Places in a row that hold a tile which cannot be read."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from kibitz.rummikub.vision.colours import colours_at, white_of
from kibitz.rummikub.vision.networks import NO_TILE, Networks
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright

MOST_STEPS = 3  # along a row, past the last tile that was read
# How likely the classifier must think a tile, in any place and in one of the tiles' plastic.
SOMETHING, IF_PLASTIC = 0.75, 0.02
SAME_PLASTIC = 0.16  # the most that the logarithms of two tiles' red, green and blue differ
BODY = [complex(x, y) for x in (-0.3, -0.1, 0.1, 0.3) for y in (-0.3, -0.1, 0.1, 0.3, 0.5)]
ABOVE, BELOW = ([complex(x, y) for x in (-0.3, 0, 0.3)] for y in (-0.9, 1.4))


def unread_places(
    pyramid: Pyramid, networks: Networks, tiles: Sequence[Pose], on_screen: bool
) -> list[Pose]:
    """On a screen a place must be of the tiles' plastic, since empty slots pass for tiles."""
    places, ends = list[Pose](), tiles
    for _ in range(MOST_STEPS):
        if not (bare := list(_beside(pyramid, ends, [*tiles, *places]))):
            break
        empty = networks.classify(pyramid, [place for place, _ in bare]).orientations[:, NO_TILE]
        ends = [
            place
            for (place, plastic), chance in zip(bare, 1 - empty, strict=True)
            if (chance > IF_PLASTIC if plastic else chance > SOMETHING and not on_screen)
        ]
        places += ends
    return places


def _beside(
    pyramid: Pyramid, ends: Sequence[Pose], tiles: Sequence[Pose]
) -> Iterator[tuple[Pose, bool]]:
    """Each place beside one of the `ends` that no tile covers, and whether it is of plastic."""
    given: list[Pose] = []
    for tile, side in product(ends, (-1.03, 1.03)):
        place = tile.outer(upright(side, 1))
        near = [other for other in tiles if abs(other.centre - place.centre) < 3 * tile.longer]
        spots = [place.at(step) for step in (0, 0.3j, 0.15 * side)]
        if not any(other.covers(spot) for other in (*near, *given) for spot in spots):
            given.append(place)
            yield place, _is_plastic(pyramid, place, tile, near)


def _is_plastic(pyramid: Pyramid, place: Pose, tile: Pose, near: Sequence[Pose]) -> bool:
    """Whether a place has the colour of the tile beside it, and is no part of some pale surface."""
    white = white_of(pyramid, tile)

    def share(points: Sequence[complex]) -> float:
        bare = [at for at in points if not any(other.covers(place.at(at)) for other in near)]
        shades = np.log(colours_at(pyramid, place, bare).reshape(-1, 3) / white)
        return float((np.abs(shades).max(axis=1) < SAME_PLASTIC).sum() / max(len(bare), 2))

    further = [at + 1.6 * place.locate(2 * place.centre - tile.centre).real for at in BODY]
    return share(BODY) > 0.5 and max(share(ABOVE), share(BELOW), share(further)) < 0.4
