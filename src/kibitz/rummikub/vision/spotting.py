"""Every tile in a picture, and what it looks like by itself."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from kibitz.rummikub.vision.networks import NO_TILE, Floats, Networks
from kibitz.rummikub.vision.places import BOTTOM, Place, Pyramid, upright

WORTH_A_LOOK = 0.15  # the finder's chance of a numeral
MOST_LOOKS = 400
CERTAIN = 0.99
SMALLEST_LEVEL = 40  # pixels
NARROWEST = 8  # pixels to a tile
# Slightly different views, whose mean is steadier than any one.
VIEWS = upright(0, 1), upright(0.03j, 0.9 + 0.04j), upright(-0.03j, 1.1 - 0.04j)


class Sighting(NamedTuple):
    place: Place
    presence: float  # the chance that it is a tile
    upright: float  # the chance that `place` has it the right way up
    ranks: Floats  # their chances if it has, and in a second row if it has not
    colours: Floats


def spot(pyramid: Pyramid, networks: Networks) -> list[Sighting]:
    """Everything that is more likely a tile than not."""
    guesses, halvings = [], 0
    while min((level := pyramid.level(halvings)).size) >= SMALLEST_LEVEL:
        for chance, place in networks.find(np.asarray(level), WORTH_A_LOOK):
            guesses.append((chance, Place(*(part * 2**halvings for part in place))))
        halvings += 1
    guesses.sort(key=lambda guess: -guess[0])
    del guesses[20 * MOST_LOOKS :]
    distinct = _distinct([place for _, place in guesses])
    guesses = [guesses[index] for index in distinct[:MOST_LOOKS]]
    if not guesses:
        return []
    places = _set_upright(pyramid, networks, [place for _, place in guesses])
    kept = [(chance, place) for (chance, _), place in zip(guesses, places, strict=True) if place]
    if not kept:
        return []
    sightings = [seen for seen in _examine(pyramid, networks, kept) if seen.presence > 0.5]
    return _of_one_size(_uncovered(sightings))


def _distinct(places: Sequence[Place]) -> list[int]:
    """The places that do not lie on an earlier one of about their size."""
    centres = np.array([place.centre for place in places])
    widths = np.array([place.width for place in places])
    free, kept = np.ones(len(places), bool), []
    for index, place in enumerate(places):
        if free[index]:
            kept.append(index)
            on_it = np.abs(centres - place.centre) < 0.45 * place.width
            free &= ~(on_it & (np.abs(np.log(widths / place.width)) < 0.35))
    return kept


def _set_upright(pyramid: Pyramid, networks: Networks, places: list[Place]) -> list[Place | None]:
    """Each place turned and corrected by the namer, or None if it plainly holds no tile."""
    ahead = networks.name(pyramid, places).stances
    behind = networks.name(pyramid, [place.turned(-1) for place in places]).stances
    turns = (ahead[:, :NO_TILE] + np.roll(behind[:, :NO_TILE], 2, axis=1)).argmax(axis=1)
    turned = [place.turned(1j ** int(turn)) for place, turn in zip(places, turns, strict=True)]
    empty = np.minimum(ahead[:, NO_TILE], behind[:, NO_TILE]) > 0.95
    return [
        None if nothing or place.width < NARROWEST else place
        for place, nothing in zip(networks.name(pyramid, turned).places, empty, strict=True)
    ]


def _examine(
    pyramid: Pyramid, networks: Networks, guesses: list[tuple[float, Place]]
) -> Iterable[Sighting]:
    views = [networks.name(pyramid, [place.outer(view) for _, place in guesses]) for view in VIEWS]
    turned = networks.name(pyramid, [place.turned(-1) for _, place in guesses])
    stances = np.mean([view.stances for view in views], axis=0)
    ranks = np.mean([view.ranks for view in views], axis=0)
    colours = np.mean([view.colours for view in views], axis=0)
    for index, (found, _) in enumerate(guesses):
        ahead, behind = stances[index], turned.stances[index]
        right, wrong = np.sqrt(ahead[0] * behind[2]), np.sqrt(ahead[2] * behind[0])
        yield Sighting(
            place=Place(*np.mean([view.places[index] for view in views], axis=0).tolist()),
            presence=_both(float((1 - ahead[NO_TILE]) * np.sort(ranks[index])[-2:].sum()), found),
            upright=float(right / (right + wrong)),
            ranks=np.stack([ranks[index], turned.ranks[index]]),
            colours=colours[index],
        )


def _both(named: float, found: float) -> float:
    """The chance that the two networks' chances come to together."""
    named, found = min(named, 0.995), min(found, 0.995)
    return named * found / (named * found + (1 - named) * (1 - found))


def _uncovered(sightings: list[Sighting]) -> list[Sighting]:
    """Where two share a spot, the likelier; of two sure ones, the 12 and not its 1."""
    kept: list[Sighting] = []
    for seen in sorted(sightings, key=lambda s: (-min(s.presence, CERTAIN), -s.place.width)):
        if not any(_covers(other.place, seen.place) for other in kept):
            kept.append(seen)
    return kept


def _covers(tile: Place, other: Place) -> bool:
    """A rack's next tier may lie over a tile's foot, but something small there is its logo."""
    at = tile.locate(other.centre)
    foot = BOTTOM if other.width < 0.75 * tile.width else 0.45
    on_it = abs(at.real) < 0.55 and -0.45 < at.imag < foot
    return on_it or abs(other.locate(tile.centre)) < 0.45


def _of_one_size(sightings: list[Sighting]) -> list[Sighting]:
    """A tile is the size of the sure ones near it; print on a box or a pad is any size."""
    sure = [seen.place for seen in sightings if seen.presence > CERTAIN]

    def fits(seen: Sighting) -> bool:
        near = sorted(sure, key=lambda place: abs(place.centre - seen.place.centre))[:5]
        ratio = seen.place.width / median(place.width for place in near)
        return max(ratio, 1 / ratio) < (2.5 if seen.presence > CERTAIN else 1.5)

    return list(filter(fits, sightings)) if sure else sightings
