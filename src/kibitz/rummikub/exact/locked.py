"""Every meld that can hold locked melds, for the integer programme."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from kibitz.rummikub.rules.locks import exchanges
from kibitz.rummikub.rules.melds import Faces, Meld
from kibitz.rummikub.rules.tiles import JOKER, Tile


class Placement(NamedTuple):
    """One way for a locked meld to stay locked."""

    number: int  # its place on the table
    meld: Meld
    places: frozenset[Tile]
    jokers: Faces  # the places that jokers still fill
    exchanged: Faces  # those that rack tiles have taken

    def fits(self, faces: Faces) -> bool:
        if not self.places.issubset(faces):
            return False
        # Only a run of all 13 ranks could hold the places without holding them side by side.
        first = faces.index(self.meld.faces[0]) if self.meld.is_run else None
        return first is None or faces[first : first + len(self.meld)] == self.meld.faces


def placements_of(number: int, meld: Meld, rack: Sequence[Tile]) -> Iterator[Placement]:
    real = [tile for tile in meld.tiles if tile != JOKER]
    for faces in combinations(exchanges(meld), len(meld.jokers)):
        at_hand = [face for face in faces if face in rack]
        for size in range(len(faces)):
            for exchanged in combinations(at_hand, size):
                jokers = tuple(face for face in faces if face not in exchanged)
                yield Placement(number, meld, frozenset((*real, *faces)), jokers, exchanged)


def releases(meld: Meld, rack: Sequence[Tile]) -> Iterator[Faces]:
    """The sets of rack tiles that would replace all of a meld's jokers, and so set it free."""
    return combinations([face for face in exchanges(meld) if face in rack], len(meld.jokers))


def disjoint_sets(placements: Sequence[Placement]) -> Iterator[tuple[Placement, ...]]:
    """Every choice of one or more placements that share no place."""
    for at, placement in enumerate(placements):
        yield (placement,)
        others = [
            other for other in placements[at + 1 :] if placement.places.isdisjoint(other.places)
        ]
        for held in disjoint_sets(others):
            yield (placement, *held)
