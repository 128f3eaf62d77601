"""The slabs of a sweep, and the passes that solve one of them.

A slab's **number** has a bit for each card that its talon may hold, with the highest card as the
lowest bit. The slab reads the slice of each card in its talon, and writes one for each other card.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import members
from kibitz.core.runtime.machine import Answer, Task, in_threads
from kibitz.shed.exact.solver import PER_BYTE, Masks, Scope, Scores, subsets
from kibitz.shed.exact.sweep.kernels import PAGE_BITS, Slab
from kibitz.shed.exact.sweep.simd import HAND, LANES, LOW_CARDS, OPPONENT, TALON
from kibitz.shed.exact.sweep.slices import TOP_CARDS
from kibitz.shed.exact.sweep.steps import (
    CLEAR,
    COPY_SCORES,
    EVERY_STEP,
    IMPROVE,
    WRITE_SLICES,
    Output,
    run_steps,
)
from kibitz.shed.exact.sweep.vectors import (
    BYTES,
    LOW,
    LOW_HAND,
    LOW_OPPONENT,
    LOW_PILE,
    LOW_TALON,
    OUTCOMES,
    PLACE,
    SCORES,
    Vectors,
    mask,
    new_vectors,
    vector_bytes,
    vectors_of,
)
from kibitz.shed.exact.value import LOSS, WIN, as_stored

VECTORS_PER_CALL = 1e6  # keeps a kernel's call short enough for Ctrl-C
MOST_PASSES = 16  # a slab seldom needs more, so if so many fit in a call, it is solved in one
WORTH_SHARING = 10  # free cards; a smaller slab is done before threads have started
WORTH_SHARING_PASSES = 13  # a smaller slab's scores stay in one core's cache, if it works alone
# The longest distance is 110 with 15 cards, and 150 with 16; under normal play it is less.
MOST_CARDS_IN_BYTES = 15
NO_PAGES, NO_SCORES = np.empty(0, np.int64), np.empty(0, np.int16)


class Threads(NamedTuple):
    """The threads that share one slab's work."""

    size: int
    check: Callable[[], None]  # raises if the work is no longer wanted

    def map(self, work: Callable[[Task], Answer], tasks: Iterable[Task]) -> list[Answer]:
        def checked(task: Task) -> Answer:
            self.check()
            return work(task)

        return list(in_threads(checked, tasks, self.size))

    def for_slab(self, free: int, least: int = WORTH_SHARING) -> "Threads":
        return self if free >= least else self._replace(size=1)


class Slabs:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.high = scope.deck.size - LOW_CARDS  # how many cards are not in the lanes
        self.cards = sorted(members(scope.talon & ~LOW), reverse=True)  # for each bit of a number
        small = scope.deck.size <= MOST_CARDS_IN_BYTES
        self.kind = OUTCOMES if scope.outcome_only else BYTES if small else SCORES
        self.vector_bytes = vector_bytes(self.kind)
        self.page_bytes = self.vector_bytes << PAGE_BITS

    @cached_property
    def talons(self) -> Masks:
        return subsets(self.scope.talon & ~LOW, from_the_top=True)

    def free(self, start: int, stop: int) -> Masks:
        """How many cards each of these slabs has outside its talon and the lanes."""
        return self.high - np.bitwise_count(self.talons[start:stop]).astype(np.int64)

    def slice_sizes(self, start: int, stop: int) -> Masks:
        """By slab and bit, the pages of the slice that it reads or writes."""
        free = self.scope.deck.cards & ~LOW & ~self.talons[start:stop]
        sizes = np.empty((len(free), len(self.cards)), np.int64)
        for bit, card in enumerate(self.cards):
            below = np.bitwise_count(free & (1 << card) - 1).astype(np.int64)
            vectors = 3**below << np.bitwise_count(free >> card + 1)
            sizes[:, bit] = -(-vectors >> PAGE_BITS)
        return sizes

    def new_table(self, start: int, stop: int) -> tuple[NDArray[Any], list[NDArray[Any]]]:
        """Room for some slabs' scores: the whole, and each slab's part of it."""
        low_talons = subsets(self.scope.talon & LOW)
        free = self.free(start, stop)[:, None] + LOW_CARDS - np.bitwise_count(low_talons)
        ends = np.cumsum(np.maximum(1 << free, PER_BYTE).sum(1))
        if self.scope.outcome_only:
            ends //= PER_BYTE
        table = np.zeros(ends[-1], np.uint8 if self.scope.outcome_only else np.int16)
        return table, np.split(table, ends[:-1])

    def new_buffer(self, free: int) -> Vectors:
        """Room to work on any slab with up to so many free cards."""
        return new_vectors((4 << free) + _stack_size(free), self.kind)

    def slab(self, number: int, buffer: Vectors, slices: Vectors, pages: list[Masks]) -> Slab:
        """`pages` lists the pages of each card's slice; a slice with none is not written."""
        starts = accumulate(map(len, pages), initial=0)
        first_page = {c: at for c, at, p in zip(self.cards, starts, pages, strict=False) if len(p)}
        talon = int(self.talons[number])
        free_above, talon_pages, free_pages = [], [], list[int]()
        for card in reversed(range(LOW_CARDS, self.scope.deck.size)):
            if talon >> card & 1:
                free_above.append(len(free_pages))
                talon_pages.append(first_page[card])
            else:
                free_pages.append(first_page.get(card, -1))
        hands = 1 << len(free_pages)
        return Slab(
            free=len(free_pages),
            is_endgame=not talon,
            has_readers=max(free_pages, default=-1) >= 0,
            scores=buffer[:hands],
            searched=buffer[hands : 2 * hands],
            pick_ups=buffer[2 * hands : 4 * hands],
            stack=buffer[4 * hands :],
            masks=self._masks,
            slices=slices,
            pages=np.concatenate([NO_PAGES, *pages]),
            free_above=np.array(free_above, np.int64),
            talon_pages=np.array(talon_pages, np.int64),
            free_pages=np.array(free_pages, np.int64),
            ternary=self._ternary,
        )

    def solve(
        self,
        slab: Slab,
        table: NDArray[Any],
        threads: Threads,
        after_pass: Callable[[int], None] = lambda passes: None,
    ) -> None:
        """Settle a slab, and write its slices and its part of the table.

        If it is a large one, `after_pass` is told how many passes there have been.
        """
        outcome_only = self.scope.outcome_only
        scores = np.zeros(len(table) * PER_BYTE, np.int16) if outcome_only else table
        # A thread that reads a score just before another improves it only finds out a pass later.
        passing = threads.for_slab(slab.free, WORTH_SHARING_PASSES)
        at_once = 1 if passing.size > 1 else max(1, int(VECTORS_PER_CALL / 3**slab.free))
        if at_once >= MOST_PASSES and threads.size == 1:
            self._run(EVERY_STEP, slab, threads, -1, scores)
        else:
            self._run(CLEAR, slab, threads)
            passes = 0
            while self._run(IMPROVE, slab, passing, at_once):
                after_pass(passes := passes + at_once)
            self._run(WRITE_SLICES, slab, threads)
            self._run(COPY_SCORES, slab, threads, scores=scores)
        if outcome_only:
            table[:] = as_stored(scores, outcome_only)

    def write_slices(self, slab: Slab, threads: Threads) -> None:
        """For a slab that is solved, but has not yet written these slices."""
        self._run(WRITE_SLICES, slab, threads)

    def _run(
        self, steps: int, slab: Slab, threads: Threads, passes: int = 0, scores: Scores = NO_SCORES
    ) -> bool:
        """`run_steps`, in parts if they are long. With -1 passes, it goes on until none changes."""
        endings = self._endings if slab.is_endgame else None
        output = Output(*self._lanes[slab.free], scores, np.empty(LANES, np.int16))
        fewest = 1 if threads.size == 1 else 4 * threads.size
        parts = max(fewest, int(3**slab.free / VECTORS_PER_CALL))
        if parts == 1 or steps not in (IMPROVE, WRITE_SLICES):
            threads.check()
            return run_steps(steps, slab, endings, output, slab.stack, 0, 1, passes)

        def call(part: int) -> bool:
            stack = new_vectors(_stack_size(slab.free), self.kind)
            return run_steps(steps, slab, endings, output, stack, part, parts, passes)

        return any(threads.map(call, range(parts)))

    @cached_property
    def _ternary(self) -> Masks:
        numbers = np.zeros(1, np.int64)
        for digit in range(self.high if self.cards else 0):
            numbers = np.concatenate([numbers, numbers + 3**digit])
        return numbers

    @cached_property
    def _masks(self) -> Vectors:
        playable = [*np.isin(PLACE, (HAND, TALON)), *np.isin(PLACE, (OPPONENT, TALON))]
        selected = np.array([*playable, LOW_PILE > 0, LOW_OPPONENT == LOW])
        # Lanes outside the scope start as wins, which no search spends time on.
        outside = LOW_TALON & ~self.scope.talon > 0
        return vectors_of([*mask(selected), np.where(outside, WIN, 0)], self.kind)

    @cached_property
    def _endings(self) -> Vectors | None:
        if not self.scope.deck.normal_play:
            return None
        out = np.array([LOW_HAND | LOW_TALON == 0, LOW_OPPONENT | LOW_TALON == 0])
        return vectors_of([*mask(out), *np.where(out[::-1], LOSS, WIN)], self.kind)

    @cached_property
    def _lanes(self) -> list[tuple[NDArray[np.uint8], Masks]]:
        """The `lanes` and `runs` of `copy_scores`, for each count of free cards."""
        by_talon = [
            sorted(np.flatnonzero((low == LOW_TALON) & (LOW_PILE == 0)), key=LOW_HAND.__getitem__)
            for low in subsets(self.scope.talon & LOW)
        ]
        lanes, counts = np.concatenate(by_talon).astype(np.uint8), np.array([*map(len, by_talon)])
        sizes = np.maximum(counts << np.arange(self.high + 1)[:, None], PER_BYTE)
        return [(lanes, np.column_stack([counts, np.cumsum(row) - row])) for row in sizes]


def _stack_size(free: int) -> int:
    """Enough for either kernel."""
    return int((free + 3 << TOP_CARDS) + 3**TOP_CARDS)
