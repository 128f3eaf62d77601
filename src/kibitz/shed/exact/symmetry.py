"""Equal suits are interchangeable, so of the talons that differ only by that, one is solved."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.shed.exact.solver import Masks, subsets
from kibitz.shed.rules.position import Deck


class Symmetry(NamedTuple):
    """Its sets of cards leave out the deck's `lowest` cards, so bit 0 is the card after those."""

    images: NDArray[np.int32]  # by a way to exchange suits and a set, what it becomes
    ways: Masks  # by talon, the way that turns it into the one that is solved


def symmetry_of(deck: Deck, talon: int, lowest: int) -> Symmetry:
    """Of the talons within `talon`, those are solved whose equal suits are in ascending order."""
    talons, cards = subsets(talon >> lowest), deck.size - lowest
    goals = np.tile(np.arange(cards), (len(talons), 1))  # by talon, where each card goes
    for length, starts in _equal_suits(deck, talon, lowest):
        order = np.argsort(talons[:, None] >> starts & (1 << length) - 1, axis=1, kind="stable")
        for rank in range(length):
            goals[:, starts + rank] = starts[np.argsort(order)] + rank
    numbers: dict[tuple[int, ...], int] = {}
    ways = np.zeros(1 << cards, np.int64)
    ways[talons] = [numbers.setdefault(tuple(row), len(numbers)) for row in goals.tolist()]
    images = np.zeros((len(numbers), 1), np.int32)
    for goal in np.array([*numbers], np.int32).T:
        images = np.hstack([images, images | 1 << goal[:, None]])
    return Symmetry(images, ways)


def _equal_suits(deck: Deck, talon: int, lowest: int) -> list[tuple[int, Masks]]:
    """The groups of interchangeable suits, each as their length and the cards where they start.

    Suits of one card are left out: a deck may have so many that the ways would fill memory.
    """
    alike, first = defaultdict(list), lowest
    for card in range(lowest, deck.size):
        if card + 1 < deck.size and (deck.below[card + 1], deck.above[card]) == (
            deck.below[card] | 1 << card,
            deck.above[card + 1] | 2 << card,
        ):
            continue
        length = card + 1 - first
        in_talon = talon >> first & (1 << length) - 1
        alike[length, in_talon, deck.below[first], deck.above[card]].append(first - lowest)
        first = card + 1
    return [(key[0], np.array(starts)) for key, starts in alike.items() if key[0] > 1]
