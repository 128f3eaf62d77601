"""A proof about cases, built a step at a time. Each step proves all that it can."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from kibitz.core.runtime.progress import Advance
from kibitz.shed.research.proofs.cases import (
    CHANGES,
    Case,
    Change,
    Exits,
    Stamps,
    changed,
    contains,
    exactly,
    kinds_held,
    prove_more,
    tightened,
)

INHERITED = 1  # the stamp of a claim that an earlier step proved


@dataclass(eq=False)
class Step:
    """Claims, each of which follows in one trick from earlier ones.

    In an induction on a `count`, they may also follow from the claims `assumed`. Those are known
    for the count's least value and are among those proved for one more, so they hold for all.
    """

    proved: dict[Case, Stamps]
    count: int | None = None
    assumed: dict[Case, Stamps] = field(default_factory=dict)

    @property
    def conclusions(self) -> dict[Case, Stamps]:
        return self.proved if self.count is None else self.assumed


class Proof:
    """It is about the deals with `top` cards, and `low_cards` or more below those."""

    def __init__(self, top: int, low_cards: int, advance: Advance) -> None:
        self.top, self.low_cards, self._advance = top, low_cards, advance
        self.steps: list[Step] = []

    def facts(self, case: Case) -> Iterator[tuple[Step, Case]]:
        """The conclusions that cover a case, earliest first."""
        case = tightened(case, self.low_cards)
        return ((step, at) for step in self.steps for at in step.conclusions if contains(at, case))

    def known(self, case: Case) -> Stamps:
        """The claims that hold throughout a case."""
        stamps = np.zeros(2 << self.top, np.uint16)
        for step, at in self.facts(case):
            stamps |= step.conclusions[at] > 0
        return stamps

    def settle(self, cases: list[Case]) -> None:
        """Prove claims in some cases until no more follow."""
        self.steps.append(self._settled(cases, None, {}))
        self._advance(len(cases))

    def induct(self, count: int, over: list[Case], helpers: list[Case]) -> None:
        """Find all claims in the cases `over` that pass from one value of a count to the next.

        The proof of that may go by way of the cases `helpers`.
        """
        assumed = {case: self.known(base_of(case, count)) for case in over}
        successors = [successor_of(case, count) for case in over]
        while True:
            step = self._settled([*successors, *helpers], count, assumed)
            kept = {
                case: assumed[case] * (step.proved[after] > 0)
                for case, after in zip(over, successors, strict=True)
            }
            if all(np.array_equal(kept[case], assumed[case]) for case in over):
                break
            assumed = kept
        self.steps.append(step)
        self._advance(len(step.proved))

    def targets(self, case: Case) -> list[Case]:
        """Where each of `CHANGES` leads."""
        return [tightened(changed(case, change), self.low_cards) for change in CHANGES]

    def tables(self, step: Step) -> dict[Case, Stamps]:
        """The claims of every case that the next step's tricks lead to."""
        outside = {to for case in step.proved for to in self.targets(case)} - step.proved.keys()
        tables = {case: self.known(case) for case in outside}
        for case in outside & step.assumed.keys():
            tables[case] |= step.assumed[case]
        return step.proved | tables

    def _settled(self, cases: list[Case], count: int | None, assumed: dict[Case, Stamps]) -> Step:
        proved = {tightened(case, self.low_cards): self.known(case) for case in cases}
        step = Step(proved, count, assumed)
        targets, tables = {case: self.targets(case) for case in proved}, self.tables(step)
        stamp, stale = INHERITED + 1, dict.fromkeys(proved)  # a set that keeps its order
        while stale:
            del stale[case := next(iter(stale))]
            exits = cast(Exits, tuple(tables[target] for target in targets[case]))
            first = stamp
            while prove_more(exits, kinds_held(case), stamp):
                stamp += 1
                assert stamp < 2**16
            if stamp > first:
                stale |= {other: None for other in proved if case in targets[other][1:]}
            self._advance(0)
        return step


def base_of(case: Case, count: int) -> Case:
    """The part of a case in which a count has its least value."""
    return cast(Case, (*case[:count], exactly(case[count][0]), *case[count + 1 :]))


def successor_of(case: Case, count: int) -> Case:
    """A case with one more card of a kind, which comes from Bob or, if it is his, from Ann."""
    changes: tuple[Change, ...] = (1, -1, 0), (-1, 1, 0), (0, -1, 1)
    return changed(case, changes[count])
