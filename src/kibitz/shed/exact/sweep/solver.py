"""The solver for one suit: threads that take layers from a schedule and make passes over them."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.native.bits import members
from kibitz.core.runtime.machine import cores, in_threads
from kibitz.core.runtime.progress import Advance
from kibitz.shed.exact.solver import PER_BYTE, Masks, Scope, Solver, subsets
from kibitz.shed.exact.sweep.kernels import Layer, clear, copy_scores, improve, write_slices
from kibitz.shed.exact.sweep.schedule import Schedule
from kibitz.shed.exact.sweep.simd import HAND, LANES, LOW_CARDS, OPPONENT, PILE, TALON
from kibitz.shed.exact.sweep.vectors import PLACE, Vectors, new_vectors, store
from kibitz.shed.exact.value import LOSS, WIN, pack_outcomes

LOW = (1 << LOW_CARDS) - 1
VECTORS_PER_CALL = 1e6  # keeps a kernel's call short enough for Ctrl-C
VECTORS_PER_STAGE = 5e7  # checkpoints count stages, so a change needs a new `layout`
USUAL_PASSES = 12
WORTH_SHARING = 10  # free cards; a smaller layer is done before threads have started


class Sweep(Solver):
    name = "sweep"

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._high = scope.deck.size - LOW_CARDS  # how many cards are not in the lanes
        self._talon = scope.talon & ~LOW

    def estimate(self) -> tuple[float, float]:
        talon, first_layer = self._talon.bit_count(), 3.0**self._high
        vector, seconds = (LANES // 4, 2.5e-8) if self.scope.outcome_only else (LANES * 2, 2e-7)
        work = first_layer * ((4 / 3) ** talon + 1)  # the endgames need the most passes
        top = self.scope.deck.size - 1
        slices = 1.72 * first_layer * sum((2 / 3) ** (top - c) / 3 for c in members(self._talon))
        return seconds * work + 2e-4 * 2.0**talon, vector * (slices + 6 * 2.0**self._high)

    def order(self) -> Masks:
        return (self._talons[:, None] | subsets(self.scope.talon & LOW)).ravel()

    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        work = 3.0 ** (self._high - np.bitwise_count(self._talons))
        stage = (np.cumsum(work) - work) // VECTORS_PER_STAGE
        bounds = [*np.unique(stage, return_index=True)[1].tolist(), len(work)]
        self._shares: list[float] = (work / work.sum()).tolist()
        self._schedule = Schedule(
            self.scope.deck.cards & ~LOW, self._talon, self.scope.outcome_only
        )
        if carried is not None:
            self._schedule.restore(bounds[done], carried)
        advance(sum(self._shares[: bounds[done]]))
        for start, stop in pairwise(bounds[done:]):
            yield self._stage(start, stop, advance)

    def carry(self) -> Iterator[NDArray[Any]]:
        return self._schedule.saved()

    def _stage(self, start: int, stop: int, advance: Advance) -> NDArray[Any]:
        outcome_only = self.scope.outcome_only
        offsets = self.offsets[:: 1 << (self.scope.talon & LOW).bit_count()][start : stop + 1]
        ends = ((offsets - offsets[0]) // (PER_BYTE if outcome_only else 1)).tolist()
        table = np.zeros(ends[-1], np.uint8 if outcome_only else np.int16)

        def work() -> None:
            stack = new_vectors(self._high + 3, outcome_only)
            buffer = new_vectors(4 << self._high, outcome_only)
            while taken := self._schedule.take(stop):
                number, pages = taken
                layer = self._layer(number, pages, buffer)
                self._solve(layer, stack, self._shares[number], advance)
                self._write(layer, table[ends[number - start] : ends[number - start + 1]])
                self._schedule.finish(number)

        threads = min(cores(), stop - start)
        with ThreadPoolExecutor(threads) as pool:
            try:
                for thread in as_completed(
                    [pool.submit(copy_context().run, work) for _ in range(threads)]
                ):
                    thread.result()
            except BaseException:
                self._schedule.stop()
                raise
        return table

    def _solve(self, layer: Layer, stack: Vectors, share: float, advance: Advance) -> None:
        hands, passes = 1 << layer.free, 0
        clear(layer)
        while self._run(improve, layer, stack, max(1, hands // 2)):
            if (passes := passes + 1) > USUAL_PASSES:  # how many more is unknown, but it moves
                advance(share / 20)
                share -= share / 20
        if self._talon:
            self._run(write_slices, layer, stack, hands)
        advance(share)

    def _run(self, kernel: Callable[..., Any], layer: Layer, stack: Vectors, hands: int) -> bool:
        """A kernel over some hands. True if it says so for any of them."""
        endings = self._endings if layer.is_endgame else None
        step = max(1, int(VECTORS_PER_CALL / 1.5**layer.free))
        if layer.is_endgame and layer.free >= WORTH_SHARING:
            step = min(step, max(1, hands // (4 * cores())))

        def call(start: int) -> bool:
            if self._schedule.stopped:
                raise CancelledError
            own_stack = new_vectors(len(stack), self.scope.outcome_only)
            return bool(kernel(layer, endings, own_stack, start, min(start + step, hands)))

        if hands <= step and not self._schedule.stopped:
            return bool(kernel(layer, endings, stack, 0, hands))
        # Every other layer waits for the endgames, so all threads share their passes. A thread
        # that reads a score just before another improves it only finds out a pass later.
        return sum((in_threads if layer.is_endgame else map)(call, range(0, hands, step))) > 0

    def _write(self, layer: Layer, table: NDArray[Any]) -> None:
        outcome_only = self.scope.outcome_only
        scores = np.zeros(len(table) * PER_BYTE, np.int16) if outcome_only else table
        copy_scores(layer, self._lanes[layer.free], scores)
        if outcome_only:
            pack_outcomes(scores, table)

    def _layer(self, number: int, pages: list[Masks], buffer: Vectors) -> Layer:
        first_page = dict(
            zip(self._schedule.cards, accumulate(map(len, pages), initial=0), strict=False)
        )
        talon = int(self._talons[number])
        free_above, talon_pages, free_pages = [], [], list[int]()
        for card in reversed(range(LOW_CARDS, self.scope.deck.size)):
            if talon >> card & 1:
                free_above.append(len(free_pages))
                talon_pages.append(first_page[card])
            else:
                free_pages.append(first_page.get(card, -1))
        hands = 1 << len(free_pages)
        return Layer(
            free=len(free_pages),
            is_endgame=not talon,
            scores=buffer[:hands],
            searched=buffer[hands : 2 * hands],
            pick_ups=buffer[2 * hands : 4 * hands],
            masks=self._masks,
            slices=self._schedule.vectors,
            pages=np.concatenate([np.empty(0, np.int64), *pages]),
            free_above=np.array(free_above, np.int64),
            talon_pages=np.array(talon_pages, np.int64),
            free_pages=np.array(free_pages, np.int64),
            ternary=self._ternary,
        )

    @cached_property
    def _talons(self) -> Masks:
        return subsets(self._talon, from_the_top=True)

    @cached_property
    def _ternary(self) -> Masks:
        numbers = np.zeros(1, np.int64)
        for digit in range(self._high if self._talon else 0):
            numbers = np.concatenate([numbers, numbers + 3**digit])
        return numbers

    @cached_property
    def _masks(self) -> Vectors:
        selected = [
            *np.isin(PLACE, (HAND, TALON)),
            (PLACE == PILE).any(0),
            (PLACE == OPPONENT).all(0),
        ]
        # Lanes outside the scope start as wins, which no search spends time on.
        outside = _cards_in(TALON) & ~self.scope.talon > 0
        rows = [*np.where(selected, WIN, -WIN), np.where(outside, WIN, 0)]
        return self._vectors(rows)

    @cached_property
    def _endings(self) -> Vectors | None:
        if not self.scope.deck.normal_play:
            return None
        out = np.array([_cards_in(place) | _cards_in(TALON) == 0 for place in (HAND, OPPONENT)])
        return self._vectors([*np.where(out, WIN, -WIN), *np.where(out[::-1], LOSS, WIN)])

    def _vectors(self, rows: list[NDArray[Any]]) -> Vectors:
        vectors = new_vectors(len(rows), self.scope.outcome_only)
        for index, row in enumerate(rows):
            store(vectors, index, row)
        return vectors

    @cached_property
    def _lanes(self) -> list[Masks]:
        """For each count of free cards, what `copy_scores` needs."""
        hand, pile, talon = map(_cards_in, (HAND, PILE, TALON))
        by_talon = [
            sorted(np.flatnonzero((talon == low) & (pile == 0)), key=hand.__getitem__)
            for low in subsets(self.scope.talon & LOW)
        ]

        def rows(free: int) -> Iterator[tuple[int, int, int]]:
            start = 0
            for lanes in by_talon:
                yield from ((int(lane), start + i, len(lanes)) for i, lane in enumerate(lanes))
                start += max(len(lanes) << free, PER_BYTE)

        return [np.array([*rows(free)], np.int64) for free in range(self._high + 1)]


def _cards_in(place: int) -> Masks:
    """For each lane, the low cards that are in one place."""
    return 2 ** np.arange(LOW_CARDS) @ (place == PLACE)
