"""The solver for one suit: threads that take slabs from a schedule and make passes over them."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.native.bits import members
from kibitz.core.runtime.machine import cores
from kibitz.core.runtime.progress import Advance
from kibitz.shed.exact.solver import Masks, Scope, Solver, subsets
from kibitz.shed.exact.sweep.kernels import Slab
from kibitz.shed.exact.sweep.schedule import Schedule
from kibitz.shed.exact.sweep.slabs import Slabs, Threads
from kibitz.shed.exact.sweep.vectors import LOW

VECTORS_PER_STAGE = 5e7
USUAL_PASSES = 12
MOST_CARDS_FOR_ONE_THREAD = 8  # such a deck is solved sooner than the cores are counted


class Sweep(Solver):
    name = "sweep"
    checkpoint_layout = 2

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._slabs = Slabs(scope)
        self._low_talons = 1 << (scope.talon & LOW).bit_count()  # the layers in each slab

    def estimate(self) -> tuple[float, float]:
        high, talon, top = self._slabs.high, self.scope.talon & ~LOW, self.scope.deck.size - 1
        seconds = 2.5e-8 if self.scope.outcome_only else 2e-7
        work = 3.0**high * ((4 / 3) ** talon.bit_count() + 1)  # the endgames need the most passes
        slices = 1.72 * 3.0**high * sum((2 / 3) ** (top - c) / 3 for c in members(talon))
        memory = self._slabs.vector_bytes * (slices + 6 * 2.0**high)
        return seconds * work + 2e-4 * 2.0 ** talon.bit_count(), memory

    def order(self) -> Masks:
        return (self._slabs.talons[:, None] | subsets(self.scope.talon & LOW)).ravel()

    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        done //= self._low_talons
        work = 3.0 ** self._slabs.free(0, len(self._slabs.talons))
        stage = (np.cumsum(work) - work)[done:] // VECTORS_PER_STAGE
        bounds = [*(done + np.unique(stage, return_index=True)[1]).tolist(), len(work)]
        self._shares: list[float] = (work / work.sum()).tolist()
        self._schedule = Schedule(self._slabs)
        if carried is not None:
            self._schedule.restore(done, carried)
        advance(sum(self._shares[:done]))
        for start, stop in pairwise(bounds):
            yield self._stage(start, stop, advance)

    def carry(self) -> Iterator[NDArray[Any]]:
        return self._schedule.saved()

    def _stage(self, start: int, stop: int, advance: Advance) -> NDArray[Any]:
        slabs, schedule = self._slabs, self._schedule
        table, parts = slabs.new_table(start, stop)
        most = cores() if self.scope.deck.size > MOST_CARDS_FOR_ONE_THREAD else 1
        together, alone = Threads(most, self._check), Threads(1, self._check)

        def work() -> None:
            buffer = slabs.new_buffer(slabs.high)
            while taken := schedule.take(stop):
                number, pages = taken
                slab = slabs.slab(number, buffer, schedule.pool.vectors, pages)
                # Every other slab waits for the endgames, so all threads share their passes.
                threads = together.for_slab(slab.free) if slab.is_endgame else alone
                self._solve(slab, parts[number - start], threads, self._shares[number], advance)
                schedule.finish(number)

        threads = min(most, stop - start)
        with ThreadPoolExecutor(threads) as pool:
            try:
                for thread in as_completed(
                    [pool.submit(copy_context().run, work) for _ in range(threads)]
                ):
                    thread.result()
            except BaseException:
                schedule.stop()
                raise
        return table

    def _solve(
        self, slab: Slab, table: NDArray[Any], threads: Threads, share: float, advance: Advance
    ) -> None:
        def after_pass(passes: int) -> None:
            nonlocal share
            if passes > USUAL_PASSES:  # no one knows how many remain, so the bar creeps on
                advance(share / 20)
                share -= share / 20

        self._slabs.solve(slab, table, threads, after_pass)
        advance(share)

    def _check(self) -> None:
        if self._schedule.stopped:
            raise CancelledError
