"""What every solver is given, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.native.bits import members
from kibitz.core.runtime.machine import size_text, time_text
from kibitz.core.runtime.progress import Advance
from kibitz.shed.rules.position import Deck

Masks = NDArray[np.int64]
Scores = NDArray[np.int16]

PER_BYTE = 4  # outcomes; no layer is given less room than this, so that each starts on a byte


@dataclass(frozen=True)
class Scope:
    """The layers of a deck whose talon lies within `talon`."""

    deck: Deck
    talon: int
    outcome_only: bool

    @property
    def is_whole(self) -> bool:
        return self.talon == self.deck.cards

    @property
    def table_bytes(self) -> float:
        scores = 2.0**self.deck.size * 1.5 ** self.talon.bit_count()
        return scores / PER_BYTE if self.outcome_only else 2 * scores

    def covers(self, other: "Scope") -> bool:
        precise_enough = other.outcome_only or not self.outcome_only
        return self.deck == other.deck and not other.talon & ~self.talon and precise_enough

    def __str__(self) -> str:
        name = f"the deck {self.deck}" if self.deck.spec[0] != "{" else str(self.deck)
        if self.is_whole:
            return name
        cards = self.talon.bit_count()
        return f"{name} with a talon of {cards}" if cards else f"{name} with no talon"


@dataclass(frozen=True)
class Cost:
    """An estimate: seconds on two cores of a recent server, and bytes."""

    seconds: float
    memory: float
    disk: float
    positions: float  # that the table will answer for

    def __str__(self) -> str:
        disk = f", and up to {size_text(self.disk)} of disk" if self.disk else ""
        return f"about {time_text(self.seconds)} with {size_text(self.memory)} of memory{disk}"


class Solver(ABC):
    """Scores the empty-pile positions of a scope, a stage at a time.

    A layer's scores are indexed by the mover's hand, packed over the cards outside the talon.
    """

    name: ClassVar[str]
    checkpoint_layout: ClassVar[int] = 1  # the version of what `carry` gives

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @abstractmethod
    def estimate(self) -> tuple[float, float]:
        """Seconds, and bytes of working memory. Quick for a scope of any size."""

    @abstractmethod
    def order(self) -> Masks:
        """Every layer's talon, in the order in which they are solved."""

    @abstractmethod
    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        """Each stage's layers end to end, as a table holds them. The work adds up to 1.

        To resume, give the number of layers done and what `carry` gave after the last of them.
        """

    def carry(self) -> Iterator[NDArray[Any]]:
        """Between two stages: all that the later ones need from the earlier."""
        return iter(())

    @cached_property
    def offsets(self) -> Masks:
        """Where each layer starts among the scores, in the order of solving, and then the end."""
        free = self.scope.deck.size - np.bitwise_count(self.order()).astype(np.int64)
        return np.concatenate([[0], np.cumsum(np.maximum(1 << free, PER_BYTE))])

    def starts(self) -> Masks:
        """The offsets, by talon: a table's index."""
        return self.offsets[np.argsort(self.order())]


@lru_cache(maxsize=256)
def positions(deck: Deck, talon: int, lowest: int = 0) -> float:
    """How many positions have their talon within `talon`, if the `lowest` cards are ignored."""
    # Putting a card in the pile takes away its 3 other places, or 2 if it is never in the talon.
    piles_up_to = [0.0] * lowest
    for card in range(lowest, deck.size):
        under = members(deck.below[card]) if deck.rule == "strict" else range(card)
        piles_up_to.append((1 + sum(piles_up_to[c] for c in under)) / (2 + (talon >> card & 1)))
    empty_piles = 2.0 ** (deck.size - lowest) * 1.5 ** (talon >> lowest).bit_count()
    return float(empty_piles * (1 + sum(piles_up_to)))


def subsets(cards: int, from_the_top: bool = False) -> Masks:
    """Every subset of some cards, in binary order. `from_the_top` reverses the cards' weights."""
    sets = np.zeros(1, np.int64)
    for card in sorted(members(cards), reverse=from_the_top):
        sets = np.concatenate([sets, sets | 1 << card])
    return sets
