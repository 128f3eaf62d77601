"""The solver for any deck. A stage is all the talons of one size, and needs only the one before.

Only piles that the rule can build take any room, and under the strict rule those are few. `cells`
is quicker, so this is used where most of that solver's lanes would be empty.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.runtime.machine import cores, in_threads
from kibitz.core.runtime.progress import Advance
from kibitz.shed.exact.general_kernels import Stage, lay_out, settle
from kibitz.shed.exact.solver import PER_BYTE, Masks, Solver, positions, subsets
from kibitz.shed.exact.value import as_stored
from kibitz.shed.rules.position import Deck

SMALLEST_TASK, LARGEST_TASK = 1e5, 1e6  # positions, unless one talon has more
TASKS_PER_THREAD = 3
POSITIONS_PER_CALL = 5e7  # keeps a kernel's call short enough for Ctrl-C


class General(Solver):
    name = "general"

    def estimate(self) -> tuple[float, float]:
        deck, talon = self.scope.deck, self.scope.talon
        total, endgames = positions(deck, talon), positions(deck, 0)
        kept = total * min(1.0, 2.1 / (talon.bit_count() + 1) ** 0.5)  # the two largest levels
        index = 8 * 2.0**deck.size * (3 + 0.5 * 1.5 ** talon.bit_count())
        return 2e-8 * total + 3e-7 * endgames + index * 5e-9, 2 * kept + index

    def order(self) -> Masks:
        return np.concatenate(self._talons)

    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        total = positions(self.scope.deck, self.scope.talon)
        done = int((np.cumsum([*map(len, self._talons)]) <= done).sum())  # from layers to stages
        self._last = Stage(
            np.empty(0, np.int64), np.empty((0, 0), np.int64), np.empty(0, np.int16), False
        )
        for talons in self._talons[:done]:
            self._last = self._new_stage(talons)
            advance(len(self._last.runs) / total)
        if carried is not None:
            self._last = self._last._replace(runs=carried.read())
        for talons in self._talons[done:]:
            stage = self._new_stage(talons)
            self._solve(stage, lambda amount: advance(amount / total))
            self._last = stage
            yield self._empty_piles(stage)

    def carry(self) -> Iterator[NDArray[Any]]:
        yield self._last.runs

    def _new_stage(self, talons: Masks) -> Stage:
        deck = self.scope.deck
        starts = np.empty((len(talons), 1 << deck.size - int(talons[0]).bit_count()), np.int64)
        length = lay_out(talons, deck.cards, self._allowed, starts)
        return Stage(talons, starts, np.zeros(length, np.int16), deck.normal_play)

    def _solve(self, stage: Stage, advance: Advance) -> None:
        def work(layers: Masks, passes: int, fresh: bool) -> int:
            return settle(stage, self._last, self.scope.deck.cards, self._allowed, layers, passes)

        settle_in_threads(work, len(stage.talons), len(stage.runs), advance)

    def _empty_piles(self, stage: Stage) -> NDArray[Any]:
        """A stage's part of the table: its runs for the empty pile, as the mover sees them."""
        hands = stage.starts.shape[1]
        rows = np.zeros((len(stage.talons), max(hands, PER_BYTE)), np.int16)
        for row, start in zip(rows, stage.starts[:, 0].tolist(), strict=True):
            row[:hands] = stage.runs[start : start + hands][::-1]
        return as_stored(-(rows + np.sign(rows)).ravel(), self.scope.outcome_only)

    @cached_property
    def _talons(self) -> list[Masks]:
        return by_size(self.scope.talon)

    @cached_property
    def _allowed(self) -> Masks:
        return allowed_on_piles(self.scope.deck, range(self.scope.deck.size))


def settle_in_threads(
    work: Callable[[Masks, int, bool], int], talons: int, total: float, advance: Advance
) -> None:
    """Settle a stage that has so many talons, and `total` positions.

    `work` is given the indices of some talons, the most passes to make, and whether these are their
    first. It moves those that are still changing to the front, and returns how many they are.
    """
    size, unsettled, fresh = total / talons, np.arange(talons), True
    passes = max(1, int(POSITIONS_PER_CALL / size))
    threads = cores() if total > SMALLEST_TASK else 1
    task_size = min(max(SMALLEST_TASK, total / (TASKS_PER_THREAD * threads)), LARGEST_TASK)
    step = max(1, int(task_size / size))

    def left_of(task: Masks) -> Masks:
        return task[: work(task, passes, fresh)]

    while len(unsettled):
        tasks = [unsettled[start : start + step] for start in range(0, len(unsettled), step)]
        left = []
        for task, rest in zip(tasks, in_threads(left_of, tasks), strict=True):
            advance(size * (len(task) - len(rest)))
            left.append(rest)
        unsettled, fresh = np.concatenate(left), False


def by_size(cards: int) -> list[Masks]:
    """The subsets of some cards with none of them, with one, and so on."""
    sets = subsets(cards)
    sizes = np.bitwise_count(sets)
    return [sets[sizes == size] for size in range(cards.bit_count() + 1)]


def allowed_on_piles(deck: Deck, cards: range) -> Masks:
    """For every set of some cards, what may be played on it as a pile; -1 if it cannot be one."""
    allowed = np.array([deck.cards], np.int64)
    for card in cards:
        on_top = allowed & deck.allowed(1 << card)
        fits = (allowed >= 0) & (allowed >> card & 1 == 1)
        allowed = np.concatenate([allowed, np.where(fits, on_top, -1)])
    return allowed
