"""The lines of a theorem's certificate: just those claims of its proof that the result rests on.

The proof is read backwards. A claim that is needed is dropped if a weaker hand's is kept and comes
early enough, since the checker knows that a higher card never hurts.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from heapq import heappop, heappush
from math import inf

from kibitz.core.native.bits import members
from kibitz.core.runtime import progress
from kibitz.shed.research.proofs.cases import (
    ANN_TAKES_ONE,
    LOW_CARDS,
    MIDDLE,
    Case,
    exit_of,
    kinds_held,
    worth_trying,
)
from kibitz.shed.research.proofs.induction import INHERITED, Proof, Step, base_of, successor_of

Need = tuple[Case, int]  # a claim
COUNTS = "weak", "middle", "strong"
FIELD = 6  # bits for each of a hand's running totals, the highest being a guard


def lines_of(proof: Proof, goals: list[Need]) -> list[str]:
    """A proof of these claims, in the order in which it is checked."""
    earlier = copy(proof)
    earlier.steps = list(proof.steps)
    needs = defaultdict[Step, set[Need]](set)

    def need_earlier(case: Case, claim: int) -> None:
        step, at = next(fact for fact in earlier.facts(case) if fact[0].conclusions[fact[1]][claim])
        needs[step].add((at, claim))

    for goal in goals:
        need_earlier(*goal)
    lines: list[str] = []
    with progress.task("Writing the certificate", len(proof.steps)) as advance:
        while earlier.steps:
            step = earlier.steps.pop()
            pruner = _Pruner(earlier, step, needs[step])
            lines = [*pruner.lines(), *lines]
            for need in pruner.inherited:
                need_earlier(*need)
            advance(1)
    return lines


class _Pruner:
    """One step. A claim's **time** is its place in the order in which they were proved."""

    def __init__(self, earlier: Proof, step: Step, conclusions: set[Need]) -> None:
        self._earlier, self._step, self._top = earlier, step, earlier.top
        self._tables = {case: stamps.data for case, stamps in earlier.tables(step).items()}
        self.inherited = set[Need]()
        self._waiting: list[tuple[float, Need]] = []  # a heap: assumptions, then the latest first
        self._deadlines: dict[Need, float] = {}  # the time by which each is needed
        self._kept = defaultdict[tuple[Case, int, int], list[tuple[int, float]]](list)
        self._chosen: list[tuple[float, Need]] = []
        self._guards = sum(1 << FIELD * card + FIELD - 1 for card in range(self._top))
        for case, claim in conclusions:
            self._need(case, claim, inf)
        while self._waiting:
            self._consider(*heappop(self._waiting)[1])

    def lines(self) -> Iterator[str]:
        count = self._step.count
        yield from [] if count is None else [f"induct {COUNTS[count]}"]
        for _, (case, claim) in sorted(self._chosen):
            counts = (f"{least}{'+' * (most == inf)}" for least, most in case)
            places = "".join("ba"[claim >> card + 1 & 1] for card in range(self._top))
            word = "assume " * (case in self._step.assumed)
            yield f"{word}{'AB'[claim & 1]} {' '.join(counts)} {places}"
        yield from [] if count is None else ["end"]

    def _time(self, case: Case, claim: int) -> float:
        """0 for a claim from outside the step, and infinite for one that was never proved."""
        stamp = self._tables[case][claim]
        if stamp <= INHERITED:
            return 0 if stamp else inf
        return (stamp << self._top + 1) - claim if case in self._step.proved else 0

    def _need(self, case: Case, claim: int, deadline: float) -> None:
        is_assumed = case in self._step.assumed and self._step.assumed[case][claim]
        if not (time := self._time(case, claim)) and not is_assumed:
            self.inherited.add((case, claim))
        elif (case, claim) not in self._deadlines or deadline < self._deadlines[case, claim]:
            self._deadlines[case, claim] = deadline
            heappush(self._waiting, (-inf if is_assumed else -time, (case, claim)))

    def _consider(self, case: Case, claim: int) -> None:
        totals = sum(((claim >> card + 1).bit_count()) << FIELD * card for card in range(self._top))
        kept, guards = self._kept[case, claim & 1, (claim >> 1).bit_count()], self._guards
        deadline, time = self._deadlines[case, claim], self._time(case, claim)
        if any(
            at < deadline and (totals | guards) - weaker & guards == guards for weaker, at in kept
        ):
            return
        kept.append((totals, time))
        self._chosen.append((time, (case, claim)))
        if (count := self._step.count) is not None and case in self._step.assumed:
            self.inherited.add((base_of(case, count), claim))
            self._need(successor_of(case, count), claim, inf)
        else:
            for reason in self._reasons(case, claim, time):
                self._need(*reason, time)

    def _reasons(self, case: Case, claim: int, time: float) -> list[Need]:
        """The earlier claims that it follows from."""
        targets, kinds, held = self._earlier.targets(case), kinds_held(case), claim >> 1
        for card in members(held if kinds >> MIDDLE & 1 else 0):
            if self._time(targets[ANN_TAKES_ONE], fewer := claim - (2 << card)) < time:
                return [(targets[ANN_TAKES_ONE], fewer)]

        def ends(hand: int, other: int, pile: int, anns_move: bool) -> list[Need] | None:
            """Where the trick may end if Ann plays well, or None if she cannot force that."""
            found = []
            if pile:
                tops = (hand | pile if anns_move else other) >> LOW_CARDS
                end = targets[exit_of(pile, anns_move)], 2 * tops + anns_move
                if (self._time(*end) < time) == anns_move:
                    return [end] if anns_move else None
                found = [] if anns_move else [end]
            for card in members(worth_trying(hand) >> pile.bit_length() << pile.bit_length()):
                after = ends(other, hand ^ 1 << card, pile | 1 << card, not anns_move)
                if (after is not None) == anns_move:
                    return after
                found += after or []
            return None if anns_move else found

        ann = held << LOW_CARDS | kinds & ~(1 << MIDDLE)
        bob = ((1 << self._top) - 1 ^ held) << LOW_CARDS | kinds & 1 << MIDDLE
        return (ends(bob, ann, 0, False) if claim & 1 else ends(ann, bob, 0, True)) or []
