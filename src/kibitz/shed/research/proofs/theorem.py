"""The ways to share a suit's top cards that win a deal for every N, however the others lie."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.errors import check_range
from kibitz.core.native.bits import members
from kibitz.core.native.jit import small_work
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import require_memory
from kibitz.shed.research.proofs.cases import MIDDLE, STRONG, WEAK, Case, at_least, exactly
from kibitz.shed.research.proofs.induction import Proof

USUAL_TOP, MOST_TOP = 10, 24
FEW = 3  # where the inductions on the strong and the middle cards start; later would prove no more
NONE, SOME = exactly(0), at_least(1)

Patterns = NDArray[np.bool_]  # by the top cards that a player holds, as a mask


class WinnersJson(TypedDict):
    leader: int
    second: int


class MixedJson(WinnersJson):
    own_low_cards: int
    other_low_cards: int


class WeakestJson(TypedDict):
    leader: list[list[str]]
    second: list[list[str]]


class TheoremJson(WinnersJson):
    top: int
    patterns: int
    from_cards: int
    mixed: MixedJson
    weakest: WeakestJson


@dataclass(frozen=True, eq=False)
class Theorem:
    """Which sets of the `top` cards win every deal of `from_cards` cards or more.

    Each array has an entry for each set that the winner may hold. Its bit 0 is the lowest top card.
    """

    top: int
    from_cards: int
    leader: Patterns = field(repr=False)
    second: Patterns = field(repr=False)
    # Those that win if each player has some of the lower cards, as in nearly every large deal:
    mixed_leader: Patterns = field(repr=False)
    mixed_second: Patterns = field(repr=False)
    mixed_case: Case = field(repr=False)
    proof: Proof = field(repr=False)

    def to_json(self) -> TheoremJson:
        """The answer of `kibitz shed prove`."""
        return {
            "top": self.top,
            "patterns": 1 << self.top,
            "leader": int(self.leader.sum()),
            "second": int(self.second.sum()),
            "from_cards": self.from_cards,
            "mixed": {
                "leader": int(self.mixed_leader.sum()),
                "second": int(self.mixed_second.sum()),
                "own_low_cards": self.mixed_case[WEAK][0],
                "other_low_cards": self.mixed_case[MIDDLE][0],
            },
            "weakest": {"leader": self._named(self.leader), "second": self._named(self.second)},
        }

    def _named(self, patterns: Patterns) -> list[list[str]]:
        names = [*(f"N-{below}" for below in range(self.top - 1, 0, -1)), "N"]
        return [[names[card] for card in members(held)] for held in weakest(patterns)]


def prove(top: int = USUAL_TOP) -> Theorem:
    """Find the ways to share the `top` cards of a suit that win a deal, for every large N.

    >>> answer = prove(5).to_json()
    >>> answer["leader"], answer["patterns"], answer["weakest"]["second"]
    (2, 32, [['N-3', 'N-2', 'N-1', 'N']])
    """
    check_range("top", top, 1, MOST_TOP)
    # The most weak cards that Ann keeps beside strong ones, and how far she may fall behind on
    # her way to the next middle card. Larger numbers prove no more, as far as they were tried.
    most_weak, slack = max(3, top - 2), max(2, (top + 1) // 2)
    low_cards = max(most_weak + FEW + 2, slack + FEW + 3)
    cases = (most_weak + 1) * (most_weak + 2 * FEW + 6) // 2 + 3 * slack + 2 * FEW + 6
    require_memory((cases + 5 * most_weak) * (4 << top), f"a proof for {top} top cards")
    with small_work(2e-3 * cases * 2**top), progress.task("Proving", cases) as advance:
        proof = Proof(top, low_cards, advance)
        _with_strong_cards(proof, most_weak)
        mixed_case = _without_strong_cards(proof, slack)
    always = np.logical_and.reduce([proof.known(case) for case in every_deal(mixed_case)])
    mixed = proof.known(mixed_case) > 0
    patterns = always[::2], always[1::2], mixed[::2], mixed[1::2]
    return Theorem(top, top + low_cards, *patterns, mixed_case, proof)


def _with_strong_cards(proof: Proof, most_weak: int) -> None:
    """Ann has few weak cards, and sheds her strong ones. At the end she holds every low card."""
    few_weak = range(most_weak + 1)
    for strong in range(FEW + 1):
        proof.settle([(exactly(weak), SOME, exactly(strong)) for weak in few_weak])
    many = [(exactly(weak), at_least(most_weak + 2 - weak), at_least(FEW)) for weak in few_weak]
    proof.induct(STRONG, many, [])
    few = [(weak, middle) for weak in few_weak for middle in range(most_weak + 1 - weak, 0, -1)]
    proof.settle([*((exactly(w), exactly(m), SOME) for w, m in few), (NONE, NONE, SOME)])


def _without_strong_cards(proof: Proof, slack: int) -> Case:
    """Ann collects Bob's low cards, or sheds her own if he prefers. Returns the widest case."""
    proof.settle([(SOME, exactly(middle), NONE) for middle in range(1, FEW + slack + 1)])
    behind = [
        (at_least(slack + 1 - by), at_least(FEW + 1 + by), NONE) for by in range(1, slack + 1)
    ]
    proof.induct(MIDDLE, [(at_least(slack + 2), at_least(FEW), NONE)], behind)
    proof.settle([(exactly(weak), SOME, NONE) for weak in range(slack + 1, -1, -1)])
    widest = at_least(slack + 1), at_least(FEW + 2), NONE
    proof.induct(WEAK, [widest], [])
    proof.settle([(SOME, exactly(middle), NONE) for middle in range(FEW + 1, 0, -1)])
    return widest


def every_deal(widest: Case) -> list[Case]:
    """Cases that cover all deals: the widest, and those with too few weak or middle cards."""
    few_weak = [(exactly(weak), SOME, NONE) for weak in range(widest[WEAK][0])]
    few_middle = [(SOME, exactly(middle), NONE) for middle in range(widest[MIDDLE][0])]
    return [widest, *few_weak, *few_middle]


def weakest(patterns: Patterns) -> list[int]:
    """Those that no swap of a card for the opponent's next lower one keeps among them."""
    lowest = patterns.copy()
    for card in range(len(patterns).bit_length() - 2):
        lowest.reshape(-1, 4, 1 << card)[:, 2] &= ~patterns.reshape(-1, 4, 1 << card)[:, 1]
    return np.flatnonzero(lowest).tolist()
